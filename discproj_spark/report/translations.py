"""Which connective translates which, counted as `discproj translations` counts it."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from discproj_spark.analysis.lookup import Headword, Side
from discproj_spark.analysis.run import Row, Run
from discproj_spark.analysis.translations import label, wilson
from discproj_spark.correspondence.status import KEPT, UNRESOLVED
from discproj_spark.text.entry import largest_first

_MATRIX_ROWS, _MATRIX_COLUMNS = 22, 34
_ALONE_ROWS = 20


@dataclass
class Usage:
    """The tagged occurrences of a connective."""

    connective: str
    sense: str
    """Its commonest one."""
    total: int
    counterparts: dict[str, int] = field(default_factory=dict)
    otherwise: dict[str, int] = field(default_factory=dict)
    """The rest of the total, under labels in brackets such as "(unresolved)"."""


class Matrix(NamedTuple):
    """The commonest English connectives, grouped by sense, against their commonest counterparts."""

    rows: list[Usage]
    columns: list[str]


def occurrences(run: Run, side: Side) -> str:
    """The SQL for a side's tagged connectives, each with the label of its translation."""
    other = "target" if side == "source" else "source"
    return f"""
        SELECT pair_id, form, connective, sense, {label(run, Headword(side, "", ""))} AS label,
            spans AS {side}_spans, counterpart_spans AS {other}_spans
        FROM outcomes o JOIN pairs p USING (pair_id) WHERE side = '{side}'
    """


def usages(run: Run, side: Side) -> dict[str, Usage]:
    """By form, the commonest first. Empty if the target side is not tagged."""
    found = {}
    for row in run.rows(f"""
        SELECT form, min(connective) AS connective, count(*) AS total,
            histogram(coalesce(sense, '')) AS senses, histogram(label) AS labels
        FROM ({occurrences(run, side)}) GROUP BY form ORDER BY total DESC, form
    """):
        sense = next(iter(largest_first(row["senses"])))
        usage = found[row["form"]] = Usage(row["connective"], sense, row["total"])
        for name, times in largest_first(row["labels"]).items():
            (usage.otherwise if name.startswith("(") else usage.counterparts)[name] = times
    return found


def matrix(english: list[Usage]) -> Matrix:
    """A counterpart's column stands by the row of its largest share, which gives a diagonal."""
    rows = sorted(english[:_MATRIX_ROWS], key=lambda usage: usage.sense)
    shares = [
        (times / usage.total, row, other)
        for row, usage in enumerate(rows)
        for other, times in usage.counterparts.items()
    ]
    strongest: dict[str, int] = {}
    for _, row, other in sorted(shares, key=lambda share: -share[0]):
        if len(strongest) < _MATRIX_COLUMNS:
            strongest.setdefault(other, row)
    return Matrix(rows, sorted(strongest, key=strongest.__getitem__))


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
