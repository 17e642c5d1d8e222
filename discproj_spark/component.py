"""The spaCy component `discproj`.

spaCy imports this module whenever it makes a pipeline, so the tagger is imported only when used.
The component tags the document's text with the model's own tokeniser and parser, which is why
it gives the same result on any pipeline.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span

from discproj_spark.errors import InputError

if TYPE_CHECKING:
    from discproj_spark.api import ConnectiveTagger, TaggedConnective
    from discproj_spark.models.protocol import Files


@Language.factory(
    "discproj",
    default_config={"model": None, "spans_key": None, "arguments": True},
    assigns=["doc.spans"],
)
def make_component(
    nlp: Language, name: str, model: str | None, spans_key: str | None, arguments: bool
) -> "Component":
    """`model` is what `discproj tag --model` takes; by default, the pipeline's language.

    The span group is `connectives` or, if another component fills that, this component's name.

    >>> import spacy
    >>> nlp = spacy.blank("en")
    >>> _ = nlp.add_pipe("discproj")
    >>> doc = nlp("We left because it rained.")
    >>> [span._.arg2 for span in doc.spans["connectives"]]
    [[it rained]]
    """
    lang = nlp.lang or "xx"
    taken = [each.spans_key for _, each in nlp.components if isinstance(each, Component)]
    spans_key = spans_key or (name if "connectives" in taken else "connectives")
    return Component(model or lang, lang, spans_key, arguments)


class Component:
    """Fills a span group with one span for each part of each connective."""

    def __init__(self, model: str, lang: str, spans_key: str, arguments: bool) -> None:
        self._model, self._lang, self._arguments = model, lang, arguments
        self.spans_key = spans_key
        # Read on first use: a saved pipeline brings its own copy, and the original may be gone.
        self._files: Files = {}
        self._tagger: ConnectiveTagger | None = None
        _set_extensions()

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate(doc, self._load()(doc.text))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int | None = None) -> Iterator[Doc]:
        """The documents, tagged in batches of the tagger's own size."""
        originals, copies = tee(docs)
        return map(self._annotate, originals, self._load().pipe(doc.text for doc in copies))

    def _annotate(self, doc: Doc, connectives: list["TaggedConnective"]) -> Doc:
        spans = []
        for connective in connectives:
            for start, end in connective.spans:
                label, group = connective.sense or "", self.spans_key
                span = doc.char_span(start, end, label, alignment_mode="expand", span_id=group)
                if span is not None:
                    by_group = doc.user_data.setdefault(_key(span), {})
                    by_group[str(span.id)] = vars(connective) | {"start": span.start_char}
                    spans.append(span)
        doc.spans[self.spans_key] = sorted(spans, key=lambda span: span.start)
        return doc

    def _model_files(self) -> "Files":
        from discproj_spark.tagging.loading import files_of

        self._files = self._files or files_of(self._model)
        return self._files

    def _load(self) -> "ConnectiveTagger":
        if self._tagger is None:
            from discproj_spark.api import ConnectiveTagger
            from discproj_spark.models.storage import model_from

            model = model_from(self._model_files(), self._model)
            if self._lang not in (model.lang, "xx"):
                raise InputError(
                    f"The model {self._model} tags {model.lang}, but the pipeline's "
                    f"language is {self._lang}. Name a model for that language."
                )
            self._tagger = ConnectiveTagger.of(model, arguments=self._arguments)
        return self._tagger

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        """Save a copy of the model."""
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, content in self._model_files().items():
            Path(path, Path(name).name).write_bytes(content)

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> Self:
        """Use the saved copy."""
        from discproj_spark.models.storage import read_files

        self._files, self._tagger = read_files(Path(path)), None
        return self

    def to_bytes(self, exclude: Iterable[str] = ()) -> bytes:
        """A copy of the model."""
        return srsly.msgpack_dumps(self._model_files())

    def from_bytes(self, data: bytes, exclude: Iterable[str] = ()) -> Self:
        """Use that copy."""
        self._files, self._tagger = srsly.msgpack_loads(data), None
        return self


def _key(span: Span) -> Any:
    """A key like those of spaCy's extensions, which `Doc.from_docs` keeps and moves."""
    return "._.", "discproj", span.start_char, span.end_char


def _value(field: str, span: Span) -> Any:
    """A span's id names its group. A span of no group gets the first component's value."""
    by_group: dict[str, dict[str, Any]] = span.doc.user_data.get(_key(span), {})
    return (by_group.get(str(span.id)) or next(iter(by_group.values()), {})).get(field)


def _spans(field: str, span: Span) -> list[Span | None]:
    moved = span.start_char - (_value("start", span) or 0)  # since it was tagged
    offsets = ((start + moved, end + moved) for start, end in _value(field, span) or ())
    return [span.doc.char_span(start, end, alignment_mode="expand") for start, end in offsets]


def _set_extensions() -> None:
    """Getters over plain data, which survives being sent between processes."""
    for name, getter in {
        "connective": partial(_value, "text"),
        "sense": partial(_value, "sense"),
        "probability": partial(_value, "probability"),
        "sense_probability": partial(_value, "sense_probability"),
        "parts": partial(_spans, "spans"),
        "arg1": partial(_spans, "arg1"),
        "arg2": partial(_spans, "arg2"),
    }.items():
        Span.set_extension(name, getter=getter, force=True)
