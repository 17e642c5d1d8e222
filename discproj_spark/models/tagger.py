"""The linear tagger: logistic regression over a candidate's words and parse."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar, Self

import numpy as np

from discproj_spark.models.form_tagger import Candidates, FormTagger, Scores
from discproj_spark.models.linear.candidate import Candidate
from discproj_spark.models.linear.classifier import Classifier
from discproj_spark.models.protocol import Files
from discproj_spark.text.ragged import Bools, Floats, Ints


@dataclass
class Tagger(FormTagger):
    """The paper's classifier, for English and for any target language."""

    kind: ClassVar[str] = "classifier"
    format: ClassVar[int] = 2

    use: Classifier | None = None
    """Tells connectives from other uses. Without it, every match counts."""
    sense: Classifier | None = None
    argument_parser: str = field(default="none", kw_only=True)
    overlapping: bool = field(default=False, kw_only=True)

    @property
    def sense_labels(self) -> Sequence[str]:
        """The senses that it learnt."""
        return self.sense.labels if self.sense else ()

    def score(self, candidates: Candidates) -> Scores:
        """The two classifiers' probabilities."""
        self.check_parsed(candidates.batch)
        found = one_by_one(candidates)

        def senses(chosen: Ints) -> Floats:
            asked = [found[index] for index in chosen]
            return self.sense.distributions(asked) if self.sense else np.empty((len(asked), 0))

        use = self.use.probabilities(found) if self.use else np.ones(len(found))
        return Scores(use, senses)

    def ruled_out(self, candidates: Candidates) -> Bools:
        """Also those that the parse shows to grade the next word."""
        grades = candidates.each(lambda rule: rule.may_grade, bool)
        grades[grades] = [each.grades_next_word() for each in one_by_one(candidates.take(grades))]
        return super().ruled_out(candidates) | grades

    def to_files(self) -> tuple[dict[str, Any], Files]:
        """Its description as JSON data, and its weights."""
        classifiers = {"use": self.use, "sense": self.sense}
        groups = {name: each and asdict(each.features) for name, each in classifiers.items()}
        weights = {f"{n}.npz": each.to_bytes() for n, each in classifiers.items() if each}
        return self.description() | groups, weights

    @classmethod
    def from_files(cls, description: Mapping[str, Any], files: Files) -> Self:
        """The tagger that `to_files` gave."""
        use, sense = (
            description[name] and Classifier.from_bytes(files[f"{name}.npz"], description[name])
            for name in ("use", "sense")
        )
        return cls(use=use, sense=sense, **cls.shared_fields(description))


def one_by_one(candidates: Candidates) -> list[Candidate]:
    """The candidates as the objects that feature groups look at."""
    batch = candidates.batch
    documents = map(batch.documents.__getitem__, batch.rows(candidates.tokens).tolist())
    tokens = batch.within_text(candidates.tokens).tuples()
    families = candidates.each(lambda rule: rule.family, object)
    return list(map(Candidate, documents, tokens, candidates.forms, families))
