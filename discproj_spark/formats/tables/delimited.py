"""Delimited text: RFC 4180, read by `csv`, or plain lines in which a quotation mark is text.

Both are called TSV: pandas and spreadsheets write the first, and corpora come as the second.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from discproj_spark.errors import InputError
from discproj_spark.formats.tables.rows import SAMPLE, Fault, RawRow, widths

LONGEST_CELL = 16 << 20
_AHEAD = 1 << 18
_RETURN = "\ud800"  # Stands in for a return inside a line, at which `csv` would end the row.


def look_ahead(lines: Iterator[str]) -> list[str]:
    """The next quarter of a million characters, by which a dialect is told."""
    head, size = [], 0
    while size < _AHEAD and (line := next(lines, None)) is not None:
        head.append(line)
        size += len(line) + 1
    return head


def find_delimiter(head: list[str], format: str | None) -> str:
    """The delimiter under which the most rows have one width. Commas in prose need more proof."""
    text = "\n".join(head[:SAMPLE])
    usual = "," if format == "csv" else "\t"
    if format == "tsv" and usual in text:
        return usual
    shares = {d: _regular_share(head, d) if d in text else 0 for d in ("\t", "|||", ",", ";", "|")}
    for delimiter in ("\t", "|||"):
        if format != "csv" and shares[delimiter] >= 0.5:
            return delimiter
    # Of two that do as well, the one that spaces follow, or that quotes enclose, is punctuation.
    best = max(shares, key=lambda d: (shares[d], 2 * text.count(f'{d}"') - text.count(f"{d} ")))
    return best if shares[best] > (0 if format == "csv" else 0.9) else usual


def _regular_share(head: list[str], delimiter: str) -> float:
    rows: list[RawRow] = []
    with suppress(InputError):  # It is raised again if this delimiter is chosen.
        rows.extend(islice(delimited_rows(iter(head), delimiter, "", LONGEST_CELL), SAMPLE))
    found = widths(rows)
    return max(Counter(n for n in found if n > 1).values(), default=0) / max(len(found), 2)


def delimited_rows(
    lines: Iterator[str], delimiter: str, name: str, longest: int
) -> Iterator[RawRow]:
    """The rows. Outside CSV, quotes are text unless those of the file follow RFC 4180."""

    def plain(number: int, line: str) -> RawRow:
        fault = Fault.LONG if len(line) > longest else None
        return RawRow(number, line.rstrip("\r").split(delimiter), fault)

    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    is_csv = delimiter in (",", ";")
    for number, line in enumerate(lines, 1):
        if is_csv or ('"' in line and delimiter != "|||"):
            break
        yield plain(number, line)
    else:
        return
    head = look_ahead(chain([line], lines))
    rest: Iterator[str] = chain(head, lines)
    is_padded = all(each.partition(delimiter)[2][:1] in " " for each in head)
    if not _is_quoted(head, delimiter, longest):
        if _is_quoted(list(_doubled(head)), delimiter, longest):
            rest = _doubled(rest)
        elif not is_csv:
            yield from (plain(*numbered) for numbered in enumerate(rest, number))
            return
    reader = csv.reader(
        _ended(rest, longest), delimiter=delimiter, skipinitialspace=is_padded, strict=True
    )
    start = number
    try:
        for cells in reader:
            if _RETURN in (text := delimiter.join(cells)):
                cells = [cell.replace(_RETURN, "\r") for cell in cells]
            yield RawRow(start, cells, Fault.LONG if len(text) > longest else None)
            start = number + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"{name}, line {start}: a cell opens with a quotation mark and does not end with one. "
            "Put the whole cell in quotes, and double those inside it."
        ) from error


def _is_quoted(head: list[str], delimiter: str, longest: int) -> bool:
    """Whether each quotation mark opens a cell, closes one, or is doubled."""
    other = f'[^"\r{re.escape(delimiter)}]'
    if any(map(re.compile(f'"(?<={other}"){other}').search, head)):
        return False
    reader = csv.reader(_ended(head, longest), delimiter=delimiter, strict=True)
    try:
        list(reader)
    except csv.Error:  # The last cell may go on past the lines at hand.
        return reader.line_num == len(head) and len("\n".join(head)) + 1 >= _AHEAD
    return True


def _doubled(lines: Iterable[str]) -> Iterator[str]:
    """Spark and R write a quotation mark in a quoted cell with a backslash before it."""
    return (line.replace('\\"', '""') for line in lines)


def _ended(lines: Iterable[str], longest: int) -> Iterator[str]:
    """The lines for `csv`. One that is too long has been cut, and has lost its closing quote."""
    for line in lines:
        if "\r" in line.rstrip("\r"):
            line = re.sub(r"\r(?!\r*$)", _RETURN, line)
        yield (line if len(line) <= longest else line.replace('"', "'")) + "\n"
