"""Shares with 95% intervals that respect documents, corrected by the verdicts on a sample.

The estimate is the stratified difference estimator (Särndal, Swensson and Wretman 1992; known also
as stratified prediction-powered inference): the run's own count, plus for each status the number
of its rows times the mean error among those of them that were checked.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from math import hypot, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

CLUSTERS = 2048
"""Documents are hashed into at most so many clusters. Merging them at random biases no variance."""
Z = 1.959963984540054
_UNSEEN_ERRORS = 0.5
"""Added to each status's squared errors, so that a sample without an error leaves some doubt."""
_BORROWED = 2.0
"""The verdicts of all other groups together weigh as much as this many of a group's own."""

ByCluster = NDArray[np.floating]


class Cell(NamedTuple):
    """How many occurrences with one status and one label each cluster of documents has."""

    status: str
    label: str
    clusters: Sequence[int]
    counts: Sequence[int]


class Check(NamedTuple):
    """An occurrence that someone read: the run's label and the true one."""

    status: str
    label: str
    truth: str | None
    """None if it is no connective."""


@dataclass(frozen=True)
class Estimate:
    """A ratio `count / total` with its 95% interval."""

    count: float
    total: float
    low: float
    high: float
    influence: ByCluster
    """Each cluster's term in the linearised ratio, over the ratio's standard error."""

    @property
    def value(self) -> float:
        """The ratio, from 0 to 1."""
        return self.count / self.total if self.total else 0.0

    def minus(self, other: "Estimate") -> tuple[float, float, float]:
        """The difference with Newcombe's interval, for groups that may share documents."""
        correlation = float(self.influence @ other.influence)

        def margin(a: float, b: float) -> float:
            return sqrt(max(0, a * a + b * b - 2 * correlation * a * b))

        difference = self.value - other.value
        below = margin(self.value - self.low, other.high - other.value)
        above = margin(self.high - self.value, other.value - other.low)
        return difference, difference - below, difference + above


class Group:
    """The occurrences of a group, and what the checks say of their labels.

    `checks` are the group's own, each with the clusters in which it was found, once for each time.
    `all_checks` counts those of every comparable group, its own too.
    """

    def __init__(
        self,
        cells: Iterable[Cell],
        checks: Mapping[Check, Sequence[int]] | None = None,
        all_checks: Counter[Check] | None = None,
    ) -> None:
        self._labelled: dict[str, ByCluster] = defaultdict(lambda: np.zeros(CLUSTERS))
        self._strata: dict[str, ByCluster] = defaultdict(lambda: np.zeros(CLUSTERS))
        self._sizes: Counter[tuple[str, str]] = Counter()
        for cell in cells:
            counts = np.bincount(cell.clusters, cell.counts, CLUSTERS)
            self._labelled[cell.label] += counts
            self._strata[cell.status] += counts
            self._sizes[cell.status, cell.label] += sum(cell.counts)
        self._checks, self._all_checks = checks or {}, all_checks or Counter()
        own = Counter({check: len(clusters) for check, clusters in self._checks.items()})
        others = self._all_checks - own
        checked = self._strata if checks is not None else ()
        self._weights = {status: _weights(status, own, others) for status in checked}
        self._connectives = sum(self._strata.values()) - self._moved({None})

    @property
    def labels(self) -> list[str]:
        """All that the run or a check gives to one of the occurrences."""
        truths = (check.truth for weights in self._weights.values() for check in weights)
        return list(dict.fromkeys([*self._labelled, *filter(None, truths)]))

    def share(self, *labels: str) -> Estimate:
        """The share of the group's true connectives that have one of these labels."""
        return self._ratio(set(labels), self._connectives, is_share=True)

    def rate(self, words: ByCluster, *labels: str) -> Estimate:
        """How many of them there are for each word."""
        return self._ratio(set(labels), words, is_share=False)

    def _moved(self, into: Set[str | None]) -> ByCluster:
        """The correction: how many occurrences the labels gain, less those that they lose."""
        moved = np.zeros(CLUSTERS)
        for status, weights in self._weights.items():
            if weights:
                gain = sum(w * ((c.truth in into) - (c.label in into)) for c, w in weights.items())
                moved += self._strata[status] * gain / sum(weights.values())
        return moved

    def _ratio(self, labels: Set[str], totals: ByCluster, is_share: bool) -> Estimate:
        """The errors of drawing documents and of drawing rows to check add up in quadrature."""
        counts = self._moved(labels) + sum(self._labelled.get(label, 0) for label in labels)
        total = float(totals.sum())
        if total < 1e-9:
            return Estimate(0, 0, 0, 1, np.zeros(CLUSTERS))
        count = min(max(float(counts.sum()), 0), total)
        ratio = count / total
        below, above, residuals, squares = self._checking(labels, ratio * is_share)
        below, above = below / total**2, above / total**2
        # Errors cluster in documents too. What each check adds alone is in `below` and `above`.
        influence = (counts - counts.sum() / total * totals + residuals) / total
        variance = max(0, float(influence @ influence) - squares / total**2)
        clusters = int(np.count_nonzero(totals))
        low, high = wilson(ratio, _effective_size(ratio, total, variance, clusters))
        error = sqrt(variance + (below + above) / 2)
        low = max(0, ratio - hypot(ratio - low, Z * sqrt(below)))
        high = min(1, ratio + hypot(high - ratio, Z * sqrt(above)))
        return Estimate(count, total, low, high, influence / (error or 1))

    def _checking(self, labels: Set[str], share: float) -> tuple[float, float, ByCluster, float]:
        """The correction's variance for each limit, the residuals by cluster, and their squares.

        Unseen errors lower the count only where the run gives this label, and raise it elsewhere.
        """
        below = above = own_squares = 0.0
        residuals = np.zeros(CLUSTERS)
        for status, weights in self._weights.items():
            checked, rows = sum(weights.values()), self._strata[status].sum()
            errors = {
                c: (c.truth in labels) - (c.label in labels) + share * (not c.truth)
                for c in weights
            }
            mean = sum(weights[c] * error / checked for c, error in errors.items())
            squares = sum(weights[c] * (error - mean) ** 2 for c, error in errors.items())
            # The constant makes this 1/4, a share's greatest variance, if nothing was checked.
            scale = rows**2 / (checked * (checked - 1) + 4 * _UNSEEN_ERRORS)
            labelled = sum(self._sizes[status, label] for label in labels) / rows
            bound = rows * self._error_bound(status, labels) / Z
            unseen = min(scale * _UNSEEN_ERRORS, bound**2)
            below += scale * squares + unseen * labelled
            above += scale * squares + unseen * (1 - labelled)
            for check in filter(self._checks.__contains__, weights):
                residual = rows / checked * (errors[check] - mean)
                np.add.at(residuals, self._checks[check], residual)
                own_squares += len(self._checks[check]) * residual**2
        return below, above, residuals, own_squares

    def _error_bound(self, status: str, labels: Set[str]) -> float:
        """The 95% limit of a status's error rate over all groups. Unseen errors stay below it."""
        checks = {check: n for check, n in self._all_checks.items() if check.status == status}
        wrong = sum(n for c, n in checks.items() if (c.truth in labels) != (c.label in labels))
        return wilson(wrong / total, total)[1] if (total := sum(checks.values())) else 1


def _weights(status: str, own: Counter[Check], others: Counter[Check]) -> dict[Check, float]:
    """The checks of a status. A group with few of its own leans on those of the others."""
    borrowed = {check: times for check, times in others.items() if check.status == status}
    scale = min(1, _BORROWED / max(1, sum(borrowed.values())))
    checks = dict.fromkeys([*(check for check in own if check.status == status), *borrowed])
    return {check: own[check] + scale * others[check] for check in checks}


def _effective_size(ratio: float, total: float, variance: float, clusters: int) -> float:
    """Korn and Graubard (1998): so many independent occurrences would be as informative."""
    from scipy.special import stdtrit  # Student's t. scipy.stats takes ten times as long to import.

    if clusters < 2:
        return total
    size = total
    if variance > 1e-20 and 0 < ratio < 1:
        size = min(total, ratio * (1 - ratio) / variance * (clusters - 1) / clusters)
    rows_t, clusters_t = stdtrit([max(round(total), clusters) - 1, clusters - 1], 0.975)
    return size * float(rows_t / clusters_t) ** 2


def wilson(share: float, size: float) -> tuple[float, float]:
    """Wilson's 95% interval. SciPy's takes only whole counts, and an effective size is none."""
    middle = share * size + Z**2 / 2
    margin = Z * sqrt(share * (1 - share) * size + Z**2 / 4)
    return max(0, (middle - margin) / (size + Z**2)), min(1, (middle + margin) / (size + Z**2))
