"""A choice of features together with the weights learnt for them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from discproj_spark.tagging.candidate import Candidate
from discproj_spark.tagging.features import Features
from discproj_spark.tagging.linear import YES, Linear, Target, train_linear
from discproj_spark.text.sense import at_level


@dataclass
class Classifier:
    """Tells discourse use from other uses (labels `YES` and `NO`), or one sense from another."""

    features: Features
    linear: Linear

    @classmethod
    def train(
        cls,
        features: Features,
        candidates: Sequence[Candidate],
        targets: Sequence[Target],
        *,
        c: float = 1.0,
        min_count: int = 2,
        form_scale: float = 1.0,
    ) -> "Classifier":
        """Learn from one target for each candidate.

        A `form_scale` above 1 lets the form itself explain what it can before its context does.
        """
        names: dict[str, str] = {}  # Keeping each string once takes a tenth of the memory.
        examples = [list(map(names.setdefault, row, row)) for row in map(features, candidates)]
        scales = {name: form_scale for name in names if name.startswith("form=")}
        linear = train_linear(examples, targets, c=c, min_count=min_count, scales=scales)
        return cls(features, linear)

    def probabilities(self, candidates: Sequence[Candidate]) -> list[float]:
        """How likely each candidate is to be a connective."""
        return self.linear.probability_of(YES, map(self.features, candidates))

    def senses(self, candidates: Sequence[Candidate]) -> list[str]:
        """For each candidate, the likeliest sense within the likeliest class of level 2."""
        labels = self.linear.labels
        classes = [at_level(label, 2) for label in labels]
        found = []
        for row in self.linear.probabilities(map(self.features, candidates)).tolist():
            totals = dict.fromkeys(classes, 0.0)
            for name, probability in zip(classes, row, strict=True):
                totals[name] += probability
            found.append(max(zip(map(totals.get, classes), row, labels, strict=True))[2])
        return found

    def write(self, path: Path) -> dict[str, Any]:
        """Store the weights, and return the rest as JSON data."""
        self.linear.write(path)
        return asdict(self.features)

    @classmethod
    def read(cls, path: Path, description: dict[str, Any]) -> "Classifier":
        """The classifier that `write` stored and described."""
        features = Features(tuple(description["plain"]), tuple(description["crossed"]))
        return cls(features, Linear.read(path))
