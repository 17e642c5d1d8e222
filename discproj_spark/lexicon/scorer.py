"""How likely each candidate is to be a whole connective.

Gradient-boosted trees score its counts, and a logistic regression joins that score with what the
transformer makes of its examples. `recipes/lexicon_scorer.py` fits both.
"""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from discproj_spark.errors import InputError
from discproj_spark.lexicon.features import Ratios
from discproj_spark.resources import resource
from discproj_spark.text.ragged import Floats, Ints

SHIPPED = resource("lexicon_scorer.json")

Tree: TypeAlias = "float | tuple[str, float, Tree, Tree]"
"""Log odds, or a feature and a threshold with the trees for values up to it and above it."""


class Reading(NamedTuple):
    """What the transformer says of a form in its examples."""

    whole: float
    """The mean probability that exactly these words are a connective."""
    begins_before: float
    ends_after: float
    """The mean probabilities that a connective runs on past either end."""
    senses: Mapping[str, float]
    """Each sense's probability, summed."""

    def inputs(self, score: float) -> Floats:
        """Those of the regression: the log odds of the trees' score and of the three above."""
        shares = np.clip([score, self.whole, self.begins_before, self.ends_after], 0.003, 0.997)
        return np.log(shares / (1 - shares))


class Scorer(NamedTuple):
    """The trees, and the regression's weights and bias."""

    trees: Sequence[Tree]
    weights: Sequence[float]
    bias: float

    def confidences(
        self, scores: Mapping[str, float], readings: Mapping[str, Reading]
    ) -> dict[str, float]:
        """By form, to three places. Where there is no reading, the trees' score stands."""
        found = dict(scores)
        for form, reading in readings.items():
            log_odds = reading.inputs(scores[form]) @ self.weights + self.bias
            found[form] = 1 / (1 + math.exp(-log_odds))
        return {form: round(confidence, 3) for form, confidence in found.items()}


def read_scorer(path: str | None = None) -> Scorer:
    """The one in a file. The shipped one is fitted to all the development languages."""
    try:
        return Scorer(**json.loads(Path(path or SHIPPED).read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"induction.scorer: {path} holds no scorer ({error}).") from None


def probabilities(trees: Sequence[Tree], rows: Sequence[Ratios]) -> Floats:
    """One for each row, from the sum of the trees' log odds. A feature that a row lacks is 0."""
    odds = np.zeros(len(rows))

    @cache
    def column(feature: str) -> Floats:
        return np.fromiter((row.get(feature, 0) for row in rows), float)

    def descend(tree: Tree, chosen: Ints) -> None:
        if isinstance(tree, float | int):
            odds[chosen] += tree
        elif len(chosen):
            feature, threshold, lower, higher = tree
            is_higher = column(feature)[chosen] > threshold
            descend(lower, chosen[~is_higher])
            descend(higher, chosen[is_higher])

    for tree in trees:
        descend(tree, np.arange(len(rows)))
    return 1 / (1 + np.exp(-odds))
