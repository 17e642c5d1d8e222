"""A choice of features together with the weights learnt for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from discproj_spark.models.linear.candidate import Candidate
from discproj_spark.models.linear.features import Features
from discproj_spark.models.linear.weights import YES, Linear
from discproj_spark.text.ragged import Floats


@dataclass
class Classifier:
    """Tells discourse use from other uses (labels `YES` and `NO`), or one sense from another."""

    features: Features
    linear: Linear

    def probabilities(self, candidates: Sequence[Candidate]) -> list[float]:
        """How likely each candidate is to be a connective."""
        return self.linear.probability_of(YES, map(self.features, candidates))

    def distributions(self, candidates: Sequence[Candidate]) -> Floats:
        """The probabilities: candidates × labels."""
        return self.linear.probabilities(map(self.features, candidates))

    @classmethod
    def from_bytes(cls, content: bytes, groups: dict[str, Any]) -> "Classifier":
        """From stored weights, and the names of the feature groups that they belong to."""
        features = Features(tuple(groups["plain"]), tuple(groups["crossed"]))
        return cls(features, Linear.from_bytes(content))
