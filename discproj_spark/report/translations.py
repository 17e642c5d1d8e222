"""Which connective translates which, counted as `discproj translations` counts it."""

from typing import NamedTuple

from discproj_spark.analysis.groups import grouped
from discproj_spark.analysis.occurrences import occurrences
from discproj_spark.analysis.run import Row, Run
from discproj_spark.correspondence.status import ALONE, UNRESOLVED
from discproj_spark.text.entry import largest_first

_MATRIX_ROWS, _MATRIX_COLUMNS = 22, 34
_ALONE_ROWS = 20


class Usage(NamedTuple):
    """The tagged occurrences of a connective."""

    connective: str
    sense: str
    """Its commonest one."""
    total: int
    counterparts: dict[str, int]
    otherwise: dict[str, int]
    """The rest of the total, under labels in brackets such as "(unresolved)"."""


def usages(run: Run, side: str) -> dict[str, Usage]:
    """By form, the commonest first. Empty if the target side is not tagged."""
    found = {}
    for form, connective, total, senses, labels in run.sql(f"""
        SELECT form, min(connective), count(*) AS total, histogram(coalesce(sense, '')),
            histogram(translation)
        FROM {occurrences(run)} WHERE side = '{side}' GROUP BY form ORDER BY total DESC, form
    """).fetchall():
        found[form] = usage = Usage(connective, next(iter(largest_first(senses))), total, {}, {})
        for name, times in largest_first(labels).items():
            (usage.otherwise if name.startswith("(") else usage.counterparts)[name] = times
    return found


def matrix(english: list[Usage]) -> dict[str, list]:
    """The commonest English connectives, by sense, against their commonest counterparts.

    A counterpart's column stands by the row of its largest share, which gives a diagonal.
    """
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
    return {"rows": rows, "columns": sorted(strongest, key=strongest.__getitem__)}


def outcomes(run: Run) -> dict[str, dict[str, int]]:
    """For each side, how many of its connectives have each outcome, the commonest first."""
    query = "SELECT side, histogram(outcome) FROM outcomes GROUP BY side ORDER BY side"
    return {side: largest_first(counts) for side, counts in run.sql(query).fetchall()}


def alone(run: Run, side: str) -> list[Row]:
    """How often a side's commonest connectives have no counterpart, as `shifts` estimates it."""
    rows: list[Row] = []
    for (_, word), group in grouped(run, ["connective"], "claim", f"side = '{side}'").items():
        found = group.share(ALONE, unresolved=UNRESOLVED)
        shares = {"share": 100 * found.value, "up_to": 100 * found.most.value}
        rows.append({"connective": word, "estimate": found} | shares)
    rows.sort(key=lambda row: -row["estimate"].total)
    return sorted(rows[:_ALONE_ROWS], key=lambda row: -row["share"])
