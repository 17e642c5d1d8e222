"""`tag --lines` and `--column`, and tables as output."""

import csv
import io
import json
import shutil
import tracemalloc
from pathlib import Path

import conllu
import pandas as pd
import pytest

from discproj_spark.tagging import text_tagger

TEXTS = [
    "However, the bus was late.",
    '  "We walked";\r\nbecause it was warm.',
    None,
    "Café 😀. If it rains, we stay in.",
]
FRAME = pd.DataFrame({"key": ["r1", "r2", "r3", "007"], "body": TEXTS, "n": range(4)})
CRLF = {"lineterminator": "\r\n"}
WRITERS = {
    "a.csv": lambda name: FRAME.to_csv(name, index=False),
    "excel.csv": lambda name: FRAME.to_csv(name, sep=";", encoding="utf-8-sig", **CRLF),
    "a.csv.gz": lambda name: FRAME.to_csv(name, quoting=csv.QUOTE_ALL),
    "a.tsv": lambda name: FRAME.to_csv(name, sep="\t", index=False),
    "unicode.txt": lambda name: FRAME.to_csv(name, sep="\t", encoding="utf-16", **CRLF),
    "a.jsonl": lambda name: FRAME.to_json(name, orient="records", lines=True),
    "a.parquet": FRAME.to_parquet,
    "a.xlsx": FRAME.to_excel,
}


@pytest.fixture
def tag(discproj):
    def tag(arguments):
        status, out, error = discproj("tag", "--model", "rules", *arguments.split())
        assert (status, error) == (0, "")
        return out if "--format" in arguments else list(map(json.loads, out.splitlines()))

    return tag


@pytest.mark.parametrize("name", WRITERS)
def test_spans_index_the_cell_in_every_format(tag, name):
    WRITERS[name](name)
    found = tag(f"--column body --id key {name}")
    assert [(c["row"], c["id"], TEXTS[c["row"] - 1][slice(*c["spans"][0])]) for c in found] == [
        (1, "r1", "However"),
        (2, "r2", "because"),
        (4, "007", "If"),
    ]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet", "a.xlsx"])
def test_a_table_may_come_on_standard_input(tag, monkeypatch, name):
    WRITERS[name](name)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(Path(name).read_bytes())))
    assert tag("--column body") == [c | {"doc": "-"} for c in tag(f"--column body {name}")]


@pytest.mark.parametrize(
    ("saved", "expected"),
    [
        ("Text\nWe stay, because of it\n\nHowever, no\n", [(1, 9), (3, 0)]),
        ('text\n"We stay, because of it"\n', [(1, 9)]),
        ('id, text\n1, "However, no"\n', [(1, 0)]),
        ("Survey 2020\n\nid,text,note\n1,No because\n", [(1, 3)]),
        ('{"text": "\\ud83d because"}\n', [(1, 2)]),
        ("id,text\n", []),
        ("", []),
    ],
)
def test_tables_as_people_save_them(tag, saved, expected):
    Path("a.csv").write_text(saved)
    assert [(c["row"], c["spans"][0][0]) for c in tag("--column text a.csv")] == expected


def test_a_row_of_the_wrong_width_is_named_and_the_rest_is_tagged(discproj):
    Path("a.csv").write_text("id,text\n1,We stay, because\n2,However\n3,no\n")
    status, out, error = discproj("tag", "--model", "rules", "--column", "text", "a.csv")
    assert (status, json.loads(out)["row"]) == (2, 2)
    assert "a.csv, line 2: the row has more cells" in error


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_arguments_stay_within_their_line(tag, end):
    Path("chat.txt").write_bytes(end.join(["\ufeffIt rains.", "", "However, we go"]).encode())
    [however] = tag("--lines chat.txt")
    assert [however[key] for key in ("row", "spans", "arg1", "arg2")] == [
        3,
        [[0, 7]],
        [],
        [[9, 14]],
    ]
    assert tag("chat.txt")[0]["arg1"] == [[1, 9]]


def test_a_line_longer_than_a_block_keeps_its_place(tag):
    Path("a.txt").write_text("If so\n" + "It rains. " * 3000 + "However, no.\nIf not")
    found = [(c["row"], c["spans"][0][0], c["arg1"]) for c in tag("--lines a.txt")]
    assert found == [(1, 0, []), (2, 30_000, [[29_990, 29_998]]), (3, 0, [])]


def test_csv_and_parquet_have_the_arguments_text(tag):
    FRAME.to_parquet("a.parquet")
    for output in "out.csv", "out.parquet":
        assert tag(f"--column body --id key a.parquet --output {output}") == []
    typed, shown = pd.read_parquet("out.parquet"), pd.read_csv("out.csv", dtype=str).fillna("")
    assert list(typed) == list(shown)
    for table in typed, shown:
        assert list(table["id"]) == ["r1", "r2", "007"]
        assert list(table["arg1_text"]) == ["", "We walked", "we stay in"]
        assert list(table["arg2_text"]) == ["the bus was late", "it was warm", "it rains"]
    assert (typed["spans"][0][0].tolist(), shown["spans"][0]) == ([0, 7], "[[0, 7]]")


def test_csv_holds_no_formula(tag):
    Path("a.jsonl").write_text('{"id": "=1+1", "text": "If so, no"}')
    out = tag("--column text --id id --format csv a.jsonl")
    assert next(csv.DictReader(out.splitlines()))["id"] == "'=1+1"


def test_each_row_is_a_document_of_conllu(tag):
    FRAME.to_csv("a.csv")
    sentences = conllu.parse(tag("--column body --format conllu a.csv"))
    names = [each.metadata.get("newdoc id") for each in sentences]
    assert names == ["a.csv-1", "a.csv-2", "a.csv-4", None]
    assert len({each.metadata["sent_id"] for each in sentences}) == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("texts.csv", "texts.csv is a table. Name its column of text with --column"),
        ("--column body texts.csv --output old.csv", "no column body. Its header reads: id, text"),
        ("--column text --id key texts.csv", "no column key"),
        ("--id id texts.csv", "with --column"),
        ("--lines --column text texts.csv", "one of the two"),
        ("--column text texts.csv --output texts.csv", "one of the files to tag"),
        ("--column text texts.csv --output out.xyz", "names no format"),
        ("--column text texts.csv --output none/out.csv", "Cannot write"),
    ],
)
def test_bad_input_is_one_message_and_replaces_no_file(discproj, arguments, message):
    shutil.copy(Path(__file__).parents[1] / "cases" / "texts.csv", ".")
    Path("old.csv").write_text("kept")
    status, out, error = discproj("tag", "--model", "rules", *arguments.split())
    assert (status, out, error.count("\n"), Path("old.csv").read_text()) == (2, "", 1, "kept")
    assert message in error


def test_standard_input_is_not_replaced_by_the_output(discproj, monkeypatch):
    Path("t.csv").write_text(saved := "text\nIf so, no\n")
    with Path("t.csv").open() as file:
        monkeypatch.setattr("sys.stdin", file)
        status, _, error = discproj("tag", "--model=rules", "--column=text", "--output=t.csv")
    assert (status, Path("t.csv").read_text()) == (2, saved)
    assert "one of the files to tag" in error


def test_a_link_as_output_stays_and_its_target_keeps_its_mode(discproj):
    (target := Path("private.jsonl")).write_text("kept")
    target.chmod(0o600)
    (link := Path("link.jsonl")).symlink_to(target)
    Path("good.txt").write_text("If so, no"), Path("bad.txt").write_bytes(b"caf\xe9 if")
    assert discproj("tag", "--model=rules", "good.txt", "bad.txt", "--output=link.jsonl")[0] == 2
    assert target.read_text() == "kept"
    assert discproj("tag", "--model=rules", "good.txt", "--output=link.jsonl")[0] == 0
    assert (link.is_symlink(), target.stat().st_mode & 0o777) == (True, 0o600)
    assert json.loads(target.read_text())["text"] == "If"
    assert not list(Path().glob(".*"))


def test_memory_does_not_grow_with_the_table(tag, monkeypatch):
    monkeypatch.setattr(text_tagger, "_BATCH", 10_000)

    def peak(rows):
        Path("a.csv").write_text(
            "id,text\n" + f"1,We stay because it rains{' ' + 'x' * 600}\n" * rows
        )
        tracemalloc.start()
        tag("--column text a.csv --output out.csv")
        _, found = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return found

    peak(2)  # All that is loaded once is loaded now.
    assert peak(3200) < peak(400) + 800_000  # The table grows by 1.8 MB.
