"""Logistic regression over string features. scikit-learn trains it; NumPy alone applies it."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

YES, NO = "yes", "no"

Target = Mapping[str, float]
"""The weight of each label for one example: `{YES: 0.4, NO: 0.1}` is a soft label of weight 0.5."""


@dataclass(eq=False)
class Linear:
    """`weights` has a column for each label, and a row for each feature after the bias in row 0."""

    labels: list[str]
    rows: dict[str, int]
    weights: NDArray[np.float16]

    def scores(self, examples: Iterable[Sequence[str]]) -> NDArray[np.float64]:
        """Each example's summed weights for each label. Unknown features count for nothing."""
        rows: list[int] = []
        starts = []
        for features in examples:
            starts.append(len(rows))
            rows.append(0)
            rows.extend(filter(None, map(self.rows.get, features)))
        if not starts:
            return np.empty((0, len(self.labels)))
        return np.add.reduceat(self.weights[rows].astype(np.float64), starts)

    def probabilities(self, examples: Iterable[Sequence[str]]) -> NDArray[np.float64]:
        """Each example's probability of each label."""
        scores = self.scores(examples)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def probability_of(self, label: str, examples: Iterable[Sequence[str]]) -> list[float]:
        """Each example's probability of one label: 0 if training never saw it."""
        wanted = [known == label for known in self.labels]
        return self.probabilities(examples)[:, wanted].sum(axis=1).tolist()

    def write(self, path: Path) -> None:
        """Store the model as a NumPy archive, without pickle."""
        names = json.dumps([self.labels, list(self.rows)], ensure_ascii=False).encode()
        np.savez_compressed(path, names=np.frombuffer(names, np.uint8), weights=self.weights)

    @classmethod
    def read(cls, path: Path) -> "Linear":
        """The model that `write` stored."""
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            labels, features = json.loads(archive["names"].tobytes())
            weights = archive["weights"]
        if weights.shape != (len(features) + 1, len(labels)):
            raise ValueError(f"the weights in {path.name} do not fit its features")
        return cls(labels, _numbered(features), weights)


def train_linear(
    examples: Sequence[Sequence[str]],
    targets: Sequence[Target],
    *,
    c: float = 1.0,
    min_count: int = 2,
    scales: Mapping[str, float] | None = None,
) -> Linear:
    """Fit with an L2 penalty of 1 / `c`, on the features that occur `min_count` times or more.

    A feature's entry in `scales` divides its penalty by the square of that number.
    """
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression

    cases = [
        (example, label, weight)
        for example, target in enumerate(targets)
        for label, weight in sorted(target.items())
        if weight > 0
    ]
    if not cases:
        raise ValueError("there is no example to learn from")
    chosen, answers, case_weights = map(list, zip(*cases, strict=True))
    labels = sorted(set(answers))
    counts = Counter(chain.from_iterable(examples))
    rows = _numbered(sorted(feature for feature, count in counts.items() if count >= min_count))
    if len(labels) == 1:
        return Linear(labels, {}, np.zeros((1, 1), np.float16))

    columns = np.fromiter(map(rows.get, chain.from_iterable(examples), repeat(0)), np.int32)
    values = np.array([0.0, *map((scales or {}).get, rows, repeat(1.0))])
    bounds = np.cumsum([0, *map(len, examples)])
    matrix = csr_matrix((values[columns], columns, bounds), (len(examples), len(rows) + 1))
    learner = LogisticRegression(C=c, solver="newton-cg", tol=1e-5 if len(labels) == 2 else 1e-4)
    learner.fit(matrix[chosen], answers, sample_weight=case_weights)

    weights = np.zeros((len(rows) + 1, len(labels)), np.float16)
    fitted = slice(-len(learner.coef_), None)  # Of two labels, the first keeps weights of 0.
    weights[:, fitted] = (learner.coef_ * values).T
    weights[0, fitted] = learner.intercept_
    return Linear(labels, rows, weights)


def _numbered(features: Iterable[str]) -> dict[str, int]:
    return {feature: row for row, feature in enumerate(features, 1)}
