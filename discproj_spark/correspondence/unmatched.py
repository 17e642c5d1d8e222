"""Connectives that no connective answers to: reworded, without a counterpart, or unresolved."""

import numpy as np

from discproj_spark.correspondence.association import ANY, USUAL
from discproj_spark.correspondence.settings import MatchSettings
from discproj_spark.correspondence.status import Status
from discproj_spark.correspondence.view import SURE, View
from discproj_spark.projection.aligned import CONFIDENT, maxima
from discproj_spark.text.ragged import Bools, Floats, Ints, Ragged, Strings

_CLOSE = 2 * USUAL
"""Below this association, the word often translates a use that is no connective."""
_CLAUSE = 6
"""If so many tokens on from a connective have no link, its clause is not translated in the pair."""
WEIGHTS = {
    "bias": -1.1,
    "probability": 2.9,
    "conjunction": 0.8,
    "link": -1.8,
    "rival": -2.9,
    "cue": -1.3,
}
"""A logistic regression on `Unmatched.evidence`. `benchmarks/correspondences.py` fits it."""


class Unmatched:
    """Some connectives of one side. `claimed` marks the tokens across that answer to others."""

    def __init__(
        self, view: View, connectives: Ints, claimed: Bools, settings: MatchSettings
    ) -> None:
        self.view, self.connectives, self.settings = view, connectives, settings
        side, strength, rows = view.side, view.across.strength, view.side.rows[connectives]
        sentences = Ragged.ranges(*side.target.words.offsets[[rows, rows + 1]])
        # These arrays have a value for each connective with each token across.
        self.owners, self.tokens = sentences.owners, sentences.values
        self.ties = posterior, association, distance, in_gap = view.ties(
            connectives[self.owners], self.tokens
        )
        self.is_free = ~claimed[self.tokens]
        is_own = (posterior >= strength[self.tokens]) & (posterior > 0)
        # A spare word translates nothing else.
        self.is_spare = ~side.marks[self.tokens] & (
            self.is_free & (is_own | (strength[self.tokens] < CONFIDENT))
            | is_own & (posterior >= CONFIDENT)
        )
        is_placed = (posterior >= CONFIDENT) | (posterior > 0) & (distance == 0) | in_gap
        self.may_render = self.is_spare & (association >= USUAL) & is_placed

    def statuses(self) -> Strings:
        """`other wording`, `no counterpart` or `unresolved`."""
        side, ties, evidence = self.view.side, self.ties, self.evidence()
        odds = sum(WEIGHTS[name] * values for name, values in evidence.items())
        firsts = side.candidates.tokens.firsts[self.connectives]
        ends = side.source.words.offsets[side.rows[self.connectives] + 1]
        clauses = Ragged.ranges(firsts + 1, np.minimum(firsts + 1 + _CLAUSE, ends))
        is_alone = 1 / (1 + np.exp(-odds)) >= self.settings.min_confidence
        is_alone &= (self._most(ties.posterior) < SURE) & (self._most(self.may_render) == 0)
        is_alone &= (clauses.count(side.strength >= CONFIDENT) > 0) | (clauses.lengths < 3)
        statuses = np.where(is_alone, Status.NONE, Status.UNRESOLVED).astype(object)
        is_firm = (ties.association >= _CLOSE) & ((ties.posterior >= CONFIDENT) | ties.in_gap)
        statuses[self.owners[self.may_render & is_firm]] = Status.OTHER_WORDING.value
        statuses[evidence["probability"] < self.settings.min_probability] = Status.UNRESOLVED.value
        return statuses

    def evidence(self) -> dict[str, Floats]:
        """What speaks for and against each one's being a connective with no counterpart."""
        own, across = self.view.side.candidates.take(self.connectives), self.view.across.candidates
        words, known = self.view.words, self.view.associations
        rivals = maxima(
            across.probabilities[across.tokens.owners], across.tokens.values, len(words)
        )
        cues = np.array([known.get((ANY, w), 0.0) for w in words[self.tokens]])
        return {
            "bias": np.ones(len(own)),
            "probability": own.probabilities,
            "conjunction": (own.senses == "Expansion.Conjunction").astype(float),
            "link": self._most(self.ties.posterior) ** 0.5,
            # An unmatched candidate in its gap, and a spare word that translates connectives.
            "rival": self._most(rivals[self.tokens] * (self.is_free & self.ties.in_gap)),
            "cue": self._most(np.minimum(cues / _CLOSE, 1) ** 0.5 * self.is_spare),
        }

    def wording(self, is_worded: Bools) -> Ragged:
        """The tokens that stand for each of these connectives, and none for the others.

        The aligner links the head of a phrase, so a spare word beside it needs only a weak tie,
        as "par" in "par ailleurs".
        """
        places = np.arange(len(self.tokens)) + self.owners  # With a gap after each sentence.
        heads, ties = places[self.may_render], self.ties
        is_beside = np.isin(places, [heads - 1, heads + 1])
        is_tied = ties.in_gap & (ties.association > 0) | (ties.posterior > 0)
        shown = (self.may_render | self.is_spare & is_beside & is_tied) & is_worded[self.owners]
        return Ragged.grouped(self.tokens[shown], self.owners[shown], len(self.connectives))

    def _most(self, values: Floats | Bools) -> Floats:
        """Each connective's greatest value."""
        return maxima(values, self.owners, len(self.connectives))
