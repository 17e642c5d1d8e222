"""Tagged texts as streams of passages, which every output format is written from."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from discproj_spark.formats.annotated.conllu import Line
from discproj_spark.text.blocks import Block
from discproj_spark.text.connective import Annotation
from discproj_spark.text.document import Span
from discproj_spark.text.phrase import GAP


class Passage(NamedTuple):
    """A tagged block of a text. Its offsets count from the start of that text."""

    block: Block
    lines: Sequence[Line] = ()
    """The block as CoNLL-U, if it was read from that or is to be written so."""
    words: Sequence[Line] = ()
    """The words among those lines, after those of the passage before, where an Arg1 may lie."""

    def pieces(self) -> Iterator[tuple[str, Annotation | None]]:
        """Its text, cut into the parts of connectives and what lies before, between and after."""
        block, done = self.block, self.block.start
        parts = {span: each for each in block.annotations for span in each.spans}
        for span in sorted(parts):
            start, end = span[0] - block.offset, span[1] - block.offset
            yield block.text[done:start], None
            yield block.text[start:end], parts[span]
            done = end
        yield block.text[done:], None

    def text_at(self, spans: Iterable[Span]) -> str:
        """The text of a connective or an argument, with " … " between its parts."""
        text, offset = self.block.text, self.block.offset
        return GAP.join(text[start - offset : end - offset] for start, end in spans)


class TaggedText(NamedTuple):
    """A file, a line, a cell or a document of CoNLL-U. Read its passages before the next text."""

    doc: str
    """The name of its file."""
    lang: str
    headword: Callable[[str], str]
    """The spelling that its tagger has for a connective's form."""
    passages: Iterable[Passage]
    row: Mapping[str, object] = {}
    """For a line or a cell, `row` and perhaps `id`."""
    newdoc: str = ""
    """For a document of CoNLL-U, its id."""

    @property
    def name(self) -> str:
        """Its file, with the id of its document if it has one: "a.conllu#news_1"."""
        return f"{self.doc}#{self.newdoc}" if self.newdoc else self.doc
