"""Connectives that no connective answers to: reworded, without a counterpart, or unresolved."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from discproj_spark.correspondence.association import USUAL
from discproj_spark.correspondence.places import bounds, linked_share
from discproj_spark.correspondence.status import Status
from discproj_spark.correspondence.view import SURE, View
from discproj_spark.projection.aligned import CONFIDENT, maxima
from discproj_spark.text.ragged import Bools, Floats, Ints, Ragged, Strings

_CLOSE = 2 * USUAL
"""Below this association, the word often translates a use that is no connective."""

BIAS = 0.4
WEIGHTS = {
    "probability": 1.3,
    "frequency": 1.2,
    "conjunction": 0.7,
    "link": -1.3,
    "candidate in gap": -1.6,
    "candidate in clause": -0.9,
    "cue in gap": -0.7,
    "cue in sentence": -1.1,
}
"""A logistic regression on `Unmatched.evidence`, fitted to model-labelled rows."""


@dataclass(eq=False)
class Unmatched:
    """Some connectives of one side. Arrays have a value for each with each token across."""

    view: View
    connectives: Ints
    claimed: Bools
    """The tokens across that answer to another connective."""

    def __post_init__(self) -> None:
        view, across = self.view, self.view.across
        self.sentences = Ragged.ranges(*bounds(view.side.target, view.side.rows[self.connectives]))
        self.owners, self.tokens = self.sentences.owners, self.sentences.values
        each = self.connectives[self.owners], self.tokens
        self.probabilities = view.side.candidates.probabilities[self.connectives]
        self.posterior, self.association = view.posterior(*each), view.association(*each)
        self.in_gap, self.in_clause = view.places.in_gap(*each), view.places.clause.hold(*each)
        self.is_free = ~self.claimed[self.tokens]
        is_own = (self.posterior >= across.strength[self.tokens]) & (self.posterior > 0)
        # A spare word translates nothing else.
        self.is_spare = across.is_word[self.tokens] & (
            self.is_free & (is_own | (across.strength[self.tokens] < CONFIDENT))
            | is_own & (self.posterior >= CONFIDENT)
        )

    def statuses(self) -> Strings:
        """`other wording`, `no counterpart` or `unresolved`."""
        settings = self.view.settings
        odds = BIAS + sum(WEIGHTS[name] * values for name, values in self.evidence().items())
        is_alone = 1 / (1 + np.exp(-odds)) >= settings.min_confidence
        is_alone &= (self._most(self.posterior) < SURE) & (self._most(self._renders) == 0)
        is_alone &= ~self._is_untranslated()
        statuses = np.where(is_alone, Status.NONE.value, Status.UNRESOLVED.value).astype(object)
        is_firm = (self.association >= _CLOSE) & ((self.posterior >= CONFIDENT) | self.in_gap)
        statuses[self.owners[self._renders & is_firm]] = Status.OTHER_WORDING.value
        statuses[self.probabilities < settings.min_probability] = Status.UNRESOLVED.value
        return statuses

    def evidence(self) -> dict[str, Floats]:
        """What speaks for and against each one's being a connective with no counterpart."""
        view, candidates, across = self.view, self.view.side.candidates, self.view.across
        phrases = across.candidates.tokens
        rival = maxima(
            across.candidates.probabilities[phrases.owners], phrases.values, len(across.is_word)
        )[self.tokens]
        cue = view.associations.with_any(view.side.target, self.tokens)
        cue = np.minimum(cue / _CLOSE, 1) ** 0.5 * self.is_spare
        shares = view.associations.shares(candidates.forms[self.connectives])
        return {
            "probability": self.probabilities,
            # The aligner knows a frequent word's translations, so a missing link says more.
            "frequency": 1 + np.log10(shares) / 2,
            "conjunction": (candidates.senses[self.connectives] == "Expansion.Conjunction") * 1.0,
            "link": self._most(self.posterior) ** 0.5,
            "candidate in gap": self._most(rival * (self.is_free & self.in_gap)),
            "candidate in clause": self._most(rival * (self.is_free & self.in_clause)),
            "cue in gap": self._most(cue * self.in_gap),
            "cue in sentence": self._most(cue),
        }

    def wording(self, is_worded: Bools) -> Ragged:
        """The tokens that stand for each of these connectives, and none for the others.

        The aligner links the head of a phrase, so a spare word beside it needs only a weak tie,
        as "par" in "par ailleurs".
        """
        heads = self._renders
        has_previous = np.append(False, heads[:-1] & (np.diff(self.owners) == 0))[: len(heads)]
        has_next = np.append(heads[1:] & (np.diff(self.owners) == 0), False)[: len(heads)]
        is_tied = self.in_gap & (self.association > 0) | (self.posterior > 0)
        is_beside = (has_previous | has_next) & is_tied
        shown = heads | self.is_spare & is_beside
        shown &= is_worded[self.owners]
        return Ragged.grouped(self.tokens[shown], self.owners[shown], len(self.connectives))

    @cached_property
    def _renders(self) -> Bools:
        """Whether the token may stand for the connective. Weak ties need a surer link or place."""
        is_placed = (self.posterior >= CONFIDENT) | (self.posterior > 0) & self.in_clause
        is_known = self.association >= 2 * self.view.settings.min_association
        return self.is_spare & (
            (self.association >= USUAL) & (is_placed | self.in_gap)
            | is_known & (self.posterior >= SURE)
        )

    def _is_untranslated(self) -> Bools:
        """Whether links are missing up to the end of each one's clause, or from it onwards."""
        side = self.view.side
        firsts = side.candidates.tokens.firsts[self.connectives]
        begin, end = bounds(side.source, side.rows[self.connectives])
        stop = np.minimum(firsts + 7, end)
        has_clause = Ragged.ranges(firsts + 1, stop).count(side.is_word) >= 3
        shares = linked_share(side, begin, stop), linked_share(side, firsts, end)
        return has_clause & (np.minimum(*shares) < 0.25)

    def _most(self, values: Floats | Bools) -> Floats:
        """Each connective's greatest value."""
        return maxima(values, self.owners, len(self.connectives))
