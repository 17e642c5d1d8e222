"""What the transformer says of each word: a tag, a syntactic class and a sense.

The three distributions stand side by side in one row, both in its output and in its targets.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from discproj_spark.text.ragged import Floats
from discproj_spark.text.senses import HIERARCHY

OUTSIDE, FIRST, NEXT, LATER_PART = range(4)
"""The tags. In "not only … but also", the words are FIRST, NEXT, LATER_PART and NEXT."""

CATEGORIES = ("coordinator", "subordinator", "preposition", "adverbial")

LEAF_SENSES = tuple(
    leaf
    for sense, leaves in HIERARCHY.items()
    for leaf in [f"{sense}.{each}" for each in leaves] or [sense]
)
"""The senses of PDTB 3 that have none under them. An adapted model may add those of its gold."""

TAG_COLUMNS, CATEGORY_COLUMNS, SENSE_COLUMNS = slice(0, 4), slice(4, 8), slice(8, None)
GROUPS = (TAG_COLUMNS, CATEGORY_COLUMNS, SENSE_COLUMNS)


def distributions(logits: Floats) -> Floats:
    """The softmax of each group of columns."""
    odds = [np.exp(logits[:, each] - logits[:, each].max(axis=1, keepdims=True)) for each in GROUPS]
    return np.hstack([each / each.sum(axis=1, keepdims=True) for each in odds])


class TaggedSpan(NamedTuple):
    """A connective in a sentence, as gold or a tagger has it."""

    words: Sequence[int]
    probability: float
    category: str | None
    senses: Mapping[str, float]
    """Each sense's share. One above the leaves is spread over those under it."""


def targets_of(
    spans: Sequence[TaggedSpan], words: int, senses: Sequence[str] = LEAF_SENSES
) -> Floats:
    """Soft labels, words × columns. A class and a sense weigh as much as the connective does."""
    targets = np.zeros((words, SENSE_COLUMNS.start + len(senses)), np.float32)
    for span in spans:
        own = np.array(span.words)
        tags = np.append(FIRST, np.where(np.diff(own) == 1, NEXT, LATER_PART))
        targets[own] = 0
        targets[own, tags] = span.probability
        if span.category in CATEGORIES:
            column = CATEGORY_COLUMNS.start + CATEGORIES.index(span.category)
            targets[own, column] = span.probability
        for sense, share in span.senses.items():
            under = np.array([f"{each}.".startswith(f"{sense}.") for each in senses])
            targets[own, SENSE_COLUMNS] += span.probability * share * under / max(under.sum(), 1)
    targets[:, OUTSIDE] = 1 - targets[:, TAG_COLUMNS].sum(axis=1)
    return targets
