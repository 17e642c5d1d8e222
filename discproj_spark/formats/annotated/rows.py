"""Many texts in one file: its lines, or the cells of a table's column."""

import logging
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from discproj_spark.errors import InputError
from discproj_spark.files.streams import LONGEST_LINE
from discproj_spark.formats.annotated.texts import ENCODING_ADVICE, STDIN, Text, open_input
from discproj_spark.formats.tables import ABSENT, Fault, NotText, Table, read_table
from discproj_spark.text.tokenise import without_surrogates

_NAMED_FAULTS = 10
_NO_DELIMITER = "\x1f"

log = logging.getLogger(__name__)


class TextRow(NamedTuple):
    """A line or a cell."""

    number: int
    """From 1. A table's header and titles do not count, and its blank rows do."""
    text: str
    keys: dict[str, int | str | None]
    """What the output says of it: `row`, and `id` if a column gives one."""


def line_rows(text: Text) -> Iterator[TextRow]:
    """Each line without its end."""
    for number, line in enumerate(text.lines(), 1):
        line = line.removeprefix("\ufeff") if number == 1 else line
        yield TextRow(number, line.rstrip("\r\n"), {"row": number})


class ColumnReader:
    """Reads one column of tables, and keeps count of the rows whose text cannot be told."""

    def __init__(self, column: str, id_column: str | None, encoding: str) -> None:
        self._columns, self._encoding = list(filter(None, [column, id_column])), encoding
        self._rejected = 0

    def rows(self, name: str) -> Iterator[TextRow]:
        """The column's cells in a file or in standard input. A null is an empty text."""
        with TemporaryDirectory() as folder:
            table = self._open(_as_file(name, folder))
            if not table.names and not table.sample and next(table.rows, None) is None:
                return  # Spark writes files with no rows, which name no columns here.
            places = [_index(table, column, name) for column in self._columns]
            for number, row in enumerate(table.rows, 1):
                text, *ids = cells = [row.cells[place] for place in places]
                if isinstance(text, NotText):
                    raise InputError(
                        f"{name}, row {number}: {self._columns[0]} holds a list, or bytes that are "
                        "not UTF-8. Give a column with one text a row."
                    )
                is_whole = row.fault is Fault.NARROW and all(cell is not ABSENT for cell in cells)
                if row.fault in (None, Fault.BLANK) or is_whole:
                    keys: dict[str, int | str | None] = {"row": number}
                    if ids:
                        keys["id"] = None if ids[0] is ABSENT else without_surrogates(ids[0])
                    yield TextRow(number, without_surrogates(text), keys)
                    continue
                self._rejected += 1
                if self._rejected <= _NAMED_FAULTS:
                    log.warning("%s, line %d: the row %s.", name, row.line, row.fault)

    def check(self) -> None:
        """Stop if any row was rejected. The others are tagged by then."""
        if self._rejected:
            raise InputError(
                f"{self._rejected:,} row(s) were not tagged, since their text cannot be told from "
                "their other cells. Mend those lines, or quote the cells that hold a separator."
            )

    def _open(self, path: Path) -> Table:
        read = partial(
            read_table,
            path,
            lambda cells, _: self._columns[0].casefold() in map(str.casefold, cells),
            encoding=self._encoding,
            longest=16 * LONGEST_LINE,
            advice=ENCODING_ADVICE,
            wanted=self._columns,
        )
        table = read()
        # With one column, a comma is text, whether or not the cell is in quotes.
        return read(delimiter=_NO_DELIMITER) if table.delimiter and len(table.names) == 1 else table


def _index(table: Table, column: str, name: str) -> int:
    """The column of that name, or else of that name in another case."""
    found = [n for n, each in enumerate(table.names) if each == column] or [
        n for n, each in enumerate(table.names) if each.casefold() == column.casefold()
    ]
    if len(found) != 1:
        names = ", ".join(table.names or next(iter(table.sample), []))
        problem = "several columns named" if found else "no column"
        raise InputError(
            f"{name} has {problem} {column}. Its header reads: {names[:200]}. Name one column."
        )
    return found[0]


def _as_file(name: str, folder: str) -> Path:
    """A table is opened more than once, so what comes through a pipe is copied to the folder."""
    if name != STDIN and Path(name).is_file():
        return Path(name)
    copy = Path(folder, "standard-input.csv")
    with open_input(name) as stream, copy.open("wb") as file:
        shutil.copyfileobj(stream, file)
    return copy
