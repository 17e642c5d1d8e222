"""A connective, by tokens for the linguistics and by characters for files and scores."""

from dataclasses import dataclass, field

from discproj_spark.text.document import Document, Span, Tokens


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


@dataclass
class AnnotatedText:
    """A text and its explicit connectives."""

    name: str
    text: str
    annotations: list[Annotation] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Connective:
    """A tagger's verdict on a candidate."""

    tokens: Tokens
    form: str
    probability: float
    is_connective: bool
    sense: str | None = None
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
        )
