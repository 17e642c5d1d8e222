"""The lexicographer's whole round: the report, the saved table, a rerun, and its results."""

import shutil

import pandas as pd
import pytest
from lxml import etree

import discproj_spark
from discproj_spark.analysis.run import Run
from discproj_spark.cli import main
from discproj_spark.formats.lexicons.table import table_entries

CONTRAST = "Comparison.Contrast"
TEXT = "Ich blieb, weil es regnete. Er ging, obwohl er müde war. Sie kam, ergo war sie gesund."
MORE = "Während er las, war sie schneller als er, denn sie lief, dieweil es regnete."
UNSEEN = ["Expansion.Disjunction", "Contingency.Purpose"]


def tags(run, text=TEXT):
    return {each.text: each.sense for each in discproj_spark.load(run, arguments=False)(text)}


@pytest.fixture
def rerun(spark, capsys):
    """Runs `discproj run` on a run with a table, and gives its messages."""

    def call(run, table):
        with pytest.raises(SystemExit) as ended:
            main(["run", "--output", str(run), "--lexicon", str(table), "--gold", "none"])
        log = capsys.readouterr().err
        assert ended.value.code == 0, log
        return log

    return call


def test_changes_in_the_report_reach_the_tagger_and_the_files(sample_run, show, rerun, tmp_path):
    run = shutil.copytree(sample_run, tmp_path / "run")
    before = tags(run)
    assert before.keys() == {"weil", "obwohl"}
    assert before["weil"] != CONTRAST

    page = show((run / "report.html").read_text("utf-8"))
    search = page.get_by_label("Search the lexicon")
    search.fill("obwohl")
    page.get_by_role("button", name="reject", exact=True).first.click()
    search.fill("weil")
    search.press("Enter")
    while (chips := page.locator(".chips button")).count():
        chips.first.click()
    page.get_by_label("Add a sense").select_option(CONTRAST)
    search.fill("ergo")
    page.get_by_role("button", name="Add “ergo”").click()
    page.get_by_label("Class").select_option("adverbial")
    page.get_by_label("Add a sense").select_option("Contingency.Cause.Result")
    page.reload()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save table (3 marked)").click()
    download.value.save_as(table := tmp_path / download.value.suggested_filename)

    log = rerun(run, table)
    for line in ["added: ergo", "changed: weil (senses)", "removed for good: obwohl"]:
        assert line in log
    assert "Trained" not in log

    assert tags(run) == {"weil": CONTRAST, "ergo": "Contingency.Cause.Result"}
    assert "obwohl" not in tags(run / "models" / "best-induced")
    xml = etree.parse(run / "lexicon.xml")
    assert xml.xpath("//entry[@word='weil']//@sense") == [CONTRAST]
    assert xml.xpath("//entry[@word='ergo']//cat/text()") == ["adv"]
    assert not xml.xpath("//entry[@word='obwohl']")
    assert "obwohl" not in Run(run).column("SELECT connective FROM target_connectives")
    assert "\nobwohl\t" not in (run / "lexicon.tsv").read_text("utf-8")
    assert "\trejected\t" in (run / "suggestions.tsv").read_text("utf-8")

    page = show((run / "report.html").read_text("utf-8"))
    assert page.inner_text("#save") == "Save table"
    page.select_option("#show", "rejected")
    assert page.locator(".headword").all_inner_texts() == ["obwohl"]

    # A second round, in a spreadsheet. It starts from lexicon.tsv, which lacks the rejected row.
    assert "denn" in tags(run, MORE)
    sheet = pd.read_csv(run / "lexicon.tsv", sep="\t", dtype=str, index_col="connective")
    sheet.loc["als", "ambiguous"] = "no"
    sheet.loc["während", "senses"] = " | ".join(UNSEEN)
    sheet.loc["weil", "spellings"] += " | dieweil"
    sheet.drop("denn").to_csv(table := tmp_path / "second.csv", sep=";", encoding="utf-8-sig")
    log = rerun(run, table)
    assert "see suggestions.tsv): denn\n" in log, log
    left_out, _ = table_entries(run / "suggestions.tsv")
    assert {row.connective: row.status for row in left_out} == {
        "denn": "suggested",
        "obwohl": "rejected",
    }
    assert tags(run) == {"weil": CONTRAST, "ergo": "Contingency.Cause.Result"}
    assert "denn" not in Run(run).column("SELECT connective FROM target_connectives")
    more = tags(run, MORE)
    assert more.keys() == {"als", "dieweil", "Während"}
    assert more["dieweil"] == CONTRAST
    assert more["Während"] in UNSEEN
