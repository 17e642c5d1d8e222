"""The geometry of the plot of mean Dice against aligned share, which a template draws as SVG."""

from math import log10, sqrt
from typing import Any

from discproj_spark.analysis.run import Row, Run

_WIDTH, _HEIGHT = 960, 440
_POINTS, _LABELS = 5000, 70
_LETTER, _LINE = 6.4, 13


def dice_plot(run: Run, thresholds: dict[str, float]) -> dict[str, Any]:
    """The candidates that are aligned often enough for the paper, the axes and the thresholds."""
    query = f"""
        SELECT candidate, form, total, aligned, mean_dice, rule, count(*) OVER () AS candidates
        FROM candidate_stats WHERE aligned >= $fewest
        ORDER BY rule IS NOT NULL, aligned DESC, form LIMIT {_POINTS}
    """
    points = run.rows(query, fewest=thresholds["min_aligned"])
    _place(points)
    return {
        "points": points[::-1],  # Entries come last, and lie on top.
        "border": _border(thresholds["min_dice"], thresholds["min_ratio"]),
        "across": {share: _x(share) for share in (0, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1)},
        "up": {fifth / 5: _y(fifth / 5) for fifth in range(6)},
        "width": _WIDTH,
        "height": _HEIGHT,
    }


def _place(points: list[Row]) -> None:
    """Give each point its place and size, and the first ones a label where there is room."""
    labels: list[tuple[float, float, float]] = []  # left, right, y
    for point in points:
        x, y = _x(point["aligned"] / point["total"]), _y(point["mean_dice"])
        radius, length = 1.5 + log10(point["aligned"]), _LETTER * len(point["candidate"])
        left = x + radius + 3 if x + radius + length < _WIDTH else x - radius - 3 - length
        point |= {"x": x, "y": y, "radius": radius, "label": None}
        overlaps = (a < left + length and left < b and abs(y - c) < _LINE for a, b, c in labels)
        if len(labels) < _LABELS and not any(overlaps):
            labels.append((left, left + length, y))
            point["label"] = "start" if left > x else "end"


def _border(min_dice: float, min_ratio: float) -> str:
    """Dice × aligned / unaligned ≥ r holds where the aligned share is at least r / (Dice + r)."""
    dices = [1 - (1 - min_dice) * step / 20 for step in range(21)]
    curve = [(min_ratio and min_ratio / (dice + min_ratio), dice) for dice in dices]
    return " ".join(f"{_x(share)},{_y(dice)}" for share, dice in [*curve, (1, min_dice), (1, 1)])


def _x(share: float) -> float:
    """A square root leaves room for the threshold, which lies near 5%."""
    return round(_WIDTH * sqrt(share), 1)


def _y(dice: float) -> float:
    return round(_HEIGHT * (1 - dice), 1)
