"""What the transformer reads at once: a sentence, or a window on a long one."""

from typing import NamedTuple

import numpy as np

from discproj_spark.text.ragged import Ints, Ragged

BEGIN, PADDING, END, UNKNOWN = range(4)
"""The ids of XLM-R's special subwords."""

WINDOW = 128
"""The most subwords in a window."""


class Windows(NamedTuple):
    """Stretches of subwords. Each word is read in one of them, at its first subword."""

    subwords: Ragged
    """Each window's subword ids, from BEGIN to END."""
    words: Ragged
    """For each of those subwords, the number of the word that is read there, or -1."""

    @property
    def read(self) -> Ints:
        """The numbers of the words that are read, window by window."""
        return self.words.values[self.words.values >= 0]

    def take(self, rows: Ints) -> "Windows":
        """The windows at these indices."""
        return Windows(self.subwords.take(rows), self.words.take(rows))


def windows_of(subwords: Ragged, sentences: Ints, size: int = WINDOW) -> Windows:
    """From each word's subwords, and the sentences' offsets in words.

    A sentence that fits is one window. On a longer one windows overlap by half, and a word is
    read in the one whose middle is nearest, so it has a quarter of a window or more on each side.
    """
    places, bounds, stride = subwords.offsets[:-1], subwords.offsets[sentences], size // 2
    sentence = np.searchsorted(bounds, places, side="right") - 1
    first, stop = bounds[sentence], bounds[sentence + 1]
    starts = first + (places - first - stride // 2) // stride * stride
    starts = np.maximum(first, np.minimum(starts, stop - size))
    starts, one, window = np.unique(starts, return_index=True, return_inverse=True)
    spans = Ragged.ranges(starts - 1, np.minimum(starts + size, stop[one]) + 1)
    ids = subwords.values.take(spans.values, mode="clip")
    ids[spans.offsets[:-1]], ids[spans.offsets[1:] - 1] = BEGIN, END
    words = np.full(len(ids), -1)
    words[spans.offsets[window] + 1 + places - starts[window]] = np.arange(len(places))
    return Windows(Ragged(ids, spans.offsets), Ragged(words, spans.offsets))
