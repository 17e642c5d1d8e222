"""The one tagger for English and any target language: candidates, use, sense, arguments."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol

from pydantic import TypeAdapter

from discproj_spark.tagging.arguments import with_arguments
from discproj_spark.tagging.candidate import Candidate
from discproj_spark.tagging.classifier import Classifier
from discproj_spark.text.connective import Connective
from discproj_spark.text.document import SENTENCE_ENDS, Document, Tokens
from discproj_spark.text.phrase import GAP, Match, Matcher, as_form, phrase_at

_BATCH = 256


class Model(Protocol):
    """Whatever tags connectives. It pickles, so that Spark can send it to executors."""

    kind: ClassVar[str]
    """Its name in `model.KINDS`."""
    lang: str
    parser: str | None

    def headword(self, form: str) -> str:
        """The form's readable spelling."""

    def tag(
        self, documents: Sequence[Document], *, arguments: bool = True
    ) -> list[list[Connective]]:
        """Each document's candidates from left to right, rejected ones too. None overlap."""

    def write(self, folder: Path) -> dict[str, Any]:
        """Store its files in the folder, and return the rest of it as JSON data."""


class Listed(NamedTuple):
    """What a tagger knows of a form."""

    headword: str
    kind: str = ""
    """Forms of one kind share weights, so that rare ones learn from common ones."""
    probability: float | None = None
    """If set, every occurrence gets it, and the classifier is not asked."""
    sense: str | None = None
    """If set, every occurrence gets it, and the classifier is not asked."""
    entry: str | None = None
    """If set, the form is another spelling of this one, and is classified and reported as it."""
    may_grade: bool = False
    """Whether an occurrence that grades the next word ("however difficult") is ruled out."""


@dataclass
class Tagger:
    """Finds listed forms, and classifies each occurrence."""

    kind: ClassVar[str] = "classifier"

    lang: str
    parser: str | None
    forms: dict[str, Listed]
    use: Classifier | None = None
    """Tells connectives from other uses. Without it, every match counts."""
    sense: Classifier | None = None
    threshold: float = 0.5
    overlapping: bool = False
    """Whether a rejected match gives way to the shorter ones in it. The paper's does not."""

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.forms)

    def headword(self, form: str) -> str:
        """The form's readable spelling: "außerdem" for "ausserdem"."""
        return self.forms[form].headword if form in self.forms else form

    def candidate(self, document: Document, tokens: Tokens) -> Candidate:
        """Any tokens as a candidate, whether or not their form is listed."""
        return self._candidate(document, tokens, phrase_at(document.norms, tokens))

    def _candidate(self, document: Document, tokens: Tokens, form: str) -> Candidate:
        listed = self.forms.get(form) or Listed(form)
        return Candidate(document, tokens, listed.entry or form, listed.kind)

    def candidates(self, document: Document) -> list[Candidate]:
        """The matches to classify. The parts of one never lie either side of a full stop."""
        matches = [
            match
            for match in self._matcher.all(document)
            if GAP not in match.form or not _crosses_full_stop(document, match)
        ]
        found = [self._candidate(document, *match) for match in matches]
        if self.overlapping:
            return found
        return [found[index] for index in _disjoint(found, [1.0] * len(found), 0.0)]

    def probabilities(self, candidates: Sequence[Candidate]) -> list[float]:
        """How likely each candidate is to be a connective."""
        fixed = list(map(self._fixed_probability, candidates))
        asked = [each for each, known in zip(candidates, fixed, strict=True) if known is None]
        answers = iter(self.use.probabilities(asked) if self.use else [1.0] * len(asked))
        return [next(answers) if known is None else known for known in fixed]

    def _fixed_probability(self, candidate: Candidate) -> float | None:
        listed = self.forms[candidate.form]
        return 0.0 if listed.may_grade and candidate.grades_next_word() else listed.probability

    def senses(self, candidates: Sequence[Candidate]) -> list[str | None]:
        """Each candidate's sense, supposing that it is a connective."""
        guesses = self.sense.senses(candidates) if self.sense else [None] * len(candidates)
        listed = (self.forms.get(candidate.form) for candidate in candidates)
        return [
            entry.sense if entry and entry.sense else guess
            for entry, guess in zip(listed, guesses, strict=True)
        ]

    def tag(
        self, documents: Sequence[Document], *, arguments: bool = True
    ) -> list[list[Connective]]:
        """Each document's candidates from left to right, rejected ones too. None overlap."""
        tagged = []
        for start in range(0, len(documents), _BATCH):
            tagged += self._tag_batch(documents[start : start + _BATCH])
        return list(map(with_arguments, documents, tagged)) if arguments else tagged

    def _tag_batch(self, documents: Sequence[Document]) -> list[list[Connective]]:
        candidates = list(map(self.candidates, documents))
        scores = iter(self.probabilities([each for found in candidates for each in found]))
        verdicts = []
        for found in candidates:
            probabilities = [next(scores) for _ in found]
            kept = _disjoint(found, probabilities, self.threshold)
            verdicts.append([(found[index], probabilities[index]) for index in kept])
        accepted = [each for found in verdicts for each, p in found if p >= self.threshold]
        senses = iter(self.senses(accepted))
        return [
            [
                Connective(each.tokens, each.form, p, True, next(senses))
                if p >= self.threshold
                else Connective(each.tokens, each.form, p, False)
                for each, p in found
            ]
            for found in verdicts
        ]

    def extended(self, listed: Iterable[Listed]) -> "Tagger":
        """A copy that also finds these headwords. What it knew of one of them is replaced."""
        added = {as_form(each.headword): each for each in listed}
        return replace(self, forms=self.forms | added)

    def write(self, folder: Path) -> dict[str, Any]:
        """Store the weights in the folder, and return the rest as JSON data."""
        return {
            "lang": self.lang,
            "parser": self.parser,
            "threshold": self.threshold,
            "overlapping": self.overlapping,
            "use": self.use and self.use.write(folder / "use.npz"),
            "sense": self.sense and self.sense.write(folder / "sense.npz"),
            "forms": {form: listed._asdict() for form, listed in self.forms.items()},
        }

    @classmethod
    def read(cls, folder: Path, description: dict[str, Any]) -> "Tagger":
        """The tagger that `write` stored and described."""
        use, sense = (
            description[name] and Classifier.read(folder / f"{name}.npz", description[name])
            for name in ("use", "sense")
        )
        return cls(
            lang=description["lang"],
            parser=description["parser"],
            forms=TypeAdapter(dict[str, Listed]).validate_python(description["forms"]),
            use=use,
            sense=sense,
            threshold=float(description["threshold"]),
            overlapping=description["overlapping"],
        )


def _crosses_full_stop(document: Document, match: Match) -> bool:
    return not SENTENCE_ENDS.isdisjoint(document.words[match.tokens[0] : match.tokens[-1]])


def _disjoint(
    candidates: Sequence[Candidate], probabilities: Sequence[float], threshold: float
) -> Iterable[int]:
    """Indices of candidates that share no token: accepted ones first, then longer, then tighter.

    A phrase that is ruled out ("as soon as possible") ranks as accepted, to shield what it holds.
    """
    tokens = [token for candidate in candidates for token in candidate.tokens]
    if len(tokens) == len(set(tokens)):
        return range(len(candidates))

    def rank(index: int) -> tuple[bool, int, int]:
        tokens = candidates[index].tokens
        return 0 < probabilities[index] < threshold, -len(tokens), tokens[-1] - tokens[0]

    taken: set[int] = set()
    kept = []
    for index in sorted(range(len(candidates)), key=rank):
        if taken.isdisjoint(candidates[index].tokens):
            taken.update(candidates[index].tokens)
            kept.append(index)
    return sorted(kept)
