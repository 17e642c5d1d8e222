"""The one table of systems: the seven of Versley (2010, Figure 1), and ours.

A new system is one row here, and one function from a `Lesson` to a model.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

from pydantic import PositiveInt, field_validator

from discproj_spark.models.protocol import Model
from discproj_spark.projection.aligned import Aligned
from discproj_spark.settings import Settings
from discproj_spark.training import paper
from discproj_spark.training.evidence import weighed_matches
from discproj_spark.training.labels import Labels, Lesson
from discproj_spark.training.lists import Lists
from discproj_spark.training.paper_labels import (
    intersected_projections,
    judged_matches,
    listed_projections,
    refined_projections,
)
from discproj_spark.training.teaching import train_taught, train_with_encoder
from discproj_spark.training.weighted import PARSED_PAIRS


class System(NamedTuple):
    """A way to make a tagger."""

    summary: str
    rank: int
    """A run recommends its system of the lowest rank. No gold has a say in it."""
    lists: tuple[str, ...]
    """The fields of `Lists` that it reads."""
    recipe: Callable[[Lesson], Model | None]
    labels: Callable[[Aligned, Lists], Labels] | None = None
    sample: str | None = None
    """The setting that says from how many pairs it learns."""
    paper: tuple[float, float, float] | None = None
    """The paper's precision, recall and F1, on its own German gold."""
    version: int = 1
    """Goes up when the same lesson would give another model."""
    needs_parse: bool = True
    """Whether it reads the target side's parses, in a language that has a parser."""
    encoder: Literal["teaches", "needed"] | None = None
    """What `--encoder` is to it."""

    @property
    def needs_list(self) -> bool:
        """Whether it waits for a given list. The encoder's takes the lists that there are."""
        return "given" in self.lists and self.encoder != "needed"


SYSTEMS = {
    "list-all": System(
        "every match of the given list", 9, ("given",),
        paper.every_match, paper=(27.0, 94.9, 42.1),
    ),
    "crf-refined": System(
        "a CRF on grow-diag-final projections", 8, (),
        paper.crf, refined_projections, "crf_pairs", (74.0, 41.9, 53.5),
    ),
    "crf-intersect": System(
        "a CRF on intersection projections", 7, (),
        paper.crf, intersected_projections, "crf_pairs", (83.9, 38.2, 52.5),
    ),
    "list-classifier": System(
        "a classifier of the given list's matches", 3, ("given",),
        paper.classifier, judged_matches, "classifier_pairs", (62.3, 76.5, 68.7),
    ),
    "induced-classifier": System(
        "a classifier of the induced list's matches", 4, ("paper",),
        paper.classifier, judged_matches, "classifier_pairs", (58.3, 56.6, 57.5),
    ),
    "list-crf": System(
        "a CRF on projections in the given list", 5, ("given",),
        paper.crf, listed_projections, "crf_pairs", (74.7, 43.4, 54.9),
    ),
    "induced-crf": System(
        "a CRF on projections in the induced list", 6, ("paper",),
        paper.crf, listed_projections, "crf_pairs", (70.2, 43.4, 53.6),
    ),
    "best": System(
        "a network for the use and sense of the given list and the induced lexicon", 1,
        ("given", "induced"), train_taught, weighed_matches, "best_pairs",
        encoder="teaches", version=3,
    ),
    "best-induced": System(
        "a network for the use and sense of the induced lexicon", 2,
        ("induced",), train_taught, weighed_matches, "best_pairs",
        encoder="teaches", version=3,
    ),
    "best-encoder": System(
        "a head on a multilingual encoder, joined with the network, for all the run's lists", 0,
        ("given", "induced"), train_with_encoder, weighed_matches, "best_pairs",
        needs_parse=False, encoder="needed",
    ),
}  # fmt: skip

RECOMMENDED = sorted(SYSTEMS, key=lambda name: SYSTEMS[name].rank)


class TrainingSettings(Settings):
    """Which systems are trained, and on how many pairs. A smaller sample lies within a larger."""

    systems: list[str] | None = None
    """The systems to train, such as `["best-induced"]`. By default, all that the run allows."""
    best_pairs: PositiveInt = 120_000
    """Pairs for `best`, `best-induced` and `best-encoder`."""
    classifier_pairs: PositiveInt = 40_000
    """Pairs for `list-classifier` and `induced-classifier`."""
    crf_pairs: PositiveInt = 10_000
    """Pairs for the four CRFs, which take the longest to train."""

    @field_validator("systems", mode="before")
    @classmethod
    def _known(cls, names: object) -> object:
        names = names.replace(",", " ").split() if isinstance(names, str) else names
        if isinstance(names, list) and (not names or set(map(str, names)) - SYSTEMS.keys()):
            raise ValueError(f"choose one or more of {', '.join(SYSTEMS)}")
        return names

    def chosen(self, lists: Lists, with_encoder: bool = False) -> dict[str, System]:
        """The systems that a run trains."""
        return {
            name: system
            for name, system in SYSTEMS.items()
            if name in (self.systems or SYSTEMS)
            and (lists.given or not system.needs_list)
            and (with_encoder or system.encoder != "needed")
        }

    @property
    def parsed_pairs(self) -> int:
        """How many pairs need a parse of the target side."""
        systems = (SYSTEMS[name] for name in self.systems or SYSTEMS)
        sizes = (
            min(self.pairs(each), PARSED_PAIRS) if each.recipe is train_taught else self.pairs(each)
            for each in systems
            if each.needs_parse
        )
        return max(sizes, default=0)

    def pairs(self, system: System) -> int:
        """The size of a system's sample."""
        return getattr(self, system.sample) if system.sample else 0
