"""How often the corrected 95% intervals cover the truth, on made corpora with known errors.

    python benchmarks/correspondence_intervals.py [TRIALS]

Documents differ in length and in how often they drop a connective. The run mislabels each
connective by a known matrix, a sample is checked as `discproj sample` would draw it, and the
estimator of `discproj shifts` is asked for the shares in the population of such documents.
"""

import sys
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from discproj_spark.analysis.estimation import CLUSTERS, Cell, Check, Group
from discproj_spark.analysis.sampling import allocate

TRUTHS = ("kept", "alone", None)
LABELS = {
    "linked": "kept",
    "known counterpart": "kept",
    "other wording": "kept",
    "no counterpart": "alone",
    "unresolved": "unresolved",
}
NO_CONNECTIVE = 0.05
WORDS_A_CONNECTIVE = 40
ERRORS = {  # For each truth, the chance of each status.
    "few errors": [[.8, .05, .04, .03, .08], [.03, .01, .01, .7, .25], [.4, .02, .03, .15, .4]],
    "many errors": [[.55, .1, .1, .1, .15], [.15, .08, .12, .45, .2], [.4, .1, .1, .2, .2]],
}  # fmt: skip


class Scenario(NamedTuple):
    documents: int
    length: int
    """A document's mean number of connectives."""
    alone: tuple[float, float]
    """The mean share with no counterpart, in each of two groups."""
    checked: int
    errors: str
    careless: float = 0
    """The share of documents in which every connective is taken for linked, whatever the truth."""


SCENARIOS = [
    Scenario(200, 40, (0.2, 0.3), 300, "few errors"),
    Scenario(200, 40, (0.2, 0.3), 300, "many errors"),
    Scenario(25, 200, (0.15, 0.15), 300, "few errors"),
    Scenario(1000, 50, (0.08, 0.12), 150, "few errors"),
    Scenario(60, 50, (0.3, 0.5), 1000, "many errors"),
    Scenario(40, 100, (0.2, 0.3), 300, "few errors", careless=0.2),
]


def trial(scenario: Scenario, random: np.random.Generator) -> dict[str, bool]:
    """Whether each interval covers its true value."""
    means = np.array(scenario.alone)[np.arange(scenario.documents) % 2]
    rates = random.beta(8 * means, 8 * (1 - means))
    sizes = random.gamma(3, scenario.length / 3, scenario.documents)
    documents = np.repeat(np.arange(scenario.documents), random.poisson(sizes))
    truths = (random.random(len(documents)) < rates[documents]).astype(int)
    truths[random.random(len(documents)) < NO_CONNECTIVE] = 2
    bounds = np.cumsum(ERRORS[scenario.errors], axis=1)[truths, :-1]
    statuses = (random.random((len(documents), 1)) > bounds).sum(axis=1)
    statuses[(random.random(scenario.documents) < scenario.careless)[documents]] = 0
    words = np.bincount(np.arange(len(sizes)), WORDS_A_CONNECTIVE * sizes, CLUSTERS)

    rows = {status: np.flatnonzero(statuses == n) for n, status in enumerate(LABELS)}
    strata = {("source", status): len(each) for status, each in rows.items()}
    seats = allocate(strata, scenario.checked)
    checks = [
        (documents[row], Check(status, LABELS[status], TRUTHS[truths[row]]))
        for status in rows
        for row in random.choice(rows[status], seats["source", status], replace=False)
    ]

    def group(parts: int, part: int) -> Group:
        cells = []
        for status, found in rows.items():
            own = documents[found][documents[found] % parts == part]
            if len(own):
                cells.append(Cell(status, LABELS[status], own, np.ones(len(own))))
        read = defaultdict(list)
        for document, check in checks:
            if document % parts == part:
                read[check].append(document)
        return Group(cells, read, Counter(check for _, check in checks))

    whole = group(1, 0)
    first, second, tenth = (group(*part).share("alone") for part in ((2, 0), (2, 1), (10, 0)))
    share, rate, mean = whole.share("alone"), whole.share("alone", words=words), means.mean()
    _, low, high = second.minus(first)
    return {
        "share": share.low <= mean <= share.high,
        "per word": rate.low <= mean * (1 - NO_CONNECTIVE) / WORDS_A_CONNECTIVE <= rate.high,
        "in a half": first.low <= scenario.alone[0] <= first.high,
        "in a tenth": tenth.low <= scenario.alone[0] <= tenth.high,
        "difference": low <= scenario.alone[1] - scenario.alone[0] <= high,
    }


def coverage(scenario: Scenario, trials: int) -> dict[str, float]:
    """The percentage of seeded trials in which each interval covers the truth."""
    found = [trial(scenario, np.random.default_rng(seed)) for seed in range(trials)]
    return {name: 100 * sum(each[name] for each in found) / trials for name in found[0]}


if __name__ == "__main__":
    for scenario in SCENARIOS:
        covered = coverage(scenario, int(sys.argv[1]) if sys.argv[1:] else 1000)
        print(scenario, *(f"{name} {share:.1f}%" for name, share in covered.items()), sep="; ")
