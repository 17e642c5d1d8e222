"""From the evidence on each occurrence of a form to training targets, in the light of the rest."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from discproj_spark.projection.project import position
from discproj_spark.tagging.candidate import Candidate
from discproj_spark.tagging.examples import Example
from discproj_spark.tagging.linear import NO, YES, Target
from discproj_spark.tagging.syntax import VERBAL


class Occurrence(NamedTuple):
    """A candidate with the evidence on it."""

    candidate: Candidate
    example: Example


class Weighing(NamedTuple):
    """How much each kind of evidence counts against a candidate, where a link for it counts 1."""

    adverb: float = 0.25
    """A link from a clause's adverb to no connective. "This" or "in doing so" often renders one."""
    medial: float = 0.25
    unlisted: float = 1.0
    ui: float = 0.25
    other: float = 1.0
    unlinked: float = 0.0
    """The lack of a link."""
    ua: float = 0.0
    particles: bool = True
    """Whether a focus particle is no connective unless it opens a clause and modifies its verb."""

    def targets(self, found: Sequence[Occurrence], *, listed: bool | None) -> list[Target]:
        """A target for each occurrence of one form."""
        particle = self.particles and _is_particle(found)
        targets: list[Target] = []
        for candidate, example in found:
            yes, no = example.positive, example.negative
            modified, medial = _modified(candidate), _is_medial(candidate)
            if particle and modified and (medial or modified == "phrase"):
                targets.append({NO: 1.0})
                continue
            weight, un = self.other, self.unlinked
            if modified == "clause":
                un = self.ua
                if listed is False:
                    weight = self.unlisted if medial else self.ui
                else:
                    weight = self.medial if medial else self.adverb
            targets.append({YES: yes, NO: weight * no + un * (1 - yes - no)})
        return targets


def sure_rate(found: Sequence[Occurrence]) -> float | None:
    """The share of the evidence that speaks for an unambiguous form, or None for any other."""
    yes = sum(example.positive for _, example in found)
    rate = yes / (yes + sum(example.negative for _, example in found) + 1)
    return round(rate, 3) if rate > 0.8 and yes > 0.4 * len(found) else None


def _is_particle(found: Sequence[Occurrence]) -> bool:
    """Whether a form often singles out a phrase within its clause, as "also" and "only" do."""
    focusing = fmean(_modified(each) == "phrase" and _is_medial(each) for each, _ in found)
    return focusing > 0.3 and fmean(example.positive for _, example in found) < 0.45


def _is_medial(candidate: Candidate) -> bool:
    return position(candidate.document, candidate.tokens) == "medial"


def _modified(candidate: Candidate) -> str | None:
    """What a single adverb modifies: the "phrase" after it, or its "clause". None for the rest."""
    parse, top = candidate.document.parse, candidate.top
    if not parse or len(candidate.tokens) > 1 or parse.pos[top] != "ADV":
        return None
    head = parse.heads[top]
    return "phrase" if head > top and parse.pos[head] not in VERBAL else "clause"
