"""The lexicographer's whole round: the report, the saved table, a rerun, and its results."""

import shutil

import pandas as pd
import pytest
from lxml import etree

import discproj_spark
from discproj_spark.analysis.run import Run
from discproj_spark.cli import main
from discproj_spark.formats.lexicons.table import table_entries
from report_support import click_verdict, save, shown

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


def not_in_list(page):
    page.choose("#show", "new")
    words = set(shown(page))
    page.choose("#show", "")
    return words


@pytest.mark.parametrize("driver", ["firefox"], indirect=True)  # Two reruns are slow.
def test_changes_in_the_report_reach_the_tagger_and_the_files(sample_run, show, rerun, tmp_path):
    run = shutil.copytree(sample_run, tmp_path / "run")
    before = tags(run)
    assert before.keys() == {"weil", "obwohl"}
    assert before["weil"] != CONTRAST

    page = show((run / "report.html").read_text("utf-8"))
    unlisted, senses = not_in_list(page), "[aria-label='Add a sense']"
    click_verdict(page, "obwohl", "✕")
    page.click(".headword", "weil")
    while page.texts("button[name=senses]"):
        page.click("button[name=senses]")
    page.choose(senses, CONTRAST)
    page.fill("#q", "ergo")
    page.click("#add", "Add “ergo”")
    page.click(".chips button", "adverbial")
    page.choose(senses, "Contingency.Cause.Result")
    page.driver.refresh()
    assert page.text("#save") == "Save table (3 unsaved)"
    table = save(page)

    log = rerun(run, table)
    for line in ["added: ergo", "changed: weil (senses)", "removed for good: obwohl"]:
        assert line in log
    assert "Trained" not in log

    assert tags(run) == {"weil": CONTRAST, "ergo": "Contingency.Cause.Result"}
    assert "obwohl" not in tags(run / "models" / "best-induced")
    xml = etree.parse(run / "lexicon.xml")
    assert xml.xpath("//entry[@word='weil']//@sense") == ["Comparison:Contrast"]
    assert xml.xpath("//entry[@word='ergo']//cat/text()") == ["adv"]
    assert not xml.xpath("//entry[@word='obwohl']")
    assert "obwohl" not in Run(run).column("SELECT connective FROM target_connectives")
    assert "\nobwohl\t" not in (run / "lexicon.tsv").read_text("utf-8")
    assert "\trejected\t" in (run / "suggestions.tsv").read_text("utf-8")

    page = show((run / "report.html").read_text("utf-8"))
    assert page.text("#save") == "Save table"
    assert not_in_list(page) == unlisted | {"ergo"}
    assert page.texts("[data-status=added] .confidence") == [""]
    page.choose("#show", "rejected")
    assert shown(page) == ["obwohl"]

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
