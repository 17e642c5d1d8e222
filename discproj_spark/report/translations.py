"""Which connective translates which. The matrix, the entries and the English words share these."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from discproj_spark.analysis.lookup import Side
from discproj_spark.analysis.run import Row, Run
from discproj_spark.analysis.translations import wilson
from discproj_spark.correspondence.status import KEPT, UNRESOLVED
from discproj_spark.text.entry import largest_first

_MATRIX_ROWS, _MATRIX_COLUMNS = 22, 34
_ALONE_ROWS = 20


@dataclass
class English:
    """The tagged occurrences of an English connective."""

    total: int = 0
    sense: str = ""
    """Its commonest one."""
    counterparts: dict[str, int] = field(default_factory=Counter)
    otherwise: dict[str, int] = field(default_factory=Counter)
    """The rest of the total, by status."""


class Cell(NamedTuple):
    """A circle of the matrix. In the last column it stands for several counterparts."""

    row: int
    column: int
    counterparts: dict[str, int]
    share: float
    """Of the row's total."""


class Matrix(NamedTuple):
    """The commonest English connectives, grouped by sense, against their commonest counterparts."""

    rows: dict[str, English]
    columns: list[str]
    cells: list[Cell]


def english_connectives(run: Run) -> dict[str, English]:
    """Each one's counterparts, the commonest first. Empty if the target side is not tagged."""
    found: dict[str, English] = defaultdict(English)
    senses: dict[str, Counter[str]] = defaultdict(Counter)
    for row in run.rows("""
        SELECT connective, counterpart, status, sense, count(*) AS times FROM outcomes
        WHERE side = 'source' GROUP BY ALL
    """):
        english, times = found[row["connective"]], row["times"]
        english.total += times
        senses[row["connective"]][row["sense"] or ""] += times
        if row["counterpart"]:
            english.counterparts[row["counterpart"]] += times
        else:
            english.otherwise[row["status"]] += times
    for word, english in found.items():
        english.sense = next(iter(largest_first(senses[word])))
        english.counterparts = largest_first(english.counterparts)
        english.otherwise = largest_first(english.otherwise)
    return dict(sorted(found.items(), key=lambda item: (-item[1].total, item[0])))


def matrix(english: dict[str, English]) -> Matrix:
    """Counterparts for which there is no room are pooled in one more column."""
    commonest = list(english.items())[:_MATRIX_ROWS]
    rows = dict(sorted(commonest, key=lambda item: item[1].sense))
    shares = [
        (times / each.total, row, other)
        for row, each in enumerate(rows.values())
        for other, times in each.counterparts.items()
    ]
    strongest: dict[str, int] = {}
    for _, row, other in sorted(shares, key=lambda share: -share[0]):
        if len(strongest) < _MATRIX_COLUMNS:
            strongest.setdefault(other, row)
    # Each column stands by the row that it means most to, which brings out the diagonal.
    columns = sorted(strongest, key=strongest.__getitem__)
    cells = []
    for row, each in enumerate(rows.values()):
        by_column: dict[int, dict[str, int]] = defaultdict(dict)
        for other, times in each.counterparts.items():
            by_column[columns.index(other) if other in strongest else len(columns)][other] = times
        cells += [
            Cell(row, column, counts, sum(counts.values()) / each.total)
            for column, counts in by_column.items()
        ]
    return Matrix(rows, columns, cells)


def outcomes(run: Run) -> dict[str, dict[str, int]]:
    """For each side, how many of its connectives have each outcome, the commonest first."""
    found: dict[str, dict[str, int]] = defaultdict(dict)
    for side, outcome, times in run.sql("""
        SELECT side, outcome, count(*) AS times FROM outcomes
        GROUP BY ALL ORDER BY side, times DESC, outcome
    """).fetchall():
        found[side][outcome] = times
    return found


def alone(run: Run, side: Side) -> list[Row]:
    """How often each of a side's commonest connectives has no counterpart, the highest share first.

    `up_to` is the share if no unresolved occurrence had one either.
    """
    rows = run.rows(
        """
        SELECT connective, count(*) AS total,
            count(*) FILTER (outcome NOT IN ($kept, $unresolved)) AS times,
            count(*) FILTER (outcome = $unresolved) AS unresolved
        FROM outcomes WHERE side = $side GROUP BY ALL ORDER BY total DESC, connective LIMIT $limit
        """,
        kept=KEPT,
        unresolved=UNRESOLVED,
        side=side,
        limit=_ALONE_ROWS,
    )
    for row in rows:
        row["share"] = 100 * row["times"] / row["total"]
        row["up_to"] = 100 * (row["times"] + row["unresolved"]) / row["total"]
        row["low"], row["high"] = wilson(row["times"], row["total"])
    return sorted(rows, key=lambda row: -row["share"])
