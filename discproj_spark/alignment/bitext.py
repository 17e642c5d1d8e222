"""Sentence pairs as the aligner takes them: stem ids in flat arrays.

A *cell* is a source word with a target word of the same pair. A pair's cells are a
source-by-target block of any array over cells. In each tuple, source comes before target.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from discproj_spark.text.normalise import normalise
from discproj_spark.text.ragged import Bools, Floats, Ints, offsets_of

WORDS = ("source_words", "target_words")
"""The columns that the aligner reads of a table of pairs. No sentence is empty."""

_CHUNK = 500  # Pairs whose cells are in memory together.
_LIKELY = 0.02  # Posteriors above this are kept even where no heuristic chose the link.


@dataclass(frozen=True)
class Bitext:
    """Each side's stem ids, and where each sentence's begin."""

    words: tuple[Ints, ...]
    starts: tuple[Ints, ...]

    @cached_property
    def lengths(self) -> Ints:
        """The number of words: sides × pairs."""
        return np.diff(self.starts)

    @cached_property
    def blocks(self) -> Ints:
        """Where each pair's cells begin."""
        return offsets_of(self.lengths[0] * self.lengths[1])

    def chunks(self) -> Iterator["Bitext"]:
        """The same pairs, a few hundred at a time."""
        for first in range(0, self.lengths.shape[1], _CHUNK):
            s, t = (starts[first : first + _CHUNK + 1] for starts in self.starts)
            words = self.words[0][s[0] : s[-1]], self.words[1][t[0] : t[-1]]
            yield Bitext(words, (s - s[0], t - t[0]))

    def locate(self, cells: Ints) -> tuple[Ints, tuple[Ints, Ints]]:
        """Each cell's pair, and its two words' places in their sentences."""
        pairs = np.searchsorted(self.blocks, cells, side="right") - 1
        return pairs, np.divmod(cells - self.blocks[pairs], self.lengths[1][pairs])

    def alignments(
        self, intersection: Bools, refined: Bools, completed: Bools, posteriors: Floats
    ) -> pa.Table:
        """Each pair's links as the table `alignments` has them, from arrays over cells."""
        likely = completed | (posteriors > _LIKELY)
        return pa.table(
            {
                "intersection": self._links(intersection),
                "grow_diag_final": self._links(completed),
                "posteriors": self._links(likely, probability=posteriors),
                "collocations": self._links(completed & ~refined),
            }
        )

    def _links(self, chosen: Bools, **values: Floats) -> pa.Array:
        cells = np.flatnonzero(chosen)
        _, places = self.locate(cells)
        fields = [*places, *(by_cell[cells] for by_cell in values.values())]
        links = pa.StructArray.from_arrays(fields, ["source", "target", *values])
        return pa.ListArray.from_arrays(np.searchsorted(cells, self.blocks), links)


@dataclass
class Vocabulary:
    """Numbers the word beginnings of each side, a crude stemming that suits any language."""

    prefix: int
    stems: list[pa.Array]

    @classmethod
    def of(cls, pairs: pa.Table, prefix: int) -> "Vocabulary":
        """Commonest stem first, which keeps the table's busiest rows together in memory."""
        counted = (_stems(pairs[side], prefix).value_counts() for side in WORDS)
        return cls(prefix, [side.sort("descending", by="counts").field(0) for side in counted])

    def encode(self, pairs: pa.Table) -> Bitext:
        """The pairs by stem. All unknown stems of a side share the number after the last."""
        words = tuple(
            pc.index_in(_stems(pairs[side], self.prefix), known).fill_null(len(known)).to_numpy()
            for side, known in zip(WORDS, self.stems, strict=True)
        )
        return Bitext(words, word_offsets(pairs))


def word_offsets(pairs: pa.Table) -> tuple[Ints, ...]:
    """Where each sentence's words begin, by side."""
    return tuple(offsets_of(pc.list_value_length(pairs[side]).to_numpy()) for side in WORDS)


def _stems(sentences: pa.ChunkedArray, prefix: int) -> pa.Array:
    """The stem of each word. Each distinct word is normalised once."""
    words = pc.list_flatten(sentences).combine_chunks().dictionary_encode()
    stems = [normalise(word)[:prefix] for word in words.dictionary.to_pylist()]
    return pa.array(stems).take(words.indices)
