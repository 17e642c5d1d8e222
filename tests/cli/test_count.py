"""`discproj count`, against counts made by eye and against the records of `tag`."""

import io
import json
import tracemalloc
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

from discproj_spark.resources import resource
from discproj_spark.tagging import text_tagger

TEXT = "If it rains, we stay in. However, we go -- because **we** can, in 2020!\n"  # 14 words


@pytest.fixture
def count(discproj):
    def count(arguments, model="rules"):
        status, out, error = discproj("count", "--model", model, *arguments.split())
        assert (status, error) == (0, "")
        return out

    return count


def test_every_text_has_its_words_and_all_four_classes(count):
    Path("texts").mkdir()
    for name, text in {"a": TEXT, "b": "Cats and dogs.", "c": ""}.items():
        Path(f"texts/{name}.txt").write_text(text)
    header, *rows = (line.split("\t") for line in count("texts").splitlines())
    assert header == ["doc", "words", "sense1", "count", "per_1000_words"]
    assert rows[:4] == [
        ["texts/a.txt", "14", "Temporal", "0", "0.0"],
        ["texts/a.txt", "14", "Contingency", "2", "142.857"],
        ["texts/a.txt", "14", "Comparison", "1", "71.429"],
        ["texts/a.txt", "14", "Expansion", "0", "0.0"],
    ]
    assert [(row[1], row[3]) for row in rows[4:]] == [("3", "0")] * 4 + [("0", "0")] * 4


@pytest.mark.parametrize(
    ("by", "rows", "expected"),
    [
        ("sense2", 44, ["Contingency.Cause", "Contingency.Condition", "Comparison.Concession"]),
        ("connective", 4, ["if", "however", "because"]),
    ],
)
def test_cells_are_counted_by_any_key(count, by, rows, expected):
    pd.DataFrame({"key": ["=x", "y"], "body": [TEXT, None]}).to_parquet("a.parquet")
    out = count(f"a.parquet --column body --id key --by {by} --format jsonl")
    found = list(map(json.loads, out.splitlines()))
    assert list(found[0]) == ["doc", "row", "id", "words", by, "count", "per_1000_words"]
    assert [(each["id"], each[by]) for each in found if each["count"]] == [
        ("=x", e) for e in expected
    ]
    assert (len(found), found[-1]["row"], found[-1]["id"], found[-1]["count"]) == (rows, 2, "y", 0)
    assert count(f"a.parquet --column body --id key --by {by} --output a.csv") == ""
    assert pd.read_csv("a.csv")["id"][0] == "'=x"


def test_a_long_text_and_its_conllu_count_no_word_twice(discproj, count):
    Path("a.txt").write_text(TEXT * 500)
    discproj("tag", "--model", "rules", "a.txt", "--output", "a.conllu")
    table = pd.read_csv(io.StringIO(count("a.txt a.conllu --by connective")), sep="\t")
    assert list(table["doc"]) == ["a.txt"] * 3 + ["a.conllu#a.txt"] * 3
    assert (set(table["words"]), set(table["count"])) == ({7000}, {500})


def test_the_counts_are_those_of_tag(discproj, count):
    sample = str(resource("sample", "sample.de"))
    records = map(json.loads, discproj("tag", "--model", "de", "--lines", sample)[1].splitlines())
    rows = map(json.loads, count(f"{sample} --lines --by sense --format jsonl", "de").splitlines())
    counted = {(row["row"], row["sense"]): row["count"] for row in rows if row["count"]}
    assert counted == Counter((record["row"], record["sense"]) for record in records)
    assert len(counted) > 500


@pytest.mark.parametrize("command", ["count --output a.tsv", "tag --output a.html"])
def test_memory_does_not_grow_with_the_texts(discproj, monkeypatch, command):
    monkeypatch.setattr(text_tagger, "_BATCH", 10_000)

    def peak(lines):
        Path("a.txt").write_text(f"We stay because it rains {'x' * 600}\n" * lines)
        tracemalloc.start()
        assert discproj(*command.split(), "--model", "rules", "--lines", "a.txt")[0] == 0
        _, found = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return found

    peak(2)  # All that is loaded once is loaded now.
    assert peak(2400) < peak(400) + 300_000  # The file grows by 1.2 MB.
