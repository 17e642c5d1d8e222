"""A connective, by tokens for the linguistics and by characters for files and scores."""

from dataclasses import dataclass, field, replace
from typing import Self

from discproj_spark.text.document import Document, Span, Tokens
from discproj_spark.text.phrase import GAP


@dataclass(frozen=True, slots=True)
class Annotation:
    """A connective by character offsets, which compare across tokenisations."""

    spans: tuple[Span, ...]
    senses: tuple[str, ...] = ()
    """A tagger gives at most one; gold may give two."""
    arg1: tuple[Span, ...] = ()
    arg2: tuple[Span, ...] = ()
    probability: float | None = None
    head: str | None = None
    """The connective without its modifiers, where the gold names it."""
    sense_probability: float | None = None

    def shifted(self, by: int) -> "Annotation":
        """The same, in a text that starts so many characters earlier."""
        spans, arg1, arg2 = (
            tuple((start + by, end + by) for start, end in part)
            for part in (self.spans, self.arg1, self.arg2)
        )
        return replace(self, spans=spans, arg1=arg1, arg2=arg2)


@dataclass
class AnnotatedText:
    """A text and its explicit connectives."""

    name: str
    text: str
    annotations: list[Annotation] = field(default_factory=list)
    lang: str | None = None
    """Its language, where the gold's file says so."""


@dataclass(frozen=True, slots=True)
class Connective:
    """A tagger's verdict on a candidate."""

    tokens: Tokens
    form: str
    probability: float
    is_connective: bool
    sense: str | None = None
    sense_probability: float | None = None
    """The probability of the sense's class at level 2, if the model gives one."""
    category: str | None = None
    """The syntactic class, which places the arguments."""
    arg1: Tokens = ()
    arg2: Tokens = ()

    def annotation(self, document: Document) -> Annotation:
        """The same connective by character offsets into the document's text."""
        return Annotation(
            spans=tuple(document.spans(self.tokens)),
            senses=(self.sense,) if self.sense else (),
            arg1=tuple(document.spans(self.arg1)),
            arg2=tuple(document.spans(self.arg2)),
            probability=self.probability,
            sense_probability=self.sense_probability,
        )


@dataclass(frozen=True)
class TaggedConnective:
    """A connective in a text. Spans are `[start, end)` character offsets, one for each part."""

    text: str
    spans: tuple[Span, ...]
    probability: float | None
    sense: str | None
    arg1: tuple[Span, ...]
    arg2: tuple[Span, ...]
    sense_probability: float | None = None
    """How likely the sense is right at level 2. None if the model does not say."""

    @classmethod
    def of(cls, annotation: Annotation, text: str, start: int = 0) -> Self:
        """The annotation with its words. `text` begins at the offset `start`."""
        return cls(
            text=GAP.join(text[first - start : end - start] for first, end in annotation.spans),
            spans=annotation.spans,
            probability=annotation.probability and round(annotation.probability, 4),
            sense=next(iter(annotation.senses), None),
            arg1=annotation.arg1,
            arg2=annotation.arg2,
            sense_probability=annotation.sense_probability
            and round(annotation.sense_probability, 4),
        )
