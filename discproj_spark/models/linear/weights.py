"""Logistic regression over string features."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from io import BytesIO

import numpy as np
from numpy.typing import NDArray

YES, NO = "yes", "no"


@dataclass(eq=False)
class Linear:
    """`weights` has a column for each label, and a row for each feature after the bias in row 0."""

    labels: list[str]
    rows: dict[str, int]
    weights: NDArray[np.float16]

    def scores(self, examples: Iterable[Sequence[str]]) -> NDArray[np.float64]:
        """The logits: examples × labels. Unknown features count for nothing."""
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
        """The softmax of the logits: examples × labels."""
        scores = self.scores(examples)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def probability_of(self, label: str, examples: Iterable[Sequence[str]]) -> list[float]:
        """Each example's probability of one label: 0 if training never saw it."""
        wanted = [known == label for known in self.labels]
        return self.probabilities(examples)[:, wanted].sum(axis=1).tolist()

    def to_bytes(self) -> bytes:
        """The model as a NumPy archive, without pickle."""
        names = json.dumps([self.labels, list(self.rows)], ensure_ascii=False).encode()
        archive = BytesIO()
        np.savez_compressed(archive, names=np.frombuffer(names, np.uint8), weights=self.weights)
        return archive.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Linear":
        """The model that `to_bytes` gave."""
        archive = np.load(BytesIO(content), allow_pickle=False)
        labels, features = json.loads(archive["names"].tobytes())
        if (weights := archive["weights"]).shape != (len(features) + 1, len(labels)):
            raise ValueError("its weights do not fit its features")
        return cls(labels, numbered(features), weights)


def numbered(features: Iterable[str]) -> dict[str, int]:
    """Each feature's row of weights."""
    return {feature: row for row, feature in enumerate(features, 1)}
