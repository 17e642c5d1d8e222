"""What every kind of model offers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import Field

from discproj_spark.errors import InputError
from discproj_spark.text.batch import Batch
from discproj_spark.text.ragged import Ragged
from discproj_spark.text.spelling import Speller
from discproj_spark.text.verdicts import Verdicts

Files = Mapping[str, bytes]
"""A model's files by name."""


class FormRule(NamedTuple):
    """What a tagger knows of a form, apart from its weights."""

    headword: str
    family: Annotated[str, Field(validation_alias="kind")] = ""
    """Forms of one family share weights, so that rare ones learn from common ones.
    Stored models call it `kind`."""
    probability: float | None = None
    """If set, every occurrence gets it, and the classifier is not asked."""
    sense: str | None = None
    """If set, every occurrence gets it, and the classifier is not asked."""
    entry: str | None = None
    """If set, the form is another spelling of this one, and is classified and reported as it."""
    may_grade: bool = False
    """Whether an occurrence that grades the next word ("however difficult") is ruled out."""
    category: str | None = None
    """coordinator, subordinator, preposition or adverbial. It places the arguments."""
    shields: bool = False
    """Whether it is no connective, and nor is any form inside it ("as soon as possible")."""
    marker: bool = False
    """Whether it gets a probability and a sense, but is never accepted ("to" of purpose)."""
    bias: float = 0.0
    """Log odds added to the classifier's: the form's base rate."""
    senses: tuple[tuple[str, float], ...] = ()
    """The form's own senses with their shares: a prior, which the context then moves."""
    allowed: tuple[str, ...] = ()
    """If set, the only senses that it gets. Any other gives way to the nearest of these."""
    filed_under: str | None = None
    """If set, the form is classified as itself, but reported as this one."""
    matched: bool = True
    """Whether it is looked for. If not, it may still lend its weights to other spellings."""


@dataclass
class Model(ABC):
    """Whatever tags connectives. It pickles, so that Spark can send it to executors."""

    kind: ClassVar[str]
    """Its name in `storage.KINDS`."""
    format: ClassVar[int]
    """Goes up whenever stored weights would be misread, as when a feature changes its meaning."""

    lang: str
    parser: str | None
    """The spaCy pipeline whose parses it learnt from."""
    _: KW_ONLY
    tokeniser: str | None = None
    """That of the text that it learnt from. The earliest models have none, and take `lang`."""
    argument_parser: str = "none"
    """With no `parser`, the one that places arguments: auto, none or a pipeline."""

    @abstractmethod
    def tag(self, batch: Batch) -> Verdicts:
        """The candidates from left to right, rejected ones too. None overlap."""

    @abstractmethod
    def to_files(self) -> tuple[dict[str, Any], Files]:
        """Its description as JSON data, and its weights."""

    @classmethod
    @abstractmethod
    def from_files(cls, description: Mapping[str, Any], files: Files) -> Self:
        """The model that `to_files` gave, in this format or an earlier one."""

    @property
    def needs_encoder(self) -> bool:
        """Whether it runs on XLM-R, which needs PyTorch and a download."""
        return False

    def check_parsed(self, batch: Batch) -> None:
        """Refuse text without the parse, in which the model would find next to nothing."""
        if self.parser and not all(each.parse for each in batch.documents if each.words):
            raise InputError(f"This model needs text that {self.parser} has parsed.")

    def speller(self) -> Speller:
        """What restores the accents of its forms' words in text to tag."""
        return Speller()

    def headword(self, form: str) -> str:
        """The form's readable spelling."""
        return form

    def senses_at(self, batch: Batch, connectives: Ragged) -> list[str | None]:
        """The sense of each of these, supposing that it is a connective."""
        return [None] * len(connectives)
