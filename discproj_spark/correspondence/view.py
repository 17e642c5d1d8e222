"""A batch of pairs as one side sees it: the evidence that a word across answers to a connective."""

from itertools import repeat
from typing import NamedTuple

import numpy as np

from discproj_spark.correspondence.association import ANY, Associations
from discproj_spark.correspondence.places import places
from discproj_spark.projection.aligned import Aligned, join, maxima
from discproj_spark.text.ragged import Bools, Floats, Ints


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
        self._clause, *self._gaps = places(side, across)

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
