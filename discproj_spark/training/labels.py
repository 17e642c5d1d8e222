"""What the systems learn from: projected labels, and the targets that a learner fits."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from discproj_spark.text.batch import Batch
from discproj_spark.text.ragged import Bools, Floats, Ints, Phrases, Ragged, Strings
from discproj_spark.training.lists import Lists


@dataclass(frozen=True)
class Labels(Phrases):
    """Target phrases, and the weights with which each counts as a connective and as none."""

    forms: Strings
    positive: Floats
    negative: Floats
    senses: Strings

    @classmethod
    def certain(cls, tokens: Ragged, forms: Strings, positive: Bools | bool = True) -> Labels:
        """Labels of weight 1, without senses."""
        yes = np.broadcast_to(positive, len(tokens)).astype(float)
        return cls(tokens, forms, yes, 1 - yes, np.full(len(tokens), None))


@dataclass(frozen=True)
class TrainingSet:
    """All that one system learns from."""

    sample: Batch
    """Target sentences in the order of the shuffled corpus. Parsed, if the system needs that."""
    labels: Labels
    """In order of their first token."""
    lists: Lists
    lang: str
    parser: str | None
    seed: int = 0


class Targets(NamedTuple):
    """A row for each candidate. `positive=0.4, negative=0.1` is a label of 0.8 that weighs 0.5."""

    positive: Floats
    negative: Floats
    senses: Floats
    """Candidates × `sense_labels`. A row of zeros teaches no sense."""
    sense_labels: Sequence[str]

    @classmethod
    def of(
        cls,
        positive: Floats,
        negative: Floats,
        senses: Sequence[Mapping[str, float]],
        more: Iterable[str] = (),
    ) -> Targets:
        """From each candidate's weights of senses by name. `more` senses get columns too."""
        labels = sorted({name for each in senses for name in each}.union(more))
        table = np.zeros((len(senses), len(labels)), np.float32)
        for row, each in enumerate(senses):
            for name, weight in each.items():
                table[row, labels.index(name)] = weight
        return cls(np.asarray(positive, float), np.asarray(negative, float), table, labels)

    def take(self, rows: Ints | Bools) -> Targets:
        """The targets at these indices."""
        return Targets(
            self.positive[rows], self.negative[rows], self.senses[rows], self.sense_labels
        )
