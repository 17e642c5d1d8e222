"""Tables whose cells have types: JSON, Parquet and workbooks. Each value becomes text."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from discproj_spark.errors import InputError
from discproj_spark.files.streams import DAMAGE, Allowance, open_bytes, read_text
from discproj_spark.formats.tables.rows import ABSENT, SAMPLE, Fault, NotText, RawRow, Table

_FILLED_CELL = re.compile(r'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')
_EMPTY_CELLS = 2_000_000
_FAR_IN_ODS = re.compile(  # text below 100,000 empty rows, or beside 1,000 empty columns
    rb'rows-repeated="\d{6}(?:(?!</table:table>).)*?<text:p'
    rb'|columns-repeated="\d{4,}"[^>]*/><table:table-cell [^>]*office:value-type'
)


def json_records(lines: Iterable[str], longest: int) -> Iterator[Any]:
    """Each line's value, or its fault."""
    for line in lines:
        try:
            yield Fault.LONG if len(line) > longest else json.loads(line.strip() or "{}")
        except (ValueError, RecursionError):
            yield Fault.NOT_JSON


def json_array(path: Path, encoding: str) -> list[Any]:
    """The records of a file that is one JSON array."""
    try:
        return json.loads(read_text(path, encoding).removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON ({error}). Write one JSON object a line.") from error


def parquet_records(path: Path, wanted: Sequence[str]) -> Iterator[dict[str, Any]]:
    """The records, a batch at a time. Arrow spells the times, since Python's have less range."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path, buffer_size=1 << 20) as file:
            tops = {name.casefold().partition(".")[0] for name in wanted}
            names = [name for name in file.schema_arrow.names if name.casefold() in tops]
            columns = names if len(names) == len(tops) > 0 else None
            for batch in file.iter_batches(1024, columns=columns, use_threads=False):
                cells = [c.cast(pa.string()) if pa.types.is_temporal(c.type) else c for c in batch]
                yield from pa.record_batch(cells, batch.schema.names).to_pylist()
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(
            f"{path} is not a whole Parquet file ({error}). Fetch it again."
        ) from error


def table_of(records: Iterable[Any]) -> Table:
    """The first records name the columns. A nested key that only one of many has is a value."""
    flat = (dict(_fields(record)) if isinstance(record, dict) else record for record in records)
    head = list(islice(flat, SAMPLE))
    counts = Counter(name for fields in head if isinstance(fields, dict) for name in fields)
    names = [name for name, n in counts.items() if n > 1 or "." not in name or len(head) < SAMPLE]

    def row(number: int, fields: Any) -> RawRow:
        if not isinstance(fields, dict):
            return RawRow(number, [], fields if isinstance(fields, Fault) else Fault.NOT_JSON)
        return RawRow(number, [fields.pop(name, ABSENT) for name in names], None, fields)

    rows = (row(*numbered) for numbered in enumerate(chain(head, flat), 1))
    return Table.of(names, rows, len(names))


def _fields(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """A nested field is named by its path, as in "translation.en"."""
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value if isinstance(value, str) else _text(value)


def _text(value: Any) -> str:
    """A value as its program shows it: 7 and not 7.0, and a sheet's error as #NAME? or the like."""
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeError:
            return NotText(value[:20])
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list):
        return NotText(value)
    return ABSENT if value is None else str(getattr(value, "value", value))


def sheets(path: Path, expansion: int) -> Iterator[tuple[str, Iterator[RawRow]]]:
    """The name and the rows of each visible sheet that has any, the longest first."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with open_bytes(path, expansion) as stream:
            content = stream.read()
        if content.startswith(b"PK"):
            _check_size(ZipFile(BytesIO(content)), path, expansion)
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        found = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    except (CalamineError, BadZipFile, ValueError, *DAMAGE) as error:
        raise InputError(
            f"{path} cannot be read as a workbook ({error}). Save its sheet as CSV, in UTF-8."
        ) from error
    for sheet in sorted(found, key=lambda sheet: -sheet.height):
        values: list[Any] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        if values:
            yield sheet.name, (RawRow(n, list(map(_text, row))) for n, row in enumerate(values, 1))


def _check_size(book: ZipFile, path: Path, expansion: int) -> None:
    """A sheet is held whole, with every empty cell up to its last filled one."""
    from xlsxwriter.utility import xl_cell_to_rowcol

    Allowance(path, expansion).spend(sum(member.file_size for member in book.infolist()))
    is_sparse = "content.xml" in book.namelist() and _FAR_IN_ODS.search(book.read("content.xml"))
    for member in filter(re.compile(r"xl/worksheets/[^/]+xml").fullmatch, book.namelist()):
        if cells := _FILLED_CELL.findall(book.read(member).decode("latin-1")):
            widest = max((len(letters), letters) for letters, _ in cells)[1]
            row, column = xl_cell_to_rowcol(widest + cells[-1][1])
            is_sparse = is_sparse or (row + 1) * (column + 1) > _EMPTY_CELLS + 20 * len(cells)
    if is_sparse:
        raise InputError(
            f"{path} has a stray cell far below or beside its table, perhaps with only a space. "
            "Press Ctrl+End on each sheet to find it, and delete it."
        )
