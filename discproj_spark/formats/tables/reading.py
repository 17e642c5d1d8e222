"""Telling a table's format, and opening it."""

import logging
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from discproj_spark.errors import InputError
from discproj_spark.files import streams
from discproj_spark.formats.tables import delimited, typed
from discproj_spark.formats.tables.rows import HeaderTest, Table, with_header

_SUFFIXES = {
    "tsv": ".tsv .tab", "csv": ".csv", "jsonl": ".jsonl .ndjson .json", "parquet": ".parquet .pq",
    "workbook": ".xlsx .xlsm .xlsb .xls .ods",
}  # fmt: skip
_FORMATS = {ending: name for name, endings in _SUFFIXES.items() for ending in endings.split()}
_SIGNATURES = {b"PK\x03\x04": "workbook", b"\xd0\xcf\x11\xe0": "workbook", b"PAR1": "parquet"}

log = logging.getLogger(__name__)


def table_format(path: Path) -> str | None:
    """What the suffix says: tsv, csv, jsonl, parquet, workbook or nothing."""
    return _FORMATS.get(streams.suffix(path))


def read_table(
    path: Path,
    is_header: HeaderTest,
    *,
    format: str | None = None,
    delimiter: str | None = None,
    encoding: str = "utf-8",
    longest: int = streams.LONGEST_LINE,
    expansion: int = streams.EXPANSION,
    advice: str = streams.SAVE_AS_UTF8,
    wanted: Sequence[str] = (),
) -> Table:
    """Open a table, in bounded memory. Its first bytes count for more than its suffix.

    Of a Parquet file that has the `wanted` columns, no others are read.
    """
    with streams.open_bytes(path, expansion) as stream:
        format = _SIGNATURES.get(stream.read(4)) or format or table_format(path)
    if format == "parquet":
        return typed.table_of(typed.parquet_records(path, wanted))
    if format == "workbook":
        return _sheet(path, expansion, is_header)
    rest = streams.read_lines(
        path, encoding, longest=longest, expansion=expansion, advice=advice, trim=""
    )
    head = delimited.look_ahead(rest)
    lines = chain(head, rest)
    start = next(filter(None, map(str.strip, head)), "")
    if format == "jsonl" and start.startswith("["):
        return typed.table_of(typed.json_array(path, encoding))
    if format == "jsonl" or start.startswith('{"'):
        return typed.table_of(typed.json_records(lines, longest))
    delimiter = delimiter or delimited.find_delimiter(head, format)
    rows = delimited.delimited_rows(lines, delimiter, str(path), longest)
    return with_header(rows, is_header, delimiter)


def _sheet(path: Path, expansion: int, is_header: HeaderTest) -> Table:
    """The visible sheet that has a header, or else the longest."""
    tables = {name: with_header(rows, is_header) for name, rows in typed.sheets(path, expansion)}
    headed = [name for name, table in tables.items() if table.names]
    if len(headed) > 1:
        raise InputError(
            f"{path} has a table on each of the sheets {', '.join(headed)}. "
            "Hide all but one, or save each as a file of its own."
        )
    name = next(iter(headed or tables), "")
    if len(tables) > 1:
        log.warning("%s: read only the sheet %s, of %s.", path, name, ", ".join(tables))
    return tables.get(name) or Table.of([], [], 0)
