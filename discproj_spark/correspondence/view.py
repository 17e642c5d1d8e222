"""A batch of pairs as one side sees it: the evidence that a word across answers to a connective.

A connective's own links are the least reliable ones, so its place across is found from the linked
words around it, its anchors. No parse is needed: punctuation delimits the clauses.
"""

from functools import cache
from itertools import repeat
from typing import NamedTuple

import numpy as np

from discproj_spark.correspondence.association import ANY, Associations
from discproj_spark.projection.aligned import CONFIDENT, Aligned, join, maxima
from discproj_spark.text.punctuation import CLAUSE_ENDS
from discproj_spark.text.ragged import Bools, Floats, Ints, Ragged
from discproj_spark.text.senses import at_level
from discproj_spark.text.sentences import SENTENCE_ENDS

_SURE = 0.5
"""A link with this posterior needs little support from the rest of the corpus."""
_REACH = 8
"""The tokens from a connective's first anchor on that are taken to be in its clause, at most."""
_FAR = 1 << 20


class Ties(NamedTuple):
    """The evidence that ties each of some candidates to a token across."""

    posterior: Floats
    association: Floats
    distance: Ints
    """From the translation of the candidate's clause."""
    in_gap: Bools
    """Whether it stands just where a literal translation would put the candidate."""


class View:
    """`across` has the pairs of `side`, reversed."""

    def __init__(self, side: Aligned, across: Aligned, associations: Associations) -> None:
        self.side, self.across, self.associations = side, across, associations
        norms, ids = side.target.norms, side.target.words.values
        self._words = np.array(norms, object)[ids]
        self.cues = np.array([associations.get((ANY, word), 0.0) for word in norms])[ids]
        """For each token across, its word's greatest association with any connective."""
        self._clause, *self._gaps = _places(side, across)

        tokens, accepted = side.candidates.tokens, side.candidates.accepted
        self.is_usable = accepted | (tokens.count(side.covered(accepted)) == 0)
        """A rejected candidate that overlaps a connective is no counterpart in its own right."""
        self.is_free = accepted | (tokens.count(side.strength >= _SURE) == 0)
        """A rejected candidate that surely translates some other word has another use here."""
        class_of = cache(lambda sense: at_level(sense or "", 1))
        self.classes = np.fromiter(map(class_of, side.candidates.senses), object)

        owners, size = side.source.words.owners, len(side.source)
        linked = np.bincount(owners, side.strength >= CONFIDENT, size)
        self.linked_shares = linked / np.maximum(np.bincount(owners, side.is_word, size), 1)
        """The share of each sentence's words that have a confident link."""

    def ties(self, candidates: Ints, tokens: Ints) -> Ties:
        """Between each candidate and the token beside it."""
        links = self.side.candidate_links
        asked, link = join(tokens, links.targets)
        joins = links.sources[link] == candidates[asked]
        keys = zip(self.side.candidates.forms[candidates], self._words[tokens], strict=True)
        return Ties(
            maxima(links.posteriors[link[joins]], asked[joins], len(tokens)),
            np.fromiter(map(self.associations.get, keys, repeat(0.0)), float),
            self._clause.distance(candidates, tokens),
            np.minimum(*(gap.distance(candidates, tokens) for gap in self._gaps)) == 0,
        )

    def ties_to(self, candidates: Ints, others: Ints) -> Ties:
        """Between each candidate and the one across beside it: its best word, at its first."""
        tokens = self.across.candidates.tokens.take(others)
        each, firsts = self.ties(candidates[tokens.owners], tokens.values), tokens.offsets[:-1]
        posterior, association = (maxima(v, tokens.owners, len(others)) for v in each[:2])
        return Ties(posterior, association, each.distance[firsts], each.in_gap[firsts])


class Stretches(NamedTuple):
    """A range of target tokens for each candidate of the source. It may be empty."""

    starts: Ints
    stops: Ints

    def distance(self, candidates: Ints, tokens: Ints) -> Ints:
        """How far each token stands outside the range of the candidate beside it."""
        starts, stops = self.starts[candidates], self.stops[candidates]
        outside = np.maximum(starts - tokens, tokens + 1 - stops)
        return np.where(starts < stops, outside.clip(0), _FAR)


def _places(side: Aligned, across: Aligned) -> tuple[Stretches, Stretches, Stretches]:
    """The translation of each candidate's clause, the gap between anchors at its start, and the
    gap that follows the translation of the anchor before the candidate."""
    firsts, links = side.candidates.tokens.firsts, side.word_links
    (is_anchor, ends), (anchors_across, ends_across) = _landmarks(side), _landmarks(across)
    begin, end = side.source.words.offsets[[side.rows, side.rows + 1]]
    first, limit = side.target.words.offsets[[side.rows, side.rows + 1]]
    best = links.where(links.posteriors == side.strength[links.sources])
    partner = np.full(len(is_anchor), -1)
    np.maximum.at(partner, best.sources, best.targets)

    # A comma may set the candidate off, so its clause is that of the next anchor.
    anchor = _next_true(is_anchor, firsts + 1)
    start = np.where(anchor < end, firsts + 1, np.maximum(firsts - _REACH, begin))
    anchor = np.where(anchor < end, anchor, firsts)
    own = Ragged.ranges(start, np.minimum(_next_true(ends, anchor) + 1, anchor + _REACH))
    held = is_anchor[own.values]
    low, high = limit - 1, first.copy()
    np.minimum.at(low, own.owners[held], partner[own.values[held]])
    np.maximum.at(high, own.owners[held], partner[own.values[held]])
    is_placed = own.count(is_anchor) > 0

    def gap_before(token: Ints) -> Ints:
        return np.where(is_placed, np.maximum(_last_true(anchors_across, token) + 1, first), limit)

    previous = _last_true(is_anchor, firsts)
    resumes = np.where(previous >= begin, partner[previous] + 1, first)
    return (
        Stretches(gap_before(_last_true(ends_across, low) + 1), _next_true(ends_across, high) + 1),
        Stretches(gap_before(low), low),
        Stretches(resumes, np.minimum(_next_true(anchors_across, resumes), limit)),
    )


def _landmarks(side: Aligned) -> tuple[Bools, Bools]:
    """Whether each source token is an anchor, and whether it ends a clause."""
    ends = side.source.each_token((CLAUSE_ENDS | SENTENCE_ENDS).__contains__)
    ends[side.source.words.offsets[1:] - 1] = True
    return (side.strength >= CONFIDENT) & ~side.covered(side.candidates.accepted), ends


def _next_true(flags: Bools, places: Ints) -> Ints:
    """The first true flag at or after each place, or `len(flags)`."""
    true = np.append(np.flatnonzero(flags), len(flags))
    return true[np.searchsorted(true, places)]


def _last_true(flags: Bools, places: Ints) -> Ints:
    """The last true flag before each place, or -1."""
    true = np.append(-1, np.flatnonzero(flags))
    return true[np.searchsorted(true, places) - 1]
