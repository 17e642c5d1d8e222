"""Connectives that no connective answers to: reworded, without a counterpart, or unresolved."""

import numpy as np

from discproj_spark.correspondence.association import USUAL
from discproj_spark.correspondence.settings import MatchSettings
from discproj_spark.correspondence.status import Status
from discproj_spark.correspondence.view import View
from discproj_spark.projection.aligned import CONFIDENT, Aligned, maxima
from discproj_spark.text.ragged import Bools, Floats, Ints, Ragged, Strings

_CLOSE = 2 * USUAL
"""Below this association, the word often translates a use that is no connective."""
_CLAUSE = 6
"""If so many tokens on from a connective have no link, its clause is not translated in the pair."""


def judge_unmatched(
    view: View, connectives: Ints, claimed: Bools, settings: MatchSettings
) -> tuple[Strings, Ragged]:
    """Each one's status, and its tokens across if that is `other wording`.

    `claimed` marks the tokens across that answer to other connectives.
    """
    side, own, across = view.side, view.side.candidates.take(connectives), view.across.candidates
    rows = side.rows[connectives]
    sentences = Ragged.ranges(*side.target.words.offsets[[rows, rows + 1]])
    owners, tokens = sentences.owners, sentences.values  # each connective × each token across

    def most(values: Floats | Bools) -> Floats:
        return maxima(values, owners, len(connectives))

    posterior, association, distance, in_gap = view.ties(connectives[owners], tokens)
    strength, is_free = view.across.strength[tokens], ~claimed[tokens]
    is_linked, is_confident = posterior > 0, posterior >= CONFIDENT
    is_own = is_linked & (posterior >= strength)
    # A spare word translates nothing else.
    is_spare = is_free & (is_own | (strength < CONFIDENT)) | is_own & is_confident
    is_spare &= ~side.marks[tokens]
    is_placed = is_confident | is_linked & (distance == 0) | in_gap
    may_render = is_spare & (association >= USUAL) & is_placed
    is_worded = most(may_render & (association >= _CLOSE) & (is_confident | in_gap)) > 0

    # Against `no counterpart` speak an unmatched candidate in the gap, and a spare word that
    # translates connectives. A plain conjunction is seldom reworded, so it is spared the second.
    rivals = maxima(across.probabilities[across.tokens.owners], across.tokens.values, len(claimed))
    rival = most(rivals[tokens] * (is_free & in_gap))
    cue = most(np.minimum(view.cues[tokens] / _CLOSE, 1) * is_spare)
    cue[own.senses == "Expansion.Conjunction"] = 0
    is_alone = own.probabilities * (1 - rival) * (1 - cue) >= settings.min_confidence
    is_alone &= (most(is_linked | may_render) == 0) & _clause_is_translated(side)[connectives]

    statuses = np.select(
        [own.probabilities < settings.min_probability, is_worded, is_alone],
        [Status.UNRESOLVED, Status.OTHER_WORDING, Status.NONE],
        Status.UNRESOLVED,
    )
    # The aligner links the head of a phrase, so a spare word beside it needs only a weak tie, as
    # "par" in "par ailleurs".
    places = np.arange(len(tokens)) + owners  # With a gap after each sentence.
    is_beside = np.isin(places, [places[may_render] - 1, places[may_render] + 1])
    is_tied = is_linked | in_gap & (association > 0)
    shown = may_render | is_spare & is_beside & is_tied
    shown &= (statuses == Status.OTHER_WORDING)[owners]
    return statuses, Ragged.grouped(tokens[shown], owners[shown], len(connectives))


def _clause_is_translated(side: Aligned) -> Bools:
    """Whether a word soon after each candidate has a confident link, or its sentence ends there."""
    starts, ends = side.candidates.tokens.firsts + 1, side.source.words.offsets[side.rows + 1]
    clauses = Ragged.ranges(starts, np.minimum(starts + _CLAUSE, ends))
    return (clauses.count(side.strength >= CONFIDENT) > 0) | (clauses.lengths < 3)
