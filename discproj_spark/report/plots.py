"""The geometry of the plot of the paper's statistics, which a template draws as SVG."""

from math import log10, sqrt
from typing import NamedTuple

from discproj_spark.analysis.run import Row, Run

WIDTH, HEIGHT = 960, 440
"""The size of the Dice plot's inner area."""

_POINTS = 5000
_LABELS = 70
_LETTER, _LINE = 6.4, 13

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


def dice_plot(run: Run, thresholds: dict[str, float]) -> DicePlot:
    """The candidates that are aligned often enough for the paper, entries first."""
    points = run.rows(
        """
        SELECT candidate, form, total, aligned, mean_dice, rule, count(*) OVER () AS candidates
        FROM candidate_stats WHERE aligned >= $fewest
        ORDER BY rule IS NOT NULL, aligned DESC, form LIMIT $limit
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


def _x(share: float) -> float:
    """A square root leaves room for the threshold, which lies near 5%."""
    return round(WIDTH * sqrt(share), 1)


def _y(dice: float) -> float:
    return round(HEIGHT * (1 - dice), 1)


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
