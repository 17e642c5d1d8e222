"""A table as rows of text: its header, its width, and what can be wrong with a row."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain, islice
from statistics import multimode

SAMPLE = 200
_TITLE_ROWS = 20
_COMMENT = re.compile(r"\s*($|#|<[^\t]*>\s*$)")
_TITLE = re.compile(r"^#|:$")
_SENTENCE = re.compile(r"[^\W\d]\S* +\S*[^\W\d].*[.?!]|[。？！]")

HeaderTest = Callable[[list[str], list[list[str]]], bool]
"""Whether a row's cells name the columns. It also gets the cells of the next rows."""


class NotText(str):
    """The cell of a list, or of bytes that are not UTF-8, as Python would print it."""


class _Absent(str):
    """An empty string that can be told from others by identity."""


ABSENT = _Absent()
"""The cell of a null, or of a field that a row lacks."""


class Fault(StrEnum):
    """Why a row's cells cannot be taken as they stand. Each value completes "the row ..."."""

    BLANK = "is blank"
    NARROW = "has fewer cells than the others"
    WIDE = "has more cells than the others"
    LONG = "is too long"
    NOT_JSON = "is not a JSON object"


@dataclass(slots=True)
class RawRow:
    """`line` is where it starts in the file or sheet, or the record's number in Parquet."""

    line: int
    cells: list[str]
    fault: Fault | None = None
    extra: dict[str, str] | None = None
    """The fields of a JSON record that are no columns of the table."""


@dataclass
class Table:
    """A table that is being read."""

    names: list[str]
    """Empty if there is no header."""
    rows: Iterator[RawRow]
    """All below the header but blank ones at the end. A narrow row is filled up with `ABSENT`."""
    sample: list[list[str]]
    """The cells of the first rows that have no fault. They are in `rows` as well."""
    header_line: int = 0
    """The lines above it are titles."""
    delimiter: str | None = None

    @classmethod
    def of(cls, names: list[str], rows: Iterable[RawRow], width: int) -> "Table":
        """The table in which each row is held against the width."""
        body = _fitted(rows, width)
        head = list(islice(body, SAMPLE))
        return cls(names, chain(head, body), [row.cells for row in head if not row.fault])


def widths(rows: Iterable[RawRow]) -> list[int]:
    """The number of cells in each row that is no blank, comment or line of markup."""
    return [len(row.cells) for row in rows if not _COMMENT.match("\t".join(row.cells))]


def with_header(
    rows: Iterator[RawRow], is_header: HeaderTest, delimiter: str | None = None
) -> Table:
    """The table below the first row that passes the test, or else of all the rows."""
    head = list(islice(rows, SAMPLE))
    filled = [row for row in head if not row.fault and any(map(str.strip, row.cells))]
    # Of two widths that are as common, the wider has the stray delimiter.
    width = min(multimode(widths(filled)), key=lambda n: (n == 1, n), default=1)
    names, line, full_rows = [], 0, 0
    for index, row in enumerate(filled[:_TITLE_ROWS]):
        cells = [cell.strip() for cell in row.cells]
        if is_header(cells, [below.cells for below in filled[index + 1 : index + _TITLE_ROWS]]):
            names, line, width = cells, row.line, len(cells)
            break
        # A row of sentences is data, and so are two full rows. No header stands below data.
        full_rows += sum(map(bool, cells)) >= width > 1 and not _TITLE.search(cells[0])
        if full_rows > 1 or sum(bool(_SENTENCE.search(cell[:500])) for cell in cells) > 1:
            break
    body = chain((row for row in head if row.line > line), rows)
    return replace(Table.of(names, body, width), header_line=line, delimiter=delimiter)


def _fitted(rows: Iterable[RawRow], width: int) -> Iterator[RawRow]:
    """The rows with their faults marked. Empty cells past the last column are dropped."""
    blanks = range(0)  # They are rows only if another row follows.
    for row in rows:
        cells = row.cells
        if not row.fault and not any(map(str.strip, cells)):
            blanks = range(blanks.start if blanks else row.line, row.line + 1)
            continue
        if blanks:
            yield from (RawRow(line, [ABSENT] * width, Fault.BLANK) for line in blanks)
            blanks = range(0)
        if len(cells) < width:
            cells += [ABSENT] * (width - len(cells))
            row.fault = row.fault or Fault.NARROW
        elif len(cells) > width:
            if any(map(str.strip, cells[width:])):
                row.fault = row.fault or Fault.WIDE
            else:
                del cells[width:]
        yield row
