"""A connective, by characters: as files and scores have it, and as users get it."""

from dataclasses import dataclass, field
from typing import Self

from discproj_spark.text.document import Span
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
    """The connective without its modifiers: a tagger's form, or the head that gold names."""
    sense_probability: float | None = None


@dataclass
class AnnotatedText:
    """A text and its explicit connectives."""

    name: str
    text: str
    annotations: list[Annotation] = field(default_factory=list)
    lang: str | None = None
    """Its language, where the gold's file says so."""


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
