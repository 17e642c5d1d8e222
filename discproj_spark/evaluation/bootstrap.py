"""Percentages with 95% intervals, and paired tests of their differences, by a seeded bootstrap."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from discproj_spark.text.ragged import Floats

RESAMPLES = 2000
FEWEST_DOCUMENTS = 20
"""With fewer documents than this, single connectives are resampled in their place."""


class Percentage(NamedTuple):
    """A percentage and its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.low:.1f}–{self.high:.1f})"


class Count(NamedTuple):
    """What one connective adds to a ratio."""

    document: int
    numerator: float
    denominator: float


class Difference(NamedTuple):
    """By how many points one percentage exceeds another, its 95% interval, and a two-sided p."""

    value: float
    low: float
    high: float
    p: float

    def __str__(self) -> str:
        return f"{self.value:+.1f} ({self.low:+.1f} to {self.high:+.1f}, p = {self.p:.3f})"


def percentage(counts: Sequence[Count], seed: int = 0) -> Percentage:
    """The ratio of the sums, or 0 where nothing was counted."""
    table = np.array(sorted(counts), dtype=float).reshape(-1, 3)
    if not table[:, 2].any():
        return Percentage(0.0, 0.0, 0.0)
    sums = _resampled_sums(table, seed)
    sums = sums[sums[:, 1] > 0]
    low, high = np.percentile(100 * sums[:, 0] / sums[:, 1], [2.5, 97.5]).tolist()
    numerator, denominator = table[:, 1:].sum(axis=0).tolist()
    return Percentage(100 * numerator / denominator, low, high)


def paired_difference(first: Sequence[Count], second: Sequence[Count], seed: int = 0) -> Difference:
    """The paired bootstrap test of two ratios, whose counts stand for the same places in order.

    Both are worked out on each resample. `p` is twice the share of resamples on the rarer side
    of zero, so it is under 0.05 when the interval leaves zero out.
    """
    table = np.array(sorted((*a, *b[1:]) for a, b in zip(first, second, strict=True)), float)
    if not len(table):
        return Difference(0.0, 0.0, 0.0, 1.0)
    sums = np.vstack([table[:, 1:].sum(axis=0), _resampled_sums(table, seed)])
    ratios = 100 * sums[:, ::2] / np.where(sums[:, 1::2] > 0, sums[:, 1::2], 1)
    value, *resampled = (ratios[:, 0] - ratios[:, 1]).tolist()
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
    rarer = min(sum(each <= 0 for each in resampled), sum(each >= 0 for each in resampled))
    return Difference(value, low, high, min(1.0, 2 * (rarer + 1) / (RESAMPLES + 1)))


def _resampled_sums(table: Floats, seed: int) -> Floats:
    """The column sums of each resample of a table that is sorted by its first column, the document.

    Whole documents are resampled, since an author's habits make their errors depend on each other.
    """
    units, firsts = table[:, 1:], np.unique(table[:, 0], return_index=True)[1]
    if len(firsts) >= FEWEST_DOCUMENTS:
        units = np.add.reduceat(units, firsts)
    random = np.random.default_rng(seed)
    draws = (random.integers(len(units), size=len(units)) for _ in range(RESAMPLES))
    return np.array([np.bincount(drawn, minlength=len(units)) @ units for drawn in draws])
