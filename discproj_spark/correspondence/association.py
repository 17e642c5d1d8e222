"""Which words translate each connective in the corpus as a whole."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from discproj_spark.projection.aligned import CONFIDENT, Aligned, maxima
from discproj_spark.text.batch import Batch, numbered
from discproj_spark.text.ragged import Floats, Ints, Strings

ANY = ""
"""As a form or a word, this marks the other one's total."""
USUAL = 0.05
"""At this coefficient, a word is one of a connective's usual translations."""


def link_counts(pairs: Aligned) -> tuple[Strings, Strings, Ints]:
    """Forms, words across, and how often an accepted occurrence is confidently linked to the word.

    The totals of both come too, with `ANY` in place of the other.
    """
    accepted, links = pairs.candidates.accepted, pairs.candidate_links
    forms, form_ids = numbered(pairs.candidates.forms)
    words, word_ids = numbered(pairs.target.norms)
    word_of = word_ids[pairs.target.words.values]
    links = links.where(accepted[links.sources] & (links.posteriors >= CONFIDENT))
    once = np.unique(links.sources * len(words) + word_of[links.targets])
    width = len(words) + 1
    keys = [
        form_ids[once // len(words)] * width + once % len(words),
        form_ids[accepted] * width + len(words),
        len(forms) * width + word_of[~pairs.marks],
    ]
    distinct, times = np.unique(np.concatenate(keys), return_counts=True)
    named_forms, named_words = np.array([*forms, ANY], object), np.array([*words, ANY], object)
    return named_forms[distinct // width], named_words[distinct % width], times


@dataclass(frozen=True)
class Associations:
    """The Ochiai coefficient of each form with each word that it is linked to more than once.

    That is their links over the geometric mean of their frequencies. It is near 1 for "because"
    and "weil", and still well above that of an article for the rare "because" and "wegen".
    """

    forms: dict[str, int]
    words: dict[str, int]
    keys: Ints
    """`form * len(words) + word`, in order, with a last key that is beyond all."""
    coefficients: Floats
    frequencies: dict[str, int]
    """How often each form is tagged."""

    @classmethod
    def of(cls, counts: Iterable[tuple[str, str, int]]) -> "Associations":
        """From the corpus's sums of `link_counts`."""
        times = {(form, word): n for form, word, n in counts}
        linked = [pair for pair in times if ANY not in pair]
        forms, form_ids = numbered(form for form, _ in linked)
        words, word_ids = numbered(word for _, word in linked)
        # The first link is not counted, since the aligner joins rare words to anything.
        # A word that several connectives of one pair share may be too rare to have a total.
        scores = [
            (times[f, w] - 1) / (times[f, ANY] * times.get((ANY, w), times[f, w])) ** 0.5
            for f, w in linked
        ]
        keys = np.append(form_ids * len(words) + word_ids, np.iinfo(np.int64).max)
        order = np.argsort(keys)
        totals = {form: n for (form, word), n in times.items() if word == ANY}
        return cls(_ids(forms), _ids(words), keys[order], np.array([*scores, 0])[order], totals)

    def between(self, pairs: Aligned, candidates: Ints, tokens: Ints) -> Floats:
        """The coefficient of each candidate's form with the word of the target token beside it."""
        forms = np.array([self.forms.get(form, -1) for form in pairs.candidates.forms], np.int64)
        form, word = forms[candidates], self._words(pairs.target, tokens)
        keys = np.where((form < 0) | (word < 0), -1, form * len(self.words) + word)
        found = np.searchsorted(self.keys, keys)
        return np.where(self.keys[found] == keys, self.coefficients[found], 0)

    def with_any(self, batch: Batch, tokens: Ints) -> Floats:
        """Each word's greatest coefficient with any connective."""
        return self._greatest[self._words(batch, tokens)]

    def shares(self, forms: Strings) -> Floats:
        """Each form's share of all tagged connectives, with add-one smoothing."""
        total = sum(self.frequencies.values())
        return np.array([self.frequencies.get(form, 0) + 1 for form in forms]) / (total + 1)

    @cached_property
    def _greatest(self) -> Floats:
        return maxima(self.coefficients[:-1], self.keys[:-1] % len(self.words), len(self.words) + 1)

    def _words(self, batch: Batch, tokens: Ints) -> Ints:
        ids = np.array([self.words.get(word, -1) for word in batch.norms], np.int64)
        return ids[batch.words.values[tokens]]


def _ids(names: list[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}
