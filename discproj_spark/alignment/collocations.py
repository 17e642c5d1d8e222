"""Links from one word to several: "because" to "parce que", "for example" to "beispielsweise".

Training by agreement makes links one to one, so "que" is left with none. Such a word joins its
neighbour's link if it often stands there, unlinked, when the same two stems are linked.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from discproj_spark.alignment.bitext import Bitext, Vocabulary
from discproj_spark.text.punctuation import is_mark
from discproj_spark.text.ragged import Bools, Ints

MIN_COUNT = 3
MIN_SHARE = 0.15
"""Well under a half, since spellings divide a collocation: "parce que", "parce qu'"."""
MIN_UNLINKED = 0.65
"""A word that mostly has a link of its own in that place is no part of a collocation."""

_REACH = 3
# A collocation is one integer: the link's row in the aligner's table, a stem, and the stem's slot.
_ROW_SHIFT, _STEM_SHIFT = 32, 4
_RAYS = list(product((0, 1), (-1, 1)))  # A side, and a direction in its sentence.


def learn(vocabulary: Vocabulary, aligned: list[tuple[Bitext, Ints, Ints]]) -> Ints:
    """The sorted collocations of chunks, each with its linked cells and their rows in the table."""
    marks = [np.array([*map(is_mark, stems.to_pylist()), True]) for stems in vocabulary.stems]
    unlinked = []
    for chunk, links, rows in aligned:
        free = [~marks[side][chunk.words[side]] for side in (0, 1)]
        unlinked += [keys for keys, _ in _neighbours(chunk, links, rows, free=free)]
    keys, counts = np.unique(np.concatenate(unlinked), return_counts=True)
    linked = np.bincount(np.concatenate([rows for _, _, rows in aligned]))[keys >> _ROW_SHIFT]
    common = (counts >= MIN_COUNT) & (counts >= MIN_SHARE * linked)
    keys, counts = keys[common], counts[common]
    met = np.concatenate([met for each in aligned for met, _ in _neighbours(*each, known=keys)])
    totals = np.bincount(np.searchsorted(keys, met), minlength=len(keys))
    return keys[counts >= MIN_UNLINKED * totals]


def complete(chunk: Bitext, links: Ints, rows: Ints, collocations: Ints) -> Ints:
    """The cells that the collocations add to the linked ones."""
    found = _neighbours(chunk, links, rows, known=collocations)
    return np.concatenate([cells for _, cells in found])


def _neighbours(
    chunk: Bitext,
    links: Ints,
    rows: Ints,
    *,
    known: Ints | None = None,
    free: list[Bools] | None = None,
) -> Iterator[tuple[Ints, Ints]]:
    """Walk outwards from each link, and give the collocation and the cell of each word met.

    A walk follows only `known` collocations, or only tokens that are `free` and have no link.
    """
    pairs, places = chunk.locate(links)
    prefixes = rows.astype(np.int64) << _ROW_SHIFT
    for ray, (side, direction) in enumerate(_RAYS):
        words, tokens = chunk.words[side], chunk.starts[side][pairs] + places[side]
        room = chunk.lengths[side][pairs] - 1 - places[side] if direction > 0 else places[side]
        stride = np.ones_like(pairs) if side else chunk.lengths[1][pairs]
        passable = np.ones(len(words), bool) if free is None else free[side].copy()
        going = np.flatnonzero(passable[tokens])
        passable[tokens] = free is None
        for distance in range(1, _REACH + 1):
            step = direction * distance
            going = going[room[going] >= distance]
            going = going[passable[tokens[going] + step]]
            stems = words[tokens[going] + step].astype(np.int64)
            keys = prefixes[going] | stems << _STEM_SHIFT | ray * _REACH + distance
            if known is not None:
                found = np.append(known, -1)[np.searchsorted(known, keys)] == keys
                going, keys = going[found], keys[found]
            yield keys, links[going] + step * stride[going]
