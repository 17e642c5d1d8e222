"""Parsing only the sentences that hold connectives, for their arguments."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from discproj_spark.text.blocks import Block
from discproj_spark.text.document import Document, Parse

if TYPE_CHECKING:
    from discproj_spark.text.parser import Parser


def partly_parsed(blocks: Sequence[Block], parser: "Parser") -> Iterator[Document]:
    """The documents. A sentence without connectives gets a flat tree that marks its ends."""
    wanted = list(map(_with_connectives, blocks))
    parsed = parser.parse(
        block.document.excerpt(sentence)
        for block, sentences in zip(blocks, wanted, strict=True)
        for sentence in block.document.sentences
        if sentence in sentences
    )
    for block, sentences in zip(blocks, wanted, strict=True):
        whole = Parse([], [], [], [], [])
        for sentence in block.document.sentences:
            blank = [""] * len(sentence)
            parse = next(parsed).parse if sentence in sentences else None
            whole.extend(parse or Parse(blank, blank, blank, blank, [0] * len(sentence)))
        yield replace(block.document, parse=whole)


def _with_connectives(block: Block) -> set[range]:
    tokens = {token for each in block.connectives for token in each.tokens}
    return {each for each in block.document.sentences if not tokens.isdisjoint(each)}
