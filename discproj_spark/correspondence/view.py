"""A batch of pairs as one side sees it: the evidence that a word across answers to a connective."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from discproj_spark.correspondence.association import Associations
from discproj_spark.correspondence.places import Places, places
from discproj_spark.correspondence.settings import MatchSettings
from discproj_spark.projection.aligned import Aligned, join, maxima
from discproj_spark.text.ragged import Bools, Floats, Ints

SURE = 0.5
"""A link with this posterior needs little support from the rest of the corpus."""
_FAR = 1 << 20


@dataclass(eq=False)
class View:
    """Each method takes numbers of this side's candidates, and beside each something across."""

    side: Aligned
    across: Aligned
    """The same pairs, reversed."""
    associations: Associations
    settings: MatchSettings

    @cached_property
    def places(self) -> Places:
        """Where each candidate's counterpart would stand."""
        return places(self.side, self.across)

    def posterior(self, candidates: Ints, tokens: Ints) -> Floats:
        """The posterior of the best link from each candidate to the token, or 0."""
        links = self.side.candidate_links
        asked, link = join(tokens, links.targets)
        joins = links.sources[link] == candidates[asked]
        return maxima(links.posteriors[link[joins]], asked[joins], len(tokens))

    def association(self, candidates: Ints, tokens: Ints) -> Floats:
        """How closely the corpus ties each candidate's form to the token's word."""
        return self.associations.between(self.side, candidates, tokens)

    def ties(self, candidates: Ints, others: Ints) -> tuple[Floats, Floats]:
        """The best posterior and the best association among the words of each candidate across."""
        tokens = self.across.candidates.tokens.take(others)
        each = candidates[tokens.owners], tokens.values
        return (
            maxima(self.posterior(*each), tokens.owners, len(others)),
            maxima(self.association(*each), tokens.owners, len(others)),
        )

    def distance(self, candidates: Ints, others: Ints) -> Ints:
        """How many tokens each candidate across stands outside this one's translated clause."""
        clause, token = self.places.clause, self.across.candidates.tokens.firsts[others]
        starts, stops = clause.starts[candidates], clause.stops[candidates]
        return np.where(starts < stops, np.maximum(starts - token, token + 1 - stops).clip(0), _FAR)

    def in_gap(self, candidates: Ints, others: Ints) -> Bools:
        """Whether each candidate across stands just where this one's counterpart would."""
        return self.places.in_gap(candidates, self.across.candidates.tokens.firsts[others])
