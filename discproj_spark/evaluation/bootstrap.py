"""Percentages with 95% intervals, by a seeded bootstrap."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

RESAMPLES = 2000
FEWEST_DOCUMENTS = 20
"""With fewer documents than this, single connectives are resampled in their place."""


class Estimate(NamedTuple):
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


def percentage(counts: Sequence[Count], seed: int = 0) -> Estimate:
    """The ratio of the sums, or 0 where nothing was counted.

    Whole documents are resampled, since an author's habits make their errors depend on each other.
    """
    table = np.array(sorted(counts), dtype=float).reshape(-1, 3)
    units = table[:, 1:]
    if not units[:, 1].any():
        return Estimate(0.0, 0.0, 0.0)
    firsts = np.unique(table[:, 0], return_index=True)[1]
    if len(firsts) >= FEWEST_DOCUMENTS:
        units = np.add.reduceat(units, firsts)
    random = np.random.default_rng(seed)
    draws = (random.integers(len(units), size=len(units)) for _ in range(RESAMPLES))
    sums = np.array([units[drawn].sum(axis=0) for drawn in draws])
    sums = sums[sums[:, 1] > 0]
    low, high = np.percentile(100 * sums[:, 0] / sums[:, 1], [2.5, 97.5]).tolist()
    numerator, denominator = units.sum(axis=0).tolist()
    return Estimate(100 * numerator / denominator, low, high)
