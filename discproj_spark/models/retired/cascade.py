"""The kind `cascade`: a network, and a parse-based classifier where it is unsure."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NoReturn, Self

import numpy as np
from scipy.special import expit, logit

from discproj_spark.models.form_tagger import Candidates, Scores
from discproj_spark.models.linear.classifier import Classifier
from discproj_spark.models.network.tagger import NetworkTagger
from discproj_spark.models.protocol import Files
from discproj_spark.models.tagger import one_by_one

_SHARE = 0.6
"""The classifier's weight in the mean of the two log odds."""


@dataclass
class CascadeTagger(NetworkTagger):
    """Asks the classifier where the network's log odds are within `sure` of 0."""

    kind: ClassVar[str] = "cascade"

    classifier: Classifier
    biases: dict[str, float]
    """The base rates of the forms that the classifier learnt. Its log odds include them."""
    sure: float

    def score(self, candidates: Candidates) -> Scores:
        """The network's scores, with those of use averaged where it is unsure."""
        self.check_parsed(candidates.batch)
        use, senses = super().score(candidates)
        biases = np.array([self.biases.get(form, np.inf) for form in candidates.forms])
        asked = np.abs(logit(use) + biases) < self.sure
        theirs = self.classifier.probabilities(one_by_one(candidates.take(asked)))
        log_odds = logit(np.clip(theirs, 1e-4, 1 - 1e-4)) - biases[asked]
        use[asked] = expit((1 - _SHARE) * logit(use[asked]) + _SHARE * log_odds)
        return Scores(use, senses)

    def to_files(self) -> NoReturn:
        """It is only read."""
        raise TypeError("A cascade is no longer stored.")

    @classmethod
    def from_files(cls, description: Mapping[str, Any], files: Files) -> Self:
        """The tagger that 0.2.0 stored."""
        return cls(
            network=NetworkTagger.from_files(description, files).network,
            classifier=Classifier.from_bytes(files["use.npz"], description["use"]),
            biases=dict(description["biases"]),
            sure=float(description.get("sure", 1.0)),
            **cls.shared_fields(description),
        )
