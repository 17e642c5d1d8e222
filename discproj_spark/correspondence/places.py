"""Where on the other side the counterpart of a connective would stand.

A connective's own links are the least reliable ones, so the place is found from the linked words
around it, its anchors. No parse is needed: punctuation delimits the clauses.
"""

from typing import NamedTuple

import numpy as np

from discproj_spark.projection.aligned import CONFIDENT, Aligned
from discproj_spark.text.document import SENTENCE_ENDS
from discproj_spark.text.punctuation import CLAUSE_ENDS
from discproj_spark.text.ragged import Bools, Ints, Ragged

_REACH = 8
"""The tokens from a connective's first anchor on that are taken to be in its clause, at most."""
_FAR = 1 << 20


class Stretches(NamedTuple):
    """A range of target tokens for each candidate of the source. It may be empty."""

    starts: Ints
    stops: Ints

    def distance(self, candidates: Ints, tokens: Ints) -> Ints:
        """How far each token stands outside the range of the candidate beside it."""
        starts, stops = self.starts[candidates], self.stops[candidates]
        outside = np.maximum(starts - tokens, tokens + 1 - stops)
        return np.where(starts < stops, outside.clip(0), _FAR)


def places(side: Aligned, across: Aligned) -> tuple[Stretches, Stretches, Stretches]:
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
