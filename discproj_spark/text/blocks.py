"""Long texts in blocks, so that memory stays bounded.

Each block is analysed with the last sentence of the one before it, where an Arg1 may lie.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from discproj_spark.text.connective import Annotation
from discproj_spark.text.document import Document, Tokens
from discproj_spark.text.markup import BLOCK_TAGS
from discproj_spark.text.normalise import HIDDEN
from discproj_spark.text.phrase import as_form
from discproj_spark.text.sentences import SENTENCE_ENDS

BLOCK = 12_000
"""The most characters of new text in a block. The parser is slower on larger ones."""

_CONTEXT = 2_000
_CUTS = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        rf".*(?:\n[^\S\n]*\n|</(?:{BLOCK_TAGS})>\s*)",  # the last paragraph's end
        r".*[^\W\d]{4}[.!?][\"'”’»«)]*\s+(?=[^\sa-z])",  # a sentence's, after a whole word
        rf""".*[{"".join(SENTENCE_ENDS)}]\s""",
        r".*[。！？]",
        r".*\s",
    )
]


class Block(NamedTuple):
    """A stretch of a text."""

    offset: int
    """Where its text starts in the whole text."""
    text: str
    document: Document
    """Its tokens. In the document's own text, markup is hidden."""
    start: int = 0
    """Where the new text starts in `text`. What precedes it repeats the block before."""
    annotations: Sequence[Annotation] = ()
    """Once it is tagged, the connectives that begin in the new text, by offsets into the whole."""

    def head_tokens(self, annotation: Annotation) -> Tokens:
        """A gold connective without its modifiers: "before" in "two minutes before"."""
        spans = [(start - self.offset, end - self.offset) for start, end in annotation.spans]
        if not spans or spans[-1][1] <= 0 or spans[0][0] >= len(self.text):
            return ()
        tokens = self.document.tokens(spans)
        norms, head = self.document.norms, as_form(annotation.head or "").split()
        kept = tuple(token for token in tokens if norms[token] in head)
        return kept if head and [norms[token] for token in kept] == head else tokens


def analysed_blocks(
    chunks: Iterable[str], analyse: Callable[[list[str]], list[Document]]
) -> Iterator[Block]:
    """The blocks of a text that arrives in chunks. Where the chunks end makes no difference."""
    position, context = 0, ""
    for text in _stretches(chunks):
        (document,) = analyse([context + text])
        yield (block := Block(position - len(context), context + text, document, len(context)))
        position += len(text)
        context = _last_sentence(block)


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


def _last_sentence(block: Block) -> str:
    """The text from the last sentence on, if that is short and ends between two tokens."""
    document = block.document
    if not document.words or not (document.text[-1].isspace() or block.text[-1] in "。！？"):
        return ""
    start = document.starts[document.sentences[-1].start]
    text = block.text[len(document.text[:start].rstrip(HIDDEN)) :]
    return text if len(text) <= _CONTEXT else ""
