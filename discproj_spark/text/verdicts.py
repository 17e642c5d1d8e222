"""A tagger's verdicts on the candidates of a batch, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan

import numpy as np

from discproj_spark.text.batch import Batch
from discproj_spark.text.connective import Connective
from discproj_spark.text.ragged import Bools, Floats, Ints, Ragged, Strings, split


@dataclass(frozen=True)
class Verdicts:
    """The fields of `Connective`, one value a candidate, in order of their first token."""

    tokens: Ragged
    forms: Strings
    probabilities: Floats
    accepted: Bools
    senses: Strings
    sense_probabilities: Floats
    """NaN where there is no sense."""
    categories: Strings

    @classmethod
    def of(cls, batch: Batch, found: Sequence[Sequence[Connective]]) -> "Verdicts":
        """The verdicts in a list of connectives for each text."""
        flat = [each for connectives in found for each in connectives]
        starts = np.repeat(batch.words.offsets[:-1], list(map(len, found)))
        return cls(
            Ragged.of(each.tokens for each in flat).plus(starts),
            np.array([each.form for each in flat], object),
            np.array([each.probability for each in flat], float),
            np.array([each.is_connective for each in flat], bool),
            np.array([each.sense for each in flat], object),
            np.array([each.sense_probability for each in flat], float),
            np.array([each.category for each in flat], object),
        )

    def __len__(self) -> int:
        return len(self.tokens)

    def take(self, chosen: Ints | Bools) -> "Verdicts":
        """The verdicts at these indices."""
        return Verdicts(
            self.tokens.take(chosen),
            self.forms[chosen],
            self.probabilities[chosen],
            self.accepted[chosen],
            self.senses[chosen],
            self.sense_probabilities[chosen],
            self.categories[chosen],
        )

    def by_text(self, batch: Batch) -> list[list[Connective]]:
        """The inverse of `of`."""
        flat = map(
            Connective,
            batch.within_text(self.tokens).tuples(),
            self.forms.tolist(),
            self.probabilities.tolist(),
            self.accepted.tolist(),
            self.senses.tolist(),
            [None if isnan(each) else each for each in self.sense_probabilities.tolist()],
            self.categories.tolist(),
        )
        return split(list(flat), np.searchsorted(self.tokens.firsts, batch.words.offsets))
