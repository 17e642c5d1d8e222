"""A batch of word-aligned sentence pairs, and projection over its links (Versley 2010, §3).

Tokens are places in a batch, so all pairs of a shard are projected at once.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from discproj_spark.text.batch import Batch
from discproj_spark.text.punctuation import is_mark
from discproj_spark.text.ragged import Bools, Floats, Ints, Ragged, offsets_of
from discproj_spark.text.verdicts import Verdicts

CONFIDENT = 0.1
"""The least product of the two directions' posteriors at which a link is believed."""


class Links(NamedTuple):
    """The two ends of each link, and its posterior. That is 1 in a symmetrised alignment."""

    sources: Ints
    targets: Ints
    posteriors: Floats

    def where(self, chosen: Bools) -> "Links":
        """The links at this mask."""
        return Links(self.sources[chosen], self.targets[chosen], self.posteriors[chosen])

    def without(self, other: "Links") -> "Links":
        """The links that are not among the other ones."""
        ours, theirs = (each.sources << 32 | each.targets for each in (self, other))
        return self.where(~np.isin(ours, theirs))

    def reversed(self) -> "Links":
        """The same links, from target to source."""
        return Links(self.targets, self.sources, self.posteriors)


@dataclass(eq=False)
class Aligned:
    """Sentences, their translations, and the links between their words.

    The source is English, except in the result of `reversed`.
    """

    source: Batch
    target: Batch
    candidates: Verdicts
    """Every potential connective of the source, whether the tagger accepted it or not."""
    intersection: Links
    grow_diag_final: Links
    likely: Links
    collocations: Links
    """Those of `grow_diag_final` that our aligner added to the heuristic's."""

    def reversed(self, candidates: Verdicts) -> "Aligned":
        """The same pairs with the sides exchanged, given the candidates of the target."""
        links = self.intersection, self.grow_diag_final, self.likely, self.collocations
        return Aligned(self.target, self.source, candidates, *map(Links.reversed, links))

    @cached_property
    def is_word(self) -> Bools:
        """Whether each source token is a word, and not punctuation."""
        return ~self.source.each_token(is_mark)

    @cached_property
    def marks(self) -> Bools:
        """Whether each target token is punctuation."""
        return self.target.each_token(is_mark)

    @cached_property
    def word_links(self) -> Links:
        """The likely links, less those of punctuation."""
        links = self.likely
        return links.where(self.is_word[links.sources] & ~self.marks[links.targets])

    @cached_property
    def confident(self) -> Links:
        """The word links on which the two directions agree."""
        return self.word_links.where(self.word_links.posteriors >= CONFIDENT)

    @cached_property
    def degrees(self) -> Ints:
        """How many confident links each target token has."""
        return np.bincount(self.confident.targets, minlength=len(self.marks))

    @cached_property
    def strength(self) -> Floats:
        """The posterior of each source token's best word link, or 0."""
        return maxima(self.word_links.posteriors, self.word_links.sources, len(self.is_word))

    @cached_property
    def rows(self) -> Ints:
        """The number of each candidate's pair."""
        return self.source.rows(self.candidates.tokens)

    @cached_property
    def candidate_links(self) -> Links:
        """The word links of the candidates. `sources` holds numbers of candidates."""
        tokens, links = self.candidates.tokens, self.word_links
        token, link = join(tokens.values, links.sources)
        return Links(tokens.owners[token], links.targets[link], links.posteriors[link])

    def covered(self, candidates: Ints | Bools) -> Bools:
        """Whether each source token is part of one of these candidates."""
        flags = np.zeros(len(self.is_word), bool)
        flags[self.candidates.tokens.take(candidates).values] = True
        return flags


def project(phrases: Ragged, links: Links) -> Ragged:
    """For each phrase, every target token that is linked to it. There may be gaps, or none."""
    tokens, found = join(phrases.values, links.sources)
    owners, targets, _ = tally(phrases.owners[tokens], links.targets[found])
    return Ragged(targets, offsets_of(np.bincount(owners, minlength=len(phrases))))


def overlaps(ours: Ragged, theirs: Ragged) -> tuple[Ints, Ints, Ints]:
    """Each of our phrases and each of theirs that share tokens, and how many they share."""
    left, right = join(ours.values, theirs.values)
    return tally(ours.owners[left], theirs.owners[right])


def nested(phrases: Ragged) -> tuple[Ints, Ints]:
    """Each phrase that lies wholly in a longer one, and that one."""
    inner, outer, shared = overlaps(phrases, phrases)
    holds = (shared == phrases.lengths[inner]) & (shared < phrases.lengths[outer])
    return inner[holds], outer[holds]


def join(left: Ints, right: Ints) -> tuple[Ints, Ints]:
    """An equi-join of small natural numbers: every `i` and `j` with `left[i] == right[j]`."""
    size = max(left.max(initial=0), right.max(initial=0)) + 1
    found = Ragged.grouped(np.arange(len(right)), right, size).take(left)
    return found.owners, found.values


def maxima(values: Floats | Bools, owners: Ints, size: int) -> Floats:
    """The greatest value of each owner, or 0."""
    best = np.zeros(size)
    np.maximum.at(best, owners, values.astype(float))
    return best


def tally(first: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct pairs of two columns, in order, and how often each occurs."""
    keys, counts = np.unique(first.astype(np.int64) << 32 | second, return_counts=True)
    return keys >> 32, keys & 0xFFFFFFFF, counts
