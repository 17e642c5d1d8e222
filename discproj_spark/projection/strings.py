"""Phrases of a batch as strings. Python sees each distinct one once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from discproj_spark.text.batch import Batch, numbered
from discproj_spark.text.phrase import GAP, tidy
from discproj_spark.text.punctuation import positions
from discproj_spark.text.ragged import Ints, Ragged


class Encoded(NamedTuple):
    """A dictionary-encoded column: value `n` is `names[ids[n]]`."""

    names: Sequence[str]
    ids: Ints

    def column(self) -> pa.Array:
        """As Arrow's strings, with null for an empty one."""
        return pa.array([name or None for name in self.names], pa.string()).take(self.ids)


def forms(batch: Batch, phrases: Ragged) -> Encoded:
    """Each phrase in its normalised spelling."""
    return _written(batch.norms, batch, phrases)


def spellings(batch: Batch, phrases: Ragged) -> Encoded:
    """Each phrase as it is written, less the capitals that it owes to the start of a sentence."""
    written, filled = _written(batch.vocabulary, batch, phrases), phrases.lengths > 0
    opens = np.zeros(len(phrases), bool)
    opens[filled] = positions(batch, phrases.take(filled)) == "sentence-initial"
    names, ids = numbered([*written.names, *map(_uncapitalised, written.names)])
    return Encoded(names, ids[written.ids + opens * len(written.names)])


def _uncapitalised(phrase: str) -> str:
    capitals = len(phrase) if phrase.isupper() else 1
    # Lowering leaves the dot of a Turkish İ behind as a mark of its own.
    return phrase[:capitals].replace("İ", "i").lower() + phrase[capitals:]


def _written(vocabulary: Sequence[str], batch: Batch, phrases: Ragged) -> Encoded:
    words = pa.array(vocabulary, pa.string()).take(batch.words.values[phrases.values])
    before_gap = (np.diff(phrases.values, append=0) != 1) & (
        np.diff(phrases.owners, append=-1) == 0
    )
    words = pc.binary_join_element_wise(words, pc.if_else(before_gap, GAP, ""), "")
    joined = pc.binary_join(pa.ListArray.from_arrays(phrases.offsets, words), " ")
    distinct = joined.dictionary_encode()
    names, ids = numbered(map(tidy, distinct.dictionary.to_pylist()))
    return Encoded(names, ids[distinct.indices.to_numpy()])
