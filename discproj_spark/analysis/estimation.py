"""Shares with 95% intervals that respect documents, corrected by the verdicts on a sample.

The estimate is the stratified difference estimator (Särndal, Swensson and Wretman 1992; known also
as stratified prediction-powered inference): the run's own count, plus for each status the number
of its rows times the mean error among those of them that were checked.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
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
    if_all: "Estimate | None" = None
    """The ratio if all unresolved occurrences counted too, where `high` covers that."""

    @property
    def value(self) -> float:
        """The ratio, from 0 to 1."""
        return self.count / self.total if self.total else 0.0

    @property
    def most(self) -> "Estimate":
        """The upper end of the range that the unresolved occurrences leave open."""
        return self.if_all or self

    def minus(self, other: "Estimate") -> tuple[float, float, float]:
        """The difference with Newcombe's interval, for groups that may share documents."""

        def lower_limit(first: Estimate, second: Estimate) -> float:
            a, b = first.value - first.low, second.high - second.value
            covariance = a * b * float(first.influence @ second.influence)
            return first.value - second.value - sqrt(max(0, a * a + b * b - 2 * covariance))

        low, high = lower_limit(self, other.most), -lower_limit(other, self.most)
        return self.value - other.value, low, high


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
        self._weights = {s: self._weighted(s) for s in self._strata if checks is not None}
        self._connectives = sum(self._strata.values()) - self._moved({None})

    @property
    def labels(self) -> list[str]:
        """All that the run or a check gives to one of the occurrences."""
        truths = (check.truth for weights in self._weights.values() for check in weights)
        return list(dict.fromkeys([*self._labelled, *filter(None, truths)]))

    def share(
        self, *labels: str, unresolved: str | None = None, words: ByCluster | None = None
    ) -> Estimate:
        """The share of the group's true connectives with these labels, or their number per word.

        The interval also covers the case that all with the label `unresolved` belong to them.
        """
        least = self._ratio(set(labels), words)
        most = self._ratio({*labels, unresolved}, words) if unresolved else least
        if most.count < least.count + 1e-9:
            return least
        return replace(least, high=max(least.high, most.high), if_all=most)

    def _weighted(self, status: str) -> dict[Check, float]:
        """The checks of a status. A group with few of its own leans on those of the others."""
        own = Counter({c: len(found) for c, found in self._checks.items() if c.status == status})
        others = Counter({c: n for c, n in self._all_checks.items() if c.status == status}) - own
        scale = min(1, _BORROWED / max(1, others.total()))
        return {check: own[check] + scale * others[check] for check in own + others}

    def _moved(self, into: Set[str | None]) -> ByCluster:
        """The correction: how many occurrences the labels gain, less those that they lose."""
        moved = np.zeros(CLUSTERS)
        for status, weights in self._weights.items():
            if weights:
                gain = sum(w * ((c.truth in into) - (c.label in into)) for c, w in weights.items())
                moved += self._strata[status] * gain / sum(weights.values())
        return moved

    def _ratio(self, labels: Set[str], words: ByCluster | None) -> Estimate:
        """The errors of drawing documents and of drawing rows to check add up in quadrature."""
        counts = self._moved(labels) + sum(self._labelled.get(label, 0) for label in labels)
        totals = self._connectives if words is None else words
        total = float(totals.sum())
        if total < 1e-9:
            return Estimate(0, 0, 0, 1, np.zeros(CLUSTERS))
        count = min(max(float(counts.sum()), 0), total)
        ratio = count / total
        below, above, residuals, squares = self._checking(labels, ratio if words is None else 0)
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
