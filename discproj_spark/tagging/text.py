"""Tagging raw text: the one path of `discproj tag`, the Python API and evaluation.

Text is cut into blocks, so memory stays bounded. Each block is parsed with the end of the one
before it, where an Arg1 may lie.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from discproj_spark.tagging.tagger import Model
from discproj_spark.text.connective import Annotation, Connective
from discproj_spark.text.document import Document, Span
from discproj_spark.text.tokenise import tokeniser

if TYPE_CHECKING:
    from discproj_spark.text.parser import Parser

BLOCK = 12_000
"""The most characters of new text in a block. The parser is slower on larger ones."""

_CONTEXT = 2_000
_CUTS = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        r".*\n[^\S\n]*\n",  # the last paragraph's end
        r".*[^\W\d]{4}[.!?][\"'”’»«)]*\s+(?=[^\sa-z])",  # a sentence's, after a whole word
        r".*[.!?。！？]\s",
        r".*\s",
    )
]


class Block(NamedTuple):
    """A tagged stretch of a text."""

    offset: int
    """Where the document's text starts in the whole text."""
    document: Document
    connectives: list[Connective]
    """The candidates in the new text, rejected ones too."""
    start: int
    """Where the new text starts in the document's. What precedes it repeats the block before."""

    def annotation(self, connective: Connective) -> Annotation:
        """A connective of this block by offsets into the whole text."""
        local = connective.annotation(self.document)
        spans, arg1, arg2 = map(self._shifted, (local.spans, local.arg1, local.arg2))
        return replace(local, spans=spans, arg1=arg1, arg2=arg2)

    def annotations(self) -> list[Annotation]:
        """The accepted connectives by offsets into the whole text."""
        return [self.annotation(each) for each in self.connectives if each.is_connective]

    def _shifted(self, spans: tuple[Span, ...]) -> tuple[Span, ...]:
        return tuple((start + self.offset, end + self.offset) for start, end in spans)


def analyse(text: str, lang: str, parser: "str | Parser | None") -> Document:
    """The text tokenised, and parsed if a pipeline is named."""
    document = tokeniser(lang)(text)
    if parser is None or not document.words:
        return document
    from discproj_spark.text.parser import load_parser

    return next((load_parser(parser) if isinstance(parser, str) else parser).parse([document]))


def tag_text(model: Model, text: str, *, arguments: bool = True) -> list[Annotation]:
    """The connectives of a text, from left to right."""
    blocks = tag_blocks(model, [text], arguments=arguments)
    return [annotation for block in blocks for annotation in block.annotations()]


def tag_blocks(
    model: Model, chunks: Iterable[str], *, arguments: bool = True, parser: "Parser | None" = None
) -> Iterator[Block]:
    """Tag one text that arrives in chunks. Where the chunks end makes no difference."""
    for block in analysed_blocks(chunks, model.lang, parser or model.parser):
        [tagged] = model.tag([block.document], arguments=arguments)
        starts = block.document.starts
        yield block._replace(connectives=[c for c in tagged if starts[c.tokens[0]] >= block.start])


def analysed_blocks(
    chunks: Iterable[str], lang: str, parser: "str | Parser | None"
) -> Iterator[Block]:
    """The blocks of a text, tokenised and parsed but not yet tagged."""
    position, context = 0, ""
    for text in _stretches(chunks):
        document = analyse(context + text, lang, parser)
        yield Block(position - len(context), document, [], len(context))
        position += len(text)
        context = _last_sentence(document)


def _stretches(chunks: Iterable[str]) -> Iterator[str]:
    rest = ""
    for chunk in chunks:
        rest += chunk
        start = 0
        while len(rest) - start > BLOCK:
            end = _cut(rest, start + BLOCK // 2, start + BLOCK)
            yield rest[start:end]
            start = end
        rest = rest[start:]
    if rest:
        yield rest


def _cut(text: str, earliest: int, latest: int) -> int:
    """The best place in a stretch of the text to end a block."""
    matches = (pattern.match(text, earliest, latest) for pattern in _CUTS)
    return next((match.end() for match in matches if match), latest)


def _last_sentence(document: Document) -> str:
    """The text from the last sentence on, if that is short and ends in white space."""
    if not document.words or not document.text[-1].isspace():
        return ""
    text = document.text[document.starts[document.sentences[-1].start] :]
    return text if len(text) <= _CONTEXT else ""
