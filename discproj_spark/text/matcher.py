"""Finding a fixed set of forms in a batch of texts."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from discproj_spark.text.batch import Batch
from discproj_spark.text.normalise import as_in_capitals, clean, fold
from discproj_spark.text.phrase import Part, parts, pieces
from discproj_spark.text.ragged import Bools, Ints, Phrases, Ragged, offsets_of

MAX_GAP = 60
"""The most tokens that may stand between two parts."""

_NO_HAMZA = str.maketrans("أإآ", "ااا")
_LAST = np.iinfo(np.int64).max  # Ends a sorted array, so that every search finds a place.


@dataclass(frozen=True)
class Matches(Phrases):
    """Occurrences in a batch, in order of their first token."""

    forms: Ints
    """Each one's number among the matcher's forms."""


class Matcher:
    """A trie of the forms' parts, which all tokens of a batch walk at once.

    A word that no form has may be another spelling of one that they have: with interchanged
    letters, or in capitals. An `exact` matcher allows neither.
    """

    def __init__(self, forms: Iterable[str], exact: bool = False) -> None:
        self.forms = sorted(filter(parts, set(forms)))
        # "A moins que" is "À moins que". Such spellings follow the forms, and need their capital.
        plain = [clean(form) for form in self.forms]
        phrases = [(n, form) for n, form in enumerate(plain) if " " in form and not exact]
        bare = {as_in_capitals(form[0]) + form[1:]: n for n, form in phrases}
        bare = {spelling: bare[spelling] for spelling in sorted(bare.keys() - plain)}
        self._form_of = np.array([*range(len(plain)), *bare.values()], np.int64)
        split_forms = list(map(parts, [*plain, *bare]))
        known = sorted({piece for form in split_forms for part in form for piece in part})
        self._pieces = {piece: number for number, piece in enumerate(known, 1)}  # 0 is any other.
        respelt = {} if exact else self._pieces
        self._folded = {fold(p).translate(_NO_HAMZA): number for p, number in respelt.items()}
        self._folded |= {fold(piece): number for piece, number in respelt.items()}
        # One capital letter may just begin a sentence, and have its accent if it needs one.
        self._capitals = {as_in_capitals(p): number for p, number in respelt.items() if len(p) > 1}

        steps: dict[int, int] = {}

        def node_of(part: Part) -> int:
            node = 0
            for piece in part:
                node = steps.setdefault(node << 32 | self._pieces[piece], len(steps) + 1)
            return node

        self._parts = Ragged.of([list(map(node_of, form)) for form in split_forms])
        self._steps, self._next = np.array([*sorted(steps.items()), (_LAST, 0)], np.int64).T.copy()
        nodes = len(steps) + 1
        self._forms_from = Ragged.grouped(np.arange(len(split_forms)), self._parts.firsts, nodes)
        self._ends_part = np.isin(np.arange(nodes), self._parts.values)

    def find(self, batch: Batch) -> Matches:
        """Every occurrence, overlapping or not.

        A later part is taken at its nearest place, in the same sentence.
        """
        nodes, starts, stops = self._places(batch)
        size = len(batch.starts) + 2
        keys = np.append(nodes * size + starts, _LAST)  # ascending

        begun = self._forms_from.take(nodes)
        forms, places = begun.values, [begun.owners]  # For each match, the place of each part.
        for number in range(1, self._parts.lengths.max(initial=1)):
            going = np.flatnonzero(self._parts.lengths[forms] > number)
            wanted = self._parts.values[self._parts.offsets[forms[going]] + number]
            gap = stops[places[-1][going]]
            nearest = np.searchsorted(keys, wanted * size + gap, side="right")
            fits = keys[nearest] <= wanted * size + np.minimum(gap + MAX_GAP, size - 1)
            first = starts[places[0][going[fits]]]
            sentence = np.cumsum(batch.sentence_starts)
            fits[fits] = sentence[first] == sentence[stops[nearest[fits]] - 1]
            places.append(np.full(len(forms), -1))
            places[-1][going] = nearest
            forms, *places = (np.delete(each, going[~fits]) for each in (forms, *places))

        first = starts[places[0]]
        is_void = forms >= len(self.forms)
        is_void[is_void] = [
            batch.vocabulary[n].islower() for n in batch.words.values[first[is_void]]
        ]
        forms = self._form_of[forms]
        order = np.lexsort((forms, first))
        order = order[~is_void[order]]
        chosen = np.stack(places, axis=1)[order]
        runs = Ragged.ranges(starts[chosen[chosen >= 0]], stops[chosen[chosen >= 0]])
        offsets = runs.offsets[offsets_of((chosen >= 0).sum(axis=1))]
        return Matches(Ragged(runs.values, offsets), forms[order])

    def _places(self, batch: Batch) -> tuple[Ints, Ints, Ints]:
        """Each occurrence of a part, by node and then by start: its node, start and stop."""
        words = Ragged.of(map(self._spell, batch.vocabulary, batch.norms))
        spelt = words.take(batch.words.values)  # each token's pieces
        text_ends = spelt.offsets[batch.words.offsets[1:]][batch.words.owners]
        starts = np.flatnonzero(spelt.firsts)
        nodes, piece = np.zeros(len(starts), np.int64), spelt.offsets[starts]
        found = [np.empty((3, 0), np.int64)]
        while len(nodes):
            steps = nodes << 32 | spelt.values[piece]
            step = np.searchsorted(self._steps, steps)
            nodes = np.where(self._steps[step] == steps, self._next[step], 0)
            stops, piece = spelt.owners[piece] + 1, piece + 1
            whole = self._ends_part[nodes] & (piece == spelt.offsets[stops])
            found.append(np.stack([nodes[whole], starts[whole], stops[whole]]))
            going = (nodes > 0) & (piece < text_ends[starts])
            nodes, starts, piece = nodes[going], starts[going], piece[going]
        nodes, starts, stops = np.concatenate(found, axis=1)
        order = np.argsort(nodes * len(spelt) + starts)
        return nodes[order], starts[order], stops[order]

    def _spell(self, word: str, norm: str) -> list[int]:
        """The numbers of a word's pieces."""
        if norm.isascii() and norm.isalpha() and not word.isupper():  # as most words are
            return [self._pieces.get(norm, 0)]
        numbers = [self._pieces.get(p) or self._folded.get(fold(p), 0) for p in pieces(norm)]
        if word.isupper():
            numbers = [
                number or self._capitals.get(as_in_capitals(piece), 0)
                for number, piece in zip(numbers, pieces(norm), strict=True)
            ]
        return numbers or [0]


def without_overlaps(phrases: Ragged, preferred: Bools | None = None) -> Ints:
    """Indices of phrases that share no token: preferred, longer, tighter (Versley, §3.2)."""
    is_kept = phrases.count(np.bincount(phrases.values) > 1) == 0
    contested, ranked = np.flatnonzero(~is_kept), []
    for index, tokens in zip(contested.tolist(), phrases.take(contested).tuples(), strict=True):
        comes_later = preferred is not None and not preferred[index]
        ranked.append((comes_later, -len(tokens), tokens[-1] - tokens[0], tokens, index))
    taken: set[int] = set()
    for *_, tokens, index in sorted(ranked):
        if taken.isdisjoint(tokens):
            taken.update(tokens)
            is_kept[index] = True
    return np.flatnonzero(is_kept)
