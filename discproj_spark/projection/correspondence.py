"""Matching the connectives of a sentence pair with each other."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import product

from pydantic import Field, PositiveInt

from discproj_spark.alignment.links import Link
from discproj_spark.projection.pair import AlignedPair
from discproj_spark.projection.project import confident_links, is_mark, project
from discproj_spark.settings import Settings
from discproj_spark.text.connective import Connective
from discproj_spark.text.document import Document, Tokens

Known = Set[tuple[str, str]]
"""Pairs of an English and a target form that are known to translate each other."""


class MatchSettings(Settings):
    """How the connectives of the two sides are matched."""

    min_known: PositiveInt = 2
    """How often two connectives must translate each other to be matched without a link."""
    max_distance: float = Field(default=0.35, ge=0, le=1)
    """How far apart they may then stand, as a share of the sentence's length."""
    min_linked: float = Field(default=0.35, ge=0, le=1)
    """A pair is suspect if a smaller share of either side's words has a confident link."""


class Status(StrEnum):
    """What answers to a connective on the other side."""

    LINKED = "linked"
    KNOWN = "known counterpart"
    OTHER_WORDING = "other wording"
    NONE = "no counterpart"
    SUSPECT = "suspect pair"


@dataclass(frozen=True)
class Correspondence:
    """A connective of one side, and its counterpart if it has one."""

    status: Status
    source: Connective | None
    target: Connective | None
    wording: Tokens = ()
    """The other side's tokens, where the status is other wording."""


@dataclass
class _Side:
    """One sentence of a pair. Its links lead from its own tokens to the other's."""

    document: Document
    candidates: list[Connective]
    links: list[Link]
    claimed: set[int] = field(default_factory=set)

    def linked_share(self) -> float:
        words = sum(not is_mark(word) for word in self.document.words)
        return len({own for own, _ in self.links}) / max(words, 1)

    def place(self, candidate: Connective) -> float:
        return candidate.tokens[0] / len(self.document)

    def is_free(self, candidate: Connective) -> bool:
        """A rejected candidate that translates some other word has another use here."""
        return candidate.is_connective or not project(candidate.tokens, self.links)

    def unclaimed(self) -> list[Connective]:
        return [c for c in self.candidates if c.is_connective and self.claimed.isdisjoint(c.tokens)]


def correspondences(
    pair: AlignedPair, targets: list[Connective], known: Known, settings: MatchSettings
) -> Iterator[Correspondence]:
    """Each accepted connective of either side, once. `targets` holds rejected candidates too."""
    links = confident_links(pair)
    source = _Side(pair.source, pair.candidates, links)
    target = _Side(pair.target, targets, [(t, s) for s, t in links])
    for _, status, english, other in sorted(
        _options(source, target, known, settings), key=lambda option: option[0]
    ):
        if source.claimed.isdisjoint(english.tokens) and target.claimed.isdisjoint(other.tokens):
            source.claimed.update(english.tokens)
            target.claimed.update(other.tokens)
            yield Correspondence(status, english, other)
    suspect = min(source.linked_share(), target.linked_share()) < settings.min_linked
    for side in (source, target):
        for connective in side.unclaimed():
            wording = () if suspect else project(connective.tokens, side.links)
            status = Status.SUSPECT if suspect else Status.OTHER_WORDING if wording else Status.NONE
            both = (connective, None) if side is source else (None, connective)
            yield Correspondence(status, *both, wording)


def _options(
    source: _Side, target: _Side, known: Known, settings: MatchSettings
) -> Iterator[tuple[tuple[float, ...], Status, Connective, Connective]]:
    """The possible matches, each with a rank: linked, accepted and close ones come first."""
    for english, other in product(source.candidates, target.candidates):
        rejected = 2 - english.is_connective - other.is_connective
        if rejected == 2:
            continue
        distance = abs(source.place(english) - target.place(other))
        if any(s in english.tokens and t in other.tokens for s, t in source.links):
            yield (0, rejected, distance), Status.LINKED, english, other
        elif (
            (english.form, other.form) in known
            and distance <= settings.max_distance
            and source.is_free(english)
            and target.is_free(other)
        ):
            yield (1, rejected, distance), Status.KNOWN, english, other
