"""Rounds of curation through the command."""

import shutil

import pytest
from lxml import etree

from discproj_spark.analysis.run import Run

CONTRAST, RESULT = "Comparison.Contrast", "Contingency.Cause.Result"


@pytest.fixture
def run(dutch_run, tmp_path):
    return shutil.copytree(dutch_run, tmp_path / "run")


def tags(run):
    query = "SELECT connective, sense, pair_id, tokens::VARCHAR FROM target_connectives"
    return set(Run(run).sql(f"{query} WHERE is_connective").fetchall())


def ids(run):
    return {
        each.get("word"): each.get("id") for each in etree.parse(run / "lexicon.xml").iter("entry")
    }


def test_an_untouched_copy_changes_next_to_nothing(dutch_run, run, discproj, tmp_path, capsys):
    discproj("run", "--output", run, "--lexicon", shutil.copy(run / "lexicon.tsv", tmp_path))
    assert "Trained" not in capsys.readouterr().err
    before = tags(dutch_run)
    assert len(before) > 5000
    assert len(before ^ tags(run)) < 0.01 * len(before)
    assert ids(run) == ids(dutch_run)
    senses = dict(Run(run).sql("SELECT connective, map_keys(senses) FROM lexicon").fetchall())
    assert all(sense in senses[word] for word, sense, *_ in tags(run))


def test_edits_reach_their_entries_and_outlast_every_rerun(
    dutch_run, run, corpus, discproj, sheet, tmp_path
):
    rows = sheet(run / "lexicon.tsv")
    assert {"ergo", "zoals u"}.isdisjoint(rows)
    rows["omdat"] |= {"senses": CONTRAST, "example": "Ik ga, omdat het moet.", "register": "vlot"}
    rows["echter"]["status"] = "rejected"
    rows["zoals"]["connective"] = "zoals u"
    rows["ergo"] = {"connective": "ergo", "senses": RESULT, "syntax": "adverbial | coordinator"}
    discproj("run", "--output", run, "--lexicon", sheet(tmp_path / "first.csv", rows))

    before, after = tags(dutch_run), tags(run)
    others = [
        tag for tag in before ^ after if tag[0] not in ("omdat", "echter", "zoals", "zoals u")
    ]
    assert len(others) < 0.01 * len(before)
    places = {tag[2:] for tag in before if tag[0] == "omdat"}
    assert {tag[1:] for tag in after if tag[0] == "omdat"} == {(CONTRAST, *at) for at in places}
    assert {"echter", "zoals"} & {tag[0] for tag in after} == set()
    completed = [tag for tag in after if tag[0] == "zoals u"]
    assert 0 < len(completed) <= int(sheet(run / "lexicon.tsv")["zoals u"]["total"])
    assert ids(run)["zoals u"] == ids(dutch_run)["zoals"]
    assert len(ids(run).items() & ids(dutch_run).items()) == len(rows) - 3
    xml = etree.parse(run / "lexicon.xml")
    assert xml.xpath("//entry[@word='omdat']//example/text()") == ["Ik ga, omdat het moet."]
    assert xml.xpath("//entry[@word='ergo']//cat/text()") == ["adv", "cco"]
    published = {name: (run / name).read_bytes() for name in ("lexicon.tsv", "suggestions.tsv")}
    assert sheet(run / "lexicon.tsv")["omdat"]["register"] == "vlot"

    # The next round's table has no rejected row. Then the corpus is named again.
    discproj("run", "--output", run, "--lexicon", shutil.copy(run / "lexicon.tsv", tmp_path))
    discproj("run", *corpus, "--output", run)
    assert {name: (run / name).read_bytes() for name in published} == published
    assert tags(run) == after

    discproj("run", "--output", run, "--lexicon", "none")
    assert tags(run) == before
    (kept,) = (run / "previous").iterdir()
    discproj("run", "--output", run, "--lexicon", kept)
    assert {name: (run / name).read_bytes() for name in published} == published


def test_a_damaged_table_stops_the_run_and_changes_nothing(run, discproj, tmp_path, capsys):
    written = (run / "lexicon.tsv").read_bytes()
    (table := tmp_path / "ansi.tsv").write_text(
        written.decode().replace("omdat", "Ã³mdat"), "utf-8"
    )
    discproj("run", "--output", run, "--lexicon", table, status=2)
    assert "wrong encoding" in capsys.readouterr().err
    discproj("run", "--output", run)
    assert (run / "lexicon.tsv").read_bytes() == written
