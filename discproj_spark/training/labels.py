"""What a system learns from: projected labels, and lists."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from discproj_spark.text.batch import Batch
from discproj_spark.text.ragged import Bools, Floats, Ints, Ragged, Strings
from discproj_spark.training.lists import Lists

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def incidence(phrases: Ragged, batch: Batch) -> csr_array:
    """Phrases by the batch's tokens: 1 where the phrase holds the token."""
    from scipy.sparse import csr_array  # Every command reads the table of systems.

    ones = np.ones(len(phrases.values))
    return csr_array((ones, phrases.values, phrases.offsets), (len(phrases), len(batch.starts)))


def row_maxima(rows: Ints, *keys: Floats | Ints | Bools) -> Ints:
    """For each row of a sparse matrix, the index of its greatest entry. The first key decides."""
    order = np.lexsort((*reversed(keys), rows))
    return order[np.diff(rows[order], append=-1) != 0]


@dataclass(frozen=True)
class Labels:
    """Target phrases, and the weights with which each counts as a connective and as none."""

    tokens: Ragged
    forms: Strings
    positive: Floats
    negative: Floats
    senses: Strings

    @classmethod
    def certain(cls, tokens: Ragged, forms: Strings, positive: Bools | bool = True) -> Labels:
        """Labels of weight 1, without senses."""
        yes = np.broadcast_to(positive, len(tokens)).astype(float)
        return cls(tokens, forms, yes, 1 - yes, np.full(len(tokens), None))

    def __len__(self) -> int:
        return len(self.tokens)

    def take(self, chosen: Ints | Bools) -> Labels:
        """Some of them."""
        tokens, *columns = vars(self).values()
        return Labels(tokens.take(chosen), *(column[chosen] for column in columns))


@dataclass(frozen=True)
class Lesson:
    """All that one system learns from."""

    sample: Batch
    """Target sentences in the order of the shuffled corpus. Parsed, if the system needs that."""
    labels: Labels
    """In order of their first token."""
    lists: Lists
    lang: str
    parser: str | None
    seed: int = 0
