"""Shares with their intervals, as figures for a paper. They need the extra `plots`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from discproj_spark.analysis.groups import group_name
from discproj_spark.analysis.shifts import Shift
from discproj_spark.analysis.translations import Share
from discproj_spark.correspondence.status import KEPT, UNRESOLVED
from discproj_spark.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ROWS, _SERIES = 20, 6
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#000000")  # Okabe and Ito's.
_MARKERS = "osD^vP"
_COLUMNS = ["panel", "series", "row", "weight", "estimate"]


def plot_shifts(shifts: Sequence[Shift], rows: int = _ROWS) -> "Figure":
    """A panel for dropped and one for added. What unresolved rows leave open is a bar."""
    alone = (s for s in shifts if s.outcome not in (KEPT, UNRESOLVED))
    points = [(s.outcome, s.direction, group_name(s.group), s.total, s) for s in alone]
    return _plot(points, "% of that side's connectives", rows)


def plot_translations(shares: Sequence[Share], connective: str, rows: int = _ROWS) -> "Figure":
    """A row for each translation, and a colour for each group."""
    points = [(connective, group_name(s.group), s.translation, s.times, s) for s in shares]
    return _plot(points, "% of its occurrences", rows)


def save(figure: "Figure", file: Path) -> None:
    """Write the figure in the format that the suffix names, such as PDF, SVG or PNG."""
    try:
        figure.savefig(file, format=file.suffix.lstrip(".") or "none", dpi=300)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot save the plot as {file}: {error}") from None


def _plot(points: list[tuple], unit: str, limit: int) -> "Figure":
    """Each point has the `_COLUMNS`. Only the `limit` rows of most weight are drawn."""
    import pandas as pd

    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise InputError("A plot needs matplotlib: pip install 'discproj-spark[plots]'.") from None
    if not points:
        raise InputError("There is nothing to plot: no connective was counted.")
    frame = pd.DataFrame(points, columns=_COLUMNS)
    rows = list(frame.groupby("row", sort=False)["weight"].sum().nlargest(limit).index)
    series = list(frame.groupby("series", sort=False)["weight"].sum().nlargest(_SERIES).index)
    panels = frame.query("row in @rows and series in @series").groupby("panel", sort=False)
    height = 1.3 + len(rows) * (0.16 + 0.05 * len(series))
    figure = Figure((1.8 + 2.5 * len(panels), height), layout="constrained")
    grid = figure.subplots(1, len(panels), sharex=True, sharey=True, squeeze=False)[0]
    handles = {}
    for (panel, shown), axes in zip(panels, grid, strict=True):
        beside = sorted(set(shown["series"]), key=series.index)
        for _, name, row, _, point in shown.itertuples(index=False):
            colour, marker = _COLOURS[series.index(name)], _MARKERS[series.index(name)]
            y = rows.index(row) + 0.7 * ((beside.index(name) + 0.5) / len(beside) - 0.5)
            axes.hlines(y, point.low, point.high, colour, linewidth=1)
            if isinstance(point, Shift) and point.up_to > point.share:
                axes.hlines(y, point.share, point.up_to, colour, linewidth=5, alpha=0.5)
                marker = ""
            (handles[name],) = axes.plot(point.share, y, marker, c=colour, ms=4)
        axes.set_title(panel, size=10, parse_math=False)
        axes.set_xlabel(unit, size=9)
        axes.tick_params(labelsize=9, left=False)
        axes.grid(axis="x", color="0.92")
        axes.spines[["top", "right"]].set_visible(False)
    grid[0].set_yticks(range(len(rows)), rows, parse_math=False)
    grid[0].set(xlim=(0, None), ylim=(len(rows) - 0.5, -0.5))
    if list(handles) not in (["all"], ["unknown"]):
        names = [name.replace("$", r"\$") for name in handles]
        figure.legend(handles.values(), names, loc="outside lower center", ncols=3, frameon=False)
    return figure
