"""Logistic regression over a choice of features."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import numpy as np

from discproj_spark.models.linear.candidate import Candidate
from discproj_spark.models.linear.features import Features
from discproj_spark.text.ragged import Floats

USES = ("no", "yes")
"""The labels of a classifier that tells discourse use from other uses."""


@dataclass(eq=False)
class Classifier:
    """Tells one of `USES` from the other, or one sense from another."""

    features: Features
    labels: list[str]
    rows: dict[str, int]
    """Each known feature's row of weights. Row 0 is the bias."""
    weights: Floats
    """Rows × labels, in 16 bits."""

    def distributions(self, candidates: Sequence[Candidate]) -> Floats:
        """The probabilities: candidates × labels. Unknown features count for nothing."""
        if not candidates:
            return np.empty((0, len(self.labels)))
        rows: list[int] = []
        starts = []
        for candidate in candidates:
            starts.append(len(rows))
            rows += [0, *filter(None, map(self.rows.get, self.features(candidate)))]
        logits = np.add.reduceat(self.weights[rows].astype(np.float64), starts)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def probabilities(self, candidates: Sequence[Candidate]) -> Floats:
        """How likely each candidate is to be a connective: 0 if training saw none."""
        return self.distributions(candidates) @ np.equal(self.labels, USES[1])

    def to_bytes(self) -> bytes:
        """A NumPy archive, without pickle."""
        names = json.dumps([self.labels, list(self.rows)], ensure_ascii=False).encode()
        archive = BytesIO()
        np.savez_compressed(archive, names=np.frombuffer(names, np.uint8), weights=self.weights)
        return archive.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes, groups: dict[str, Any]) -> "Classifier":
        """From that archive, and the names of the feature groups that it belongs to."""
        archive = np.load(BytesIO(content), allow_pickle=False)
        labels, names = json.loads(archive["names"].tobytes())
        if (weights := archive["weights"]).shape != (len(names) + 1, len(labels)):
            raise ValueError("its weights do not fit its features")
        features = Features(tuple(groups["plain"]), tuple(groups["crossed"]))
        return cls(features, labels, {name: row for row, name in enumerate(names, 1)}, weights)
