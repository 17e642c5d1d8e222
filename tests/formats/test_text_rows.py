"""The cells that `tag --column` reads. The files in cases/ are model-written."""

import os
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from discproj_spark.errors import InputError
from discproj_spark.formats.annotated.rows import ColumnReader

CASES = Path(__file__).parents[1] / "cases"
STAY = "Wir bleiben, weil es regnet."


def read(path, column, id_column=None):
    reader = ColumnReader(column, id_column, "utf-8")
    rows = [(row.keys.get("id"), row.text) for row in reader.rows(str(path))]
    reader.check()
    return rows


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("long-cell.tsv", [STAY, "\n".join([STAY] * 60), STAY]),
        ("indented.tsv", [f"Hallo,\n\t{STAY}\n\t{STAY}"] * 3),
        ("indented.csv", [f"Hallo,\n\t{STAY}\n\t{STAY}"] * 3),
    ],
)
def test_a_quoted_cell_is_one_text(name, texts):
    assert read(CASES / name, "body", "id") == list(zip("abc", texts, strict=True))


def test_bytes_are_utf_8():
    assert read(CASES / "binary-text.parquet", "text")[0][1].startswith("Il pleut.\nNéanmoins, je")


def test_the_visible_sheet_is_read():
    assert read(CASES / "hidden-sheet.xlsx", "text", "id") == [("1", "We left because it rained.")]


def test_only_the_named_columns_of_parquet_are_read(tmp_path):
    assert read(CASES / "far-timestamp.parquet", "text") == [(None, "We left because it rained.")]
    times = pa.array([[2**62]], pa.list_(pa.timestamp("us")))
    pq.write_table(pa.table({"doc": [{"text": STAY}], "times": times}), tmp_path / "t.parquet")
    assert read(tmp_path / "t.parquet", "Doc.text") == [(None, STAY)]


@pytest.mark.parametrize(
    ("name", "column", "message"),
    [
        ("list-cell.jsonl", "messages", "row 1: messages holds a list"),
        ("stray-z.xlsx", "text", "has a stray cell.*delete it"),
    ],
)
def test_what_holds_no_texts_stops(name, column, message):
    with pytest.raises(InputError, match=message):
        read(CASES / name, column)


def test_a_line_that_lacks_its_id_is_not_tagged(write):
    with pytest.raises(InputError, match=r"1 row\(s\) were not tagged"):
        read(write("t.tsv", "body\tid\nIt rains,\nso we stay.\ta\n"), "body", "id")


@pytest.mark.parametrize("name", ["t.csv", "t.tsv"])
def test_one_column_has_no_delimiter(write, name):
    saved = 'text\na;b\nc\td;e\n"f,\n""g"""\n'
    assert [text for _, text in read(write(name, saved), "text")] == ["a;b", "c\td;e", 'f,\n"g"']


def test_a_table_may_come_through_a_pipe():
    source, sink = os.pipe()
    os.write(sink, b"id,text\n1,We stay.\n")
    os.close(sink)
    assert read(f"/dev/fd/{source}", "text", "id") == [("1", "We stay.")]
    os.close(source)
