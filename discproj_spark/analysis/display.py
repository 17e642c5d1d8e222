"""Answers as text: laid out for a terminal, or whole for a pipe. A corpus never steers either."""

import json
import logging
import math
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import chain, count, groupby, islice
from typing import Any, TextIO

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from discproj_spark.analysis.concordance import CONTEXT, Occurrence, Spans, context, cut
from discproj_spark.analysis.groups import Key, group_name
from discproj_spark.analysis.run import Result
from discproj_spark.analysis.shifts import Shift
from discproj_spark.analysis.translations import Share
from discproj_spark.correspondence.status import KEPT, UNRESOLVED
from discproj_spark.formats.spreadsheet import escape_cell

_SCREEN_ROWS, _SCREEN_GROUPS = 200, 20
_BAR = 20
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")

log = logging.getLogger(__name__)


def write_rows(result: Result, format: str) -> None:
    """Print the rows as `table`, `tsv`, `csv` or `jsonl`."""
    if format == "table":
        _print_table(result)
    elif format == "jsonl":
        keys = _distinct(result.columns)
        for row in result.rows:
            line = _json(dict(zip(keys, row, strict=True)))
            print(_CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", line))
    else:
        write_delimited(result, "\t" if format == "tsv" else ",", sys.stdout)


def write_delimited(result: Result, separator: str, file: TextIO) -> None:
    """Write a header and the rows, in which a spreadsheet finds no formula."""
    for row in chain([result.columns], result.rows):
        cells = (str(v) if _is_number(v) else _cell(_as_text(v), separator) for v in row)
        file.write(separator.join(cells) + "\n")


def write_examples(examples: Iterable[Occurrence], lang: str, format: str) -> None:
    """Print a bilingual concordance."""
    if format != "table":
        rows = (each + context(each._asdict()) for each in examples)
        write_rows(Result([*Occurrence._fields, *CONTEXT], rows), format)
        return
    console = Console()
    mark = "" if console.color_system else "*"
    for example in examples:
        about = filter(None, (example.pair_id, example.status, example.sense))
        console.print(_text(" · ".join(about), "dim"))
        pair = Table.grid(padding=(0, 2))
        pair.add_column(style="dim", no_wrap=True)
        pair.add_column(overflow="fold")
        pair.add_row("en", _marked(example.source_text, example.source_spans, "cyan", mark))
        pair.add_row(lang, _marked(example.target_text, example.target_spans, "magenta", mark))
        console.print(Padding(pair, (0, 0, 1, 2), expand=False))


def write_shares(shares: Sequence[Share], by: Sequence[str], format: str) -> None:
    """Print how a connective is translated, group by group."""
    if format != "table":
        columns = [*by, "translation", "count", "total", "share", "low", "high"]
        rows = ((*s.group, *map(_rounded, s[1:4]), *(round(n, 2) for n in s[4:])) for s in shares)
        write_rows(Result(columns, rows), format)
        return
    table = _table(["translation", "count", "share", "95% interval", ""], numbers={1, 2, 3})
    for (group, total), members in groupby(shares, key=lambda share: (share.group, share.total)):
        if table.rows:
            table.add_row()
        table.add_row(_text(group_name(group), "bold"), _text(f"{total:,.0f}", "bold"))
        for share in members:
            table.add_row(
                _text(f"  {share.translation}"),
                f"{share.times:,.0f}",
                f"{share.share:.1f}%",
                f"{share.low:.1f}–{share.high:.1f}",
                Text("▇" * round(share.share / 100 * _BAR), "cyan"),
            )
    Console().print(table)


def write_shifts(shifts: Sequence[Shift], by: Sequence[str], format: str) -> None:
    """Print how many connectives are kept, added and dropped, in the groups that `by` names."""
    named = (s for s in shifts if len(s.group) == len(by))
    rows = ((s.direction, s.language, *s.group, *map(_rounded, s[3:])) for s in named)
    write_rows(Result(["direction", "language", *by, *Shift._fields[3:]], rows), format)


def print_shifts(shifts: Sequence[Shift]) -> None:
    """Print a table for each direction: a line for each of its commonest groups."""
    alone = [s for s in shifts if s.outcome not in (KEPT, UNRESOLVED)]
    is_open = any(s.up_to > s.share for s in alone)
    for direction in dict.fromkeys(s.direction for s in alone):
        totals: dict[Key, float] = defaultdict(float)
        columns: dict[tuple[str, str], dict[Key, str]] = defaultdict(dict)  # By outcome and title.
        for s in (each for each in alone if each.direction == direction):
            totals[s.group] += s.total
            share = f"{s.share:.1f}–{s.up_to:.1f}" if is_open else f"{s.share:.1f}"
            columns[s.outcome, f"{s.outcome}, %"][s.group] = f"{share} ({s.low:.1f}–{s.high:.1f})"
            if s.difference is not None:
                ends = f"{s.difference_low:+.1f} to {s.difference_high:+.1f}"
                cell = ends if is_open else f"{s.difference:+.1f} ({ends})"
                columns[s.outcome, "difference"][s.group] = cell
        table = _table([direction, *(title for _, title in columns)], {1, 2, 3, 4})
        for group in sorted(totals, key=totals.__getitem__, reverse=True)[:_SCREEN_GROUPS]:
            table.add_row(_text(group_name(group)), *(c.get(group, "") for c in columns.values()))
        Console().print(table, "")
        if len(totals) > _SCREEN_GROUPS:
            log.info("These are the commonest of %d. For all, add --format tsv.", len(totals))


def _rounded(value: Any) -> Any:
    if not isinstance(value, float):
        return value
    return int(value) if value.is_integer() else round(value, 3)


def _print_table(result: Result) -> None:
    rows = list(islice(result.rows, _SCREEN_ROWS + 1))
    numbers = {i for row in rows for i, value in enumerate(row) if _is_number(value)}
    table = _table(result.columns, numbers)
    for row in rows[:_SCREEN_ROWS]:
        short = (round(value, 4) if isinstance(value, float) else value for value in row)
        table.add_row(*(_text(_as_text(value)) for value in short))
    Console().print(table)
    if len(rows) > _SCREEN_ROWS:
        log.info("These are the first %d rows. For all, add --format tsv.", _SCREEN_ROWS)


def _table(columns: Sequence[str], numbers: set[int]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for n, name in enumerate(columns):
        table.add_column(_text(name), justify="right" if n in numbers else "left", overflow="fold")
    return table


def _marked(text: str, spans: Spans | None, colour: str, mark: str) -> Text:
    pieces = enumerate(cut(text, spans))
    return Text.assemble(
        *(_text(f"{mark}{p}{mark}", f"bold {colour}") if i % 2 else _text(p) for i, p in pieces)
    )


def _text(text: str, style: str = "") -> Text:
    """Text in which neither rich nor the terminal finds a command."""
    return Text(_CONTROL.sub(" ", text), style)


def _distinct(names: Sequence[str]) -> list[str]:
    """A name that comes again gets a number, as in `form`, `form_1`."""
    found: list[str] = []
    for name in names:
        numbered = (f"{name}_{n}" for n in count(1))
        free = (each for each in numbered if each not in names and each not in found)
        found.append(next(free) if name in found else name)
    return found


@lru_cache(maxsize=1024)
def _cell(text: str, separator: str) -> str:
    return escape_cell(_CONTROL.sub(" ", text), separator)


def _as_text(value: Any) -> str:
    if isinstance(value, bool | list | tuple | dict):
        return _json(value)
    return "" if value is None else str(value)


def _json(value: Any) -> str:
    return json.dumps(_plain(value), ensure_ascii=False, allow_nan=False)


def _plain(value: Any) -> Any:
    """The value in JSON's types, which have no NaN and no infinity."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, dict):
        return {_as_text(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if _is_number(value):
        return float(value) if math.isfinite(value) else None
    return str(value)


def _is_number(value: Any) -> bool:
    return isinstance(value, (int, float, Decimal)) and not isinstance(value, bool)
