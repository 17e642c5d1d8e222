"""Tagged texts as streams of passages, which every output format is written from."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from discproj_spark.formats.annotated.conllu import Sentence, Word
from discproj_spark.formats.annotated.conllu_marks import words_in
from discproj_spark.text.blocks import Block
from discproj_spark.text.connective import Annotation
from discproj_spark.text.document import Span
from discproj_spark.text.phrase import GAP


@dataclass
class Passage:
    """A stretch of a text. Its offsets count from the start of that text."""

    start: int
    text: str
    context: str
    """The text just before, where an Arg1 may lie."""
    blocks: Sequence[Block]
    """Its tokens and connectives."""
    sentences: Sequence[Sentence] = ()
    """The passage as CoNLL-U, if it was read from that or is to be written so."""
    words: Sequence[Word] = ()
    """The words of the sentences, after those of the passage before."""
    from_conllu: bool = False

    def annotations(self) -> list[Annotation]:
        """Its connectives from left to right."""
        return [annotation for block in self.blocks for annotation in block.annotations()]

    def pieces(self) -> Iterator[tuple[str, Annotation | None]]:
        """Its text, cut into the parts of connectives and what lies before, between and after."""
        parts, done = {span: each for each in self.annotations() for span in each.spans}, 0
        for span in sorted(parts):
            start, end = span[0] - self.start, span[1] - self.start
            yield self.text[done:start], None
            yield self.text[start:end], parts[span]
            done = end
        yield self.text[done:], None

    def words_at(self, spans: Iterable[Span]) -> str:
        """The text of a connective or an argument, with " … " between its parts."""
        text, first = self.context + self.text, self.start - len(self.context)
        return GAP.join(text[start - first : end - first] for start, end in spans)

    def as_saved(self, annotation: Annotation) -> Annotation:
        """The connective by offsets into the file: in CoNLL-U, the FORM of each of its tokens."""

        def saved(spans: tuple[Span, ...]) -> tuple[Span, ...]:
            return tuple(dict.fromkeys(self.words[i].saved for i in words_in(self.words, spans)))

        if not self.from_conllu:
            return annotation
        spans, arg1, arg2 = map(saved, (annotation.spans, annotation.arg1, annotation.arg2))
        return replace(annotation, spans=spans, arg1=arg1, arg2=arg2)


@dataclass
class TaggedText:
    """A file, a line, a cell or a document of CoNLL-U. Read its passages before the next text."""

    doc: str
    """The name of its file."""
    lang: str
    headword: Callable[[str], str]
    """The spelling that its tagger has for a connective's form."""
    passages: Iterable[Passage]
    row: Mapping[str, object] = field(default_factory=dict)
    """For a line or a cell, `row` and perhaps `id`."""
    newdoc: str = ""
    """For a document of CoNLL-U, its id."""

    @property
    def name(self) -> str:
        """Its file, with the id of its document if it has one: "a.conllu#news_1"."""
        return f"{self.doc}#{self.newdoc}" if self.newdoc else self.doc
