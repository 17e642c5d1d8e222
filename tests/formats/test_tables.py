import csv
import json
import random
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter

from discproj_spark.errors import InputError
from discproj_spark.files.streams import read_lines, read_text
from discproj_spark.formats.tables import ABSENT, Fault, RawRow, read_table


def table(path):
    return read_table(Path(path), lambda cells, _: "id" in cells)


def test_titles_faults_and_blank_rows(write):
    found = table(write("t.csv", "My list\n\nid,text\n1,a\n\n2\n3,b,c\n4,d,,\n,\n"))
    assert (found.names, found.header_line) == (["id", "text"], 3)
    assert found.sample == [["1", "a"], ["4", "d"]]
    assert list(found.rows) == [
        RawRow(4, ["1", "a"]),
        RawRow(5, ["", ""], Fault.BLANK),
        RawRow(6, ["2", ""], Fault.NARROW),
        RawRow(7, ["3", "b", "c"], Fault.WIDE),
        RawRow(8, ["4", "d"]),
    ]


def test_no_header_stands_below_data(write):
    found = table(write("t.tsv", "yes\tja\nno\tnein\nid\tes\n"))
    assert (found.names, len(found.sample)) == ([], 3)


def test_excel_quotes_each_cell_with_a_comma(write):
    saved = 'id\ttext\n1\t"Yes, we do."\n2\tNo.\n3\t"So, go."\n4\t"Well, stay."\n'
    assert [cells[1] for cells in table(write("t.txt", saved)).sample[:2]] == ["Yes, we do.", "No."]


@pytest.mark.parametrize("dump", [json.dumps, lambda records: "\n".join(map(json.dumps, records))])
def test_json_fields_are_named_by_their_path(write, dump):
    found = table(write("t.json", dump([{"id": 1}, {"id": None, "a": {"b": "x"}}])))
    assert (found.names, found.sample) == (["id", "a.b"], [["1", ""], ["", "x"]])
    assert found.sample[1][0] is ABSENT


PIECES = ["a", "é", " ", " ", ",", ";", "|", "\t", '"', '"', "\n", "\r\n", "\rb", "\\", "#", "😀"]


def with_csv(**options):
    def save(frame, path):
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, **options).writerows([frame.columns, *frame.to_numpy()])

    return save


def with_pandas(**options):
    return lambda frame, path: frame.to_csv(path, index=False, **options)


WRITERS = {
    "csv.csv": with_csv(),
    "csv.tsv": with_csv(dialect="excel-tab"),
    "unix.csv": with_csv(dialect="unix"),
    "all.tsv": with_csv(delimiter="\t", quoting=csv.QUOTE_ALL),
    "pandas.csv": with_pandas(),
    "pandas.tsv.gz": with_pandas(sep="\t"),
    "semicolons.csv": with_pandas(sep=";", encoding="utf-8-sig"),
    "pipes.csv": with_pandas(sep="|"),
    "tabs.csv": with_pandas(sep="\t"),
    "unicode.txt": with_pandas(sep="\t", encoding="utf-16", lineterminator="\r\n"),
    "t.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "t.json": lambda frame, path: frame.to_json(path, orient="records", indent=1),
    "t.parquet": pd.DataFrame.to_parquet,
}


@pytest.mark.parametrize("name", WRITERS)
def test_what_pandas_or_csv_writes_reads_back_cell_for_cell(tmp_path, name):
    for seed in range(60):
        chance = random.Random(seed)
        pieces = chance.sample(PIECES, chance.randint(1, 8))
        names = chance.sample(["text", "note", "n"], chance.randint(1, 3))
        names.insert(chance.randint(0, len(names)), "id")

        def cell(column, chance=chance, pieces=pieces):
            length = chance.choice([0, 1, 3, 10, 600])
            return "r1" if column == "id" else "".join(chance.choices(pieces, k=length))

        rows = [list(map(cell, names)) for _ in range(chance.randint(1, 6))]
        WRITERS[name](pd.DataFrame(rows, columns=names), tmp_path / name)
        found = table(tmp_path / name)
        assert (found.names, [row.cells for row in found.rows]) == (names, rows), seed


@pytest.mark.parametrize("name", ["t.csv", "t.tsv"])
@pytest.mark.parametrize("cell", ["a, b\n\tc\n" * 60_000, 'He said "no".'], ids=["long", "quotes"])
def test_the_first_quoted_cell_may_come_late(tmp_path, name, cell):
    rows = [["r", "plain words"]] * 30_000 + [["s", cell], ["t", "more"]]
    delimiter = "\t" if name == "t.tsv" else ","
    with_pandas(sep=delimiter)(pd.DataFrame(rows, columns=["id", "text"]), tmp_path / name)
    assert [row.cells for row in table(tmp_path / name).rows] == rows


@pytest.mark.parametrize(("name", "delimiter"), [("t.csv", ","), ("t.tsv", "\t")])
def test_spark_and_r_escape_quotes_with_a_backslash(write, name, delimiter):
    saved = f'"id"{delimiter}"text"\n1{delimiter}"He said \\"no\\", twice."\n'
    assert table(write(name, saved)).sample == [["1", 'He said "no", twice.']]


def test_quotes_are_text_in_a_tsv_that_breaks_the_standard(write):
    texts = ['"We stay.', '"Quite so."', 'He said "no" twice.', 'It rains."']
    saved = "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts)
    assert [text for _, text in table(write("t.tsv", saved)).sample] == texts


def test_nested_keys_that_are_ids_make_no_columns(write):
    records = ({"id": n, "votes": {f"user{n}": 1}} for n in range(500))
    found = table(write("t.jsonl", "\n".join(map(json.dumps, records))))
    assert found.names == ["id"]
    assert list(found.rows)[-1] == RawRow(500, ["499"], None, {"votes.user499": "1"})


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, cells in sheets.items():
            sheet = book.add_worksheet(name)
            for place, value in cells.items():
                sheet.write(place, value, book.add_format({"bold": True}))
            if name == "hidden":
                sheet.hide()
    return path


def test_the_visible_sheet_with_the_header_is_read(tmp_path, caplog):
    other = {"A1": "id", "A2": "other", "A3": "more"}
    sheets = {"notes": {"A9": "a note"}, "hidden": other, "data": {"A1": "id", "A2": 7}}
    assert table(workbook(tmp_path / "t.xlsx", **sheets)).sample == [["7"]]
    assert "read only the sheet data" in caplog.text
    with pytest.raises(InputError, match=r"each of the sheets second, data\. Hide all but one"):
        table(workbook(tmp_path / "t.xlsx", **sheets, second=other))


def test_a_far_cell_stops_a_workbook_unless_it_is_only_formatted(tmp_path):
    cells = {"A1": "id", "A2": 7}
    assert table(workbook(tmp_path / "t.xlsx", s=cells | {"XFD1048576": None})).sample == [["7"]]
    with pytest.raises(InputError, match="has a stray cell"):
        table(workbook(tmp_path / "t.xlsx", s=cells | {"XFD1": "x", "A900000": "x"}))


def test_a_workbook_is_held_against_the_limit_on_expansion(tmp_path):
    path = workbook(tmp_path / "t.xlsx", s={"A1": "id"})
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/worksheets/sheet2.xml", b" " * (65 << 20))
    with pytest.raises(InputError, match="more than 200 times its size"):
        table(path)


@pytest.mark.parametrize(("saved", "opened"), [("utf-8-sig", "utf-8"), ("utf-16", "utf-16")])
def test_text_has_the_offsets_that_python_gives_it(write, saved, opened):
    lines = [f"Zeile {number} für sie" for number in range(9000)]
    path = Path(write("t.txt", "\r\n".join(lines).encode(saved)))
    assert read_text(path) == path.read_bytes().decode(opened)
    assert list(read_lines(path)) == lines
