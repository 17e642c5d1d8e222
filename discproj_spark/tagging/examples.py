"""The training examples that each system draws from a sentence pair."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from pydantic import PositiveInt

from discproj_spark.projection.pair import AlignedPair
from discproj_spark.settings import Settings
from discproj_spark.tagging.evidence import Witness
from discproj_spark.tagging.paper_labels import judged_matches, listed_projections, projected
from discproj_spark.text.document import Document, Tokens
from discproj_spark.text.phrase import Matcher, phrase_at


class TrainingSettings(Settings):
    """How many pairs the systems learn from. Each smaller sample lies within the larger ones."""

    best_pairs: PositiveInt = 120_000
    """Pairs for `best` and `best-induced`."""
    classifier_pairs: PositiveInt = 40_000
    """Pairs for `list-classifier` and `induced-classifier`."""
    crf_pairs: PositiveInt = 10_000
    """Pairs for the four CRFs, which take the longest to train."""

    @property
    def pairs(self) -> int:
        """The size of the largest sample."""
        return max(self.best_pairs, self.classifier_pairs, self.crf_pairs)


class Known(NamedTuple):
    """What a list says of a form. Forms with one headword are spellings of one connective."""

    headword: str
    senses: tuple[str, ...] = ()


class GivenEntry(Protocol):
    """An entry as the readers of lists give it."""

    @property
    def headword(self) -> str: ...
    @property
    def forms(self) -> tuple[str, ...]: ...
    @property
    def senses(self) -> tuple[str, ...]: ...


@dataclass(frozen=True)
class Lists:
    """The lists of connectives in a run, by form."""

    given: Mapping[str, Known] = field(default_factory=dict)
    paper: Mapping[str, Known] = field(default_factory=dict)
    """The list as the paper induces it."""
    induced: Mapping[str, Known] = field(default_factory=dict)
    """The published lexicon."""

    @classmethod
    def of(
        cls,
        given: Iterable[GivenEntry],
        paper: Iterable[tuple[str, str]],
        induced: Iterable[tuple[str, str]],
    ) -> "Lists":
        """From the entries of a given list, and the form and headword of each induced one."""
        known: dict[str, Known] = {}
        for entry in given:
            for form in entry.forms:  # DiMLex has one entry for each part of speech of a word.
                first = known.get(form, Known(entry.headword))
                known[form] = first._replace(senses=first.senses + entry.senses)
        others = ({form: Known(word) for form, word in sorted(rows)} for rows in (paper, induced))
        return cls(known, *others)


class Example(NamedTuple):
    """Some target tokens, and the weights with which they count as a connective and as none."""

    system: str
    tokens: Tokens
    form: str
    positive: float = 1.0
    negative: float = 0.0
    sense: str | None = None


class Labelled(NamedTuple):
    """A target sentence with its examples."""

    rank: float
    """Its place in the shuffled corpus: a sample of n pairs holds the ranks below n."""
    document: Document
    examples: Sequence[Example]


class Labeller:
    """Projects examples for all systems. `best-induced` takes those of `best` that it lists."""

    def __init__(self, lists: Lists, settings: TrainingSettings) -> None:
        self._settings = settings
        self._paper = {"list": Matcher(lists.given), "induced": Matcher(lists.paper)}
        self._best = Matcher([*lists.given, *lists.induced])
        self._induced = frozenset(lists.induced)

    def __call__(self, pair: AlignedPair, rank: float) -> Iterator[Example]:
        if rank < self._settings.crf_pairs:
            yield from self._for_crfs(pair)
        if rank < self._settings.classifier_pairs:
            yield from self._for_classifiers(pair)
        if rank < self._settings.best_pairs:
            yield from self._for_best(pair)

    def _for_crfs(self, pair: AlignedPair) -> Iterator[Example]:
        for system, links in (
            ("crf-refined", pair.alignment.grow_diag_final),
            ("crf-intersect", pair.alignment.intersection),
        ):
            for tokens in projected(pair, links):
                yield Example(system, tokens, phrase_at(pair.target.norms, tokens))
        for name, matcher in self._paper.items():
            for match in listed_projections(pair, matcher.longest(pair.target)):
                yield Example(f"{name}-crf", *match)

    def _for_classifiers(self, pair: AlignedPair) -> Iterator[Example]:
        for name, matcher in self._paper.items():
            for match, positive in judged_matches(pair, matcher):
                yield Example(f"{name}-classifier", *match, float(positive), float(not positive))

    def _for_best(self, pair: AlignedPair) -> Iterator[Example]:
        if matches := self._best.all(pair.target):
            witness = Witness(pair)
            for tokens, form in matches:
                # Induction has shown that an entry's parts belong together; a list has not.
                evidence = witness.of(tokens, every_part=form not in self._induced)
                yield Example("best", tokens, form, *evidence)
