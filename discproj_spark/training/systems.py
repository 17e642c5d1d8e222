"""The one table of systems: the seven of Versley (2010, Figure 1), and ours.

A new system is one row here, and one function from a `TrainingSet` to a model.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from pydantic import PositiveInt, field_validator

from discproj_spark.models.protocol import Model
from discproj_spark.models.transformer.tagger import JoinedTagger
from discproj_spark.models.transformer.transformer import LANGUAGES, Size, Transformer
from discproj_spark.projection.aligned import Aligned
from discproj_spark.settings import Settings
from discproj_spark.training.labels import Labels, TrainingSet
from discproj_spark.training.lists import Lists
from discproj_spark.training.network.recipes import projected_network
from discproj_spark.training.network.soft_labels import soft_labels
from discproj_spark.training.paper import recipes as paper
from discproj_spark.training.paper.labels import (
    intersected_projections,
    judged_matches,
    listed_projections,
    refined_projections,
)


class System(NamedTuple):
    """A way to make a tagger."""

    summary: str
    lists: tuple[str, ...]
    """The fields of `Lists` that it reads."""
    recipe: Callable[[TrainingSet], Model | None]
    labels: Callable[[Aligned, Lists], Labels] | None = None
    sample: str | None = None
    """The setting that says from how many pairs it learns."""
    paper: tuple[float, float, float] | None = None
    """The paper's precision, recall and F1, on its own German gold."""
    transformer: Size | None = None
    """The size of the transformer that joins it, in a language that the transformer knows."""

    def train(self, training: TrainingSet) -> Model | None:
        """Its tagger, or None if the training set has no positive example."""
        model = self.recipe(training)
        if model and self.transformer and training.lang in LANGUAGES:
            return replace(JoinedTagger.of(model), transformer=Transformer(self.transformer))
        return model

    @property
    def needs_parse(self) -> bool:
        """Whether it reads the target side's parses, in a language that has a parser."""
        return self.paper is not None

    @property
    def needs_list(self) -> bool:
        """Whether it waits for a given list. `best-encoder` takes the lists that there are."""
        return "given" in self.lists and self.transformer != "large"


SYSTEMS = {
    "list-all": System(
        "every match of the given list", ("given",),
        paper.every_match, paper=(27.0, 94.9, 42.1),
    ),
    "crf-refined": System(
        "a CRF on grow-diag-final projections", (),
        paper.crf, refined_projections, "crf_pairs", (74.0, 41.9, 53.5),
    ),
    "crf-intersect": System(
        "a CRF on intersection projections", (),
        paper.crf, intersected_projections, "crf_pairs", (83.9, 38.2, 52.5),
    ),
    "list-classifier": System(
        "a classifier of the given list's matches", ("given",),
        paper.classifier, judged_matches, "classifier_pairs", (62.3, 76.5, 68.7),
    ),
    "induced-classifier": System(
        "a classifier of the induced list's matches", ("paper",),
        paper.classifier, judged_matches, "classifier_pairs", (58.3, 56.6, 57.5),
    ),
    "list-crf": System(
        "a CRF on projections in the given list", ("given",),
        paper.crf, listed_projections, "crf_pairs", (74.7, 43.4, 54.9),
    ),
    "induced-crf": System(
        "a CRF on projections in the induced list", ("paper",),
        paper.crf, listed_projections, "crf_pairs", (70.2, 43.4, 53.6),
    ),
    "best": System(
        "a network for the given list and the induced lexicon, with the small transformer",
        ("given", "induced"), projected_network, soft_labels, "best_pairs", transformer="small",
    ),
    "best-induced": System(
        "a network for the induced lexicon, with the small transformer",
        ("induced",), projected_network, soft_labels, "best_pairs", transformer="small",
    ),
    "best-encoder": System(
        "a network for all the run's lists, with the large transformer",
        ("given", "induced"), projected_network, soft_labels, "best_pairs", transformer="large",
    ),
}  # fmt: skip


class TrainingSettings(Settings):
    """Which systems are trained, and on how many pairs. A smaller sample lies within a larger."""

    systems: list[str] | None = None
    """The systems to train, such as `["best-induced"]`. By default, all that the run allows."""
    best_pairs: PositiveInt = 120_000
    """Pairs for `best`, `best-induced` and `best-encoder`."""
    classifier_pairs: PositiveInt = 40_000
    """Pairs for `list-classifier` and `induced-classifier`."""
    crf_pairs: PositiveInt = 20_000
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
            and (with_encoder or system.transformer != "large")
        }

    @property
    def parsed_pairs(self) -> int:
        """How many pairs need a parse of the target side."""
        systems = (SYSTEMS[name] for name in self.systems or SYSTEMS)
        return max((self.pairs(each) for each in systems if each.needs_parse), default=0)

    def pairs(self, system: System) -> int:
        """The size of a system's sample."""
        return getattr(self, system.sample) if system.sample else 0
