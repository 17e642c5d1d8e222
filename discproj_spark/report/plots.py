"""The numbers and the geometry of the plots, which the templates draw as SVG."""

from math import log10, sqrt
from typing import NamedTuple

from discproj_spark.analysis.lookup import Side
from discproj_spark.analysis.run import Row, Run
from discproj_spark.analysis.translations import wilson

WIDTH, HEIGHT = 960, 440
"""The size of the Dice plot's inner area."""

_POINTS = 900
_LABELS = 70
_LETTER, _LINE = 6.4, 13
_MATRIX_ROWS, _MATRIX_COLUMNS = 22, 34
_ALONE_ROWS = 20

Box = tuple[float, float, float, float]


class DicePlot(NamedTuple):
    """Mean Dice against the aligned share, with the paper's thresholds."""

    points: list[Row]
    border: str
    """The corners of the region that passes both thresholds."""
    across: dict[float, float]
    up: dict[float, float]
    """The ticks of each axis, and their places."""
    width: int = WIDTH
    height: int = HEIGHT


class Matrix(NamedTuple):
    """Which connective translates which. A cell's share is of its row's total."""

    rows: list[str]
    columns: list[str]
    cells: list[Row]


def dice_plot(run: Run, thresholds: dict[str, float]) -> DicePlot:
    """The candidates that are aligned often enough for the paper, entries first."""
    points = run.rows(
        """
        SELECT candidate, form, total, aligned, mean_dice, rule, paper_rule FROM candidate_stats
        WHERE aligned >= $fewest ORDER BY rule IS NOT NULL, aligned DESC, form LIMIT $limit
        """,
        fewest=thresholds["min_aligned"],
        limit=_POINTS,
    )
    taken: list[Box] = []
    for point in points:
        x, y = _x(point["aligned"] / point["total"]), _y(point["mean_dice"])
        radius = 1.5 + log10(point["aligned"])
        length = _LETTER * len(point["candidate"])
        left = x + radius + 3 if x + radius + length < WIDTH else x - radius - 3 - length
        box = (left, y - _LINE / 2, left + length, y + _LINE / 2)
        point |= {"x": x, "y": y, "radius": radius, "label": None}
        if len(taken) < _LABELS and not any(_overlap(box, other) for other in taken):
            taken.append(box)
            point["label"] = "start" if left > x else "end"
    return DicePlot(
        points[::-1],
        " ".join(f"{x},{y}" for x, y in border(thresholds["min_dice"], thresholds["min_ratio"])),
        {share: _x(share) for share in (0, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1)},
        {fifth / 5: _y(fifth / 5) for fifth in range(6)},
    )


def border(min_dice: float, min_ratio: float) -> list[tuple[float, float]]:
    """Dice × aligned / unaligned ≥ r holds where the aligned share is at least r / (Dice + r)."""
    dices = [1 - (1 - min_dice) * step / 20 for step in range(21)]
    curve = [(_x(min_ratio and min_ratio / (dice + min_ratio)), _y(dice)) for dice in dices]
    return [*curve, (_x(1), _y(min_dice)), (_x(1), _y(1))]


def translation_matrix(run: Run) -> Matrix:
    """The commonest English connectives, grouped by sense, against their commonest counterparts."""
    counts = run.rows(
        """
        WITH counted AS NOT MATERIALIZED (
            FROM correspondences WHERE source_is_connective AND status <> 'suspect pair'
        ), commonest AS (
            SELECT source_connective, count(*) AS total FROM counted
            GROUP BY ALL ORDER BY total DESC, source_connective LIMIT $limit
        ), senses AS (
            SELECT source_connective, sense, count(*) AS times FROM counted
            GROUP BY source_connective, sense
            QUALIFY row_number() OVER (PARTITION BY source_connective ORDER BY times DESC, sense)
                = 1
        )
        SELECT source_connective AS english, target_connective AS other, count(*) AS times,
            total, senses.sense
        FROM counted JOIN commonest USING (source_connective) JOIN senses USING (source_connective)
        WHERE other IS NOT NULL GROUP BY ALL
        ORDER BY senses.sense, total DESC, english, count(*) DESC, other
        """,
        limit=_MATRIX_ROWS,
    )
    rows = list(dict.fromkeys(cell["english"] for cell in counts))
    strongest: dict[str, Row] = {}
    for cell in counts:
        cell["share"] = cell["times"] / cell["total"]
    for cell in sorted(counts, key=lambda cell: -cell["share"]):
        if len(strongest) < _MATRIX_COLUMNS:
            strongest.setdefault(cell["other"], cell)
    # Each column stands by the row that it means most to, which brings out the diagonal.
    columns = sorted(strongest, key=lambda other: rows.index(strongest[other]["english"]))
    return Matrix(rows, columns, [cell for cell in counts if cell["other"] in strongest])


def alone(run: Run, side: Side) -> list[Row]:
    """How often each of a side's commonest connectives has no counterpart, the loneliest first."""
    rows = run.rows(
        f"""
        SELECT {side}_connective AS connective, count(*) AS total,
            count(*) FILTER (status = 'no counterpart') AS times
        FROM correspondences WHERE {side}_is_connective AND status <> 'suspect pair'
        GROUP BY ALL ORDER BY total DESC, connective LIMIT $limit
        """,
        limit=_ALONE_ROWS,
    )
    for row in rows:
        row["share"] = 100 * row["times"] / row["total"]
        row["low"], row["high"] = wilson(row["times"], row["total"])
    return sorted(rows, key=lambda row: -row["share"])


def _x(share: float) -> float:
    """A square root leaves room for the threshold, which lies near 5%."""
    return round(WIDTH * sqrt(share), 1)


def _y(dice: float) -> float:
    return round(HEIGHT * (1 - dice), 1)


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
