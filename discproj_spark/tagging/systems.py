"""The nine systems: the seven of Versley (2010, Figure 1), and two beyond it."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from discproj_spark.tagging.best import train_best
from discproj_spark.tagging.candidate import Candidate
from discproj_spark.tagging.classifier import Classifier
from discproj_spark.tagging.crf import train_crf
from discproj_spark.tagging.examples import Known, Labelled, Lists, TrainingSettings
from discproj_spark.tagging.features import Features
from discproj_spark.tagging.linear import NO, YES
from discproj_spark.tagging.tagger import Listed, Model, Tagger

log = logging.getLogger(__name__)


class System(NamedTuple):
    """A way to make a tagger."""

    summary: str
    needs_list: bool = False
    paper: tuple[float, float, float] | None = None
    """The paper's precision, recall and F1, on its own German gold."""


SYSTEMS = {
    "list-all": System("every match of the given list", True, (27.0, 94.9, 42.1)),
    "crf-refined": System("a CRF on grow-diag-final projections", False, (74.0, 41.9, 53.5)),
    "crf-intersect": System("a CRF on intersection projections", False, (83.9, 38.2, 52.5)),
    "list-classifier": System("a classifier of the given list's matches", True, (62.3, 76.5, 68.7)),
    "induced-classifier": System(
        "a classifier of the induced list's matches", False, (58.3, 56.6, 57.5)
    ),
    "list-crf": System("a CRF on projections in the given list", True, (74.7, 43.4, 54.9)),
    "induced-crf": System("a CRF on projections in the induced list", False, (70.2, 43.4, 53.6)),
    "best": System("classifiers of use and sense for the given list and the induced lexicon", True),
    "best-induced": System("classifiers of use and sense for the induced lexicon"),
}

_CRF_ROUNDS = 40


@dataclass(frozen=True)
class Training:
    """All that the systems learn from. The sample is in order of rank."""

    sample: Sequence[Labelled]
    lists: Lists
    settings: TrainingSettings
    lang: str
    parser: str | None

    def all(self) -> Iterator[tuple[str, Model]]:
        """Each system that there is enough to train, with a warning for the others."""
        untrained = []
        for name, system in SYSTEMS.items():
            if self.lists.given or not system.needs_list:
                if model := self.train(name):
                    yield name, model
                else:
                    untrained.append(name)
        if untrained:
            log.warning(
                "Too little data to train %s: no candidate translates an English connective. "
                "Add sentence pairs, or lower the thresholds under [induction].",
                ", ".join(untrained),
            )

    def train(self, system: str) -> Model | None:
        """One system, or None if it has no positive example."""
        given, paper, induced = self.lists.given, self.lists.paper, self.lists.induced
        match system:
            case "list-all":
                return Tagger(self.lang, self.parser, _listed(given))
            case "list-classifier":
                return self._classifier(system, given)
            case "induced-classifier":
                return self._classifier(system, paper)
            case "best":
                return train_best(self.sample, induced, given, self.lang, self.parser)
            case "best-induced":
                return train_best(self.sample, induced, {}, self.lang, self.parser)
        return self._crf(system)

    def _classifier(self, system: str, known: Mapping[str, Known]) -> Model | None:
        candidates, targets = [], []
        for _, document, examples in self.sample:
            for example in examples:
                if example.system == system:
                    candidates.append(Candidate(document, example.tokens, example.form))
                    targets.append({YES: example.positive, NO: example.negative})
        if not any(target[YES] for target in targets):
            return None
        features = Features(plain=("string", "tree" if self.parser else "words"))
        use = Classifier.train(features, candidates, targets)
        return Tagger(self.lang, self.parser, _listed(known), use)

    def _crf(self, system: str) -> Model | None:
        marked = (
            (document, [example.tokens for example in examples if example.system == system])
            for rank, document, examples in self.sample
            if rank < self.settings.crf_pairs
        )
        return train_crf(marked, self.lang, self.parser, _CRF_ROUNDS)


def _listed(known: Mapping[str, Known]) -> dict[str, Listed]:
    return {form: Listed(entry.headword) for form, entry in known.items()}
