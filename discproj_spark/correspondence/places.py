"""Where on the other side the counterpart of a connective would stand.

A connective's own links are the least reliable ones, so the place is found from the linked words
around it, its anchors. No parse is needed: punctuation delimits the clauses.
"""

from dataclasses import dataclass

import numpy as np

from discproj_spark.projection.aligned import CONFIDENT, Aligned
from discproj_spark.text.batch import Batch
from discproj_spark.text.document import SENTENCE_ENDS
from discproj_spark.text.punctuation import CLAUSE_ENDS
from discproj_spark.text.ragged import Bools, Floats, Ints, Ragged, offsets_of

_REACH = 8
"""The tokens from a connective's first anchor on that are taken to be in its clause, at most."""


@dataclass(frozen=True)
class Stretches:
    """A range of tokens for each candidate."""

    starts: Ints
    stops: Ints

    def hold(self, candidates: Ints, tokens: Ints) -> Bools:
        """Whether each token is in the range of the candidate beside it."""
        return (self.starts[candidates] <= tokens) & (tokens < self.stops[candidates])


@dataclass(frozen=True)
class Places:
    """For each candidate of a side. The stretches are on the other side, and may be empty."""

    clause: Stretches
    """The translation of its clause, with any unlinked words that lead up to it."""
    before: Stretches
    """The gap between anchors at the start of that translation."""
    after: Stretches
    """The gap that follows the translation of the anchor before the candidate."""

    def in_gap(self, candidates: Ints, tokens: Ints) -> Bools:
        """Whether each token stands just where a literal translation would put the candidate."""
        return self.before.hold(candidates, tokens) | self.after.hold(candidates, tokens)


def places(side: Aligned, across: Aligned) -> Places:
    """The places of all the candidates of `side`."""
    tokens, is_anchor, is_anchor_across = side.candidates.tokens, _anchors(side), _anchors(across)
    begin, end = bounds(side.source, side.rows)
    best = side.word_links.where(
        side.word_links.posteriors == side.strength[side.word_links.sources]
    )
    partner = np.full(len(is_anchor), -1)
    np.maximum.at(partner, best.sources, best.targets)
    # A comma may set the candidate off, so its clause is the segment of the next anchor.
    anchor = _next_true(is_anchor, tokens.firsts + 1)
    is_last = anchor >= end
    anchor = np.where(is_last, tokens.firsts, anchor)
    start = np.where(is_last, np.maximum(tokens.firsts - _REACH, begin), tokens.firsts + 1)
    stop = np.minimum(_segment(side.source, anchor)[1], anchor + _REACH)
    own = Ragged.ranges(start, stop)
    held = is_anchor[own.values]
    owners, partners = own.owners[held], partner[own.values[held]]
    anchors = np.bincount(owners, minlength=len(tokens))

    first, limit = bounds(side.target, side.rows)
    low, high = limit - 1, first.copy()
    np.minimum.at(low, owners, partners)
    np.maximum.at(high, owners, partners)

    def gap_before(token: Ints) -> Ints:
        return np.maximum(_last_true(is_anchor_across, token) + 1, first)

    def gap_after(token: Ints) -> Ints:
        return np.minimum(_next_true(is_anchor_across, token), limit)

    def where(known: Bools, starts: Ints, stops: Ints) -> Stretches:
        return Stretches(np.where(known, starts, first), np.where(known, stops, first))

    previous = _last_true(is_anchor, tokens.firsts)
    resumes = np.where(previous >= begin, partner[previous] + 1, first)
    opens = gap_before(np.maximum(_segment(side.target, low)[0], first))
    return Places(
        where(anchors > 0, opens, _segment(side.target, high)[1]),
        where(anchors > 0, gap_before(low), low),
        Stretches(resumes, gap_after(resumes)),
    )


def bounds(batch: Batch, rows: Ints) -> tuple[Ints, Ints]:
    """The tokens at which each of these texts starts and stops."""
    return batch.words.offsets[rows], batch.words.offsets[rows + 1]


def linked_share(side: Aligned, starts: Ints, stops: Ints) -> Floats:
    """The share of the words in each range of source tokens that have a confident link."""
    words, linked = (offsets_of(f.astype(int)) for f in (side.is_word, side.strength >= CONFIDENT))
    return (linked[stops] - linked[starts]) / np.maximum(words[stops] - words[starts], 1)


def _anchors(side: Aligned) -> Bools:
    return (side.strength >= CONFIDENT) & ~side.covered(side.candidates.accepted)


def _segment(batch: Batch, tokens: Ints) -> tuple[Ints, Ints]:
    """Where the stretch between clause punctuation that holds each token starts and stops."""
    ends = batch.each_token((CLAUSE_ENDS | SENTENCE_ENDS).__contains__)
    offsets = np.union1d(np.flatnonzero(ends) + 1, batch.words.offsets)
    numbers = np.searchsorted(offsets, tokens, side="right") - 1
    return offsets[numbers], offsets[numbers + 1]


def _next_true(flags: Bools, places: Ints) -> Ints:
    """The first true flag at or after each place, or `len(flags)`."""
    true = np.append(np.flatnonzero(flags), len(flags))
    return true[np.searchsorted(true, places)]


def _last_true(flags: Bools, places: Ints) -> Ints:
    """The last true flag before each place, or -1."""
    true = np.append(-1, np.flatnonzero(flags))
    return true[np.searchsorted(true, places) - 1]
