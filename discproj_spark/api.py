"""Tagging strings from Python."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from discproj_spark.formats.tagged import TaggedConnective
from discproj_spark.tagging.model import load_model, locate_model
from discproj_spark.tagging.tagger import Model
from discproj_spark.tagging.text import BLOCK, tag_blocks
from discproj_spark.text.parser import Parser, load_parser
from discproj_spark.text.tokenise import tokeniser

_BATCH = 64


@dataclass(frozen=True, repr=False)
class ConnectiveTagger:
    """A model with its parser. It pickles whole, so it can be sent to other machines."""

    model: Model
    parser: Parser | None

    def __repr__(self) -> str:
        return f"<ConnectiveTagger for {self.model.lang}>"

    def __call__(self, text: str) -> list[TaggedConnective]:
        """The text's connectives from left to right."""
        return next(self.pipe([text]))

    tag = __call__

    def pipe(self, texts: Iterable[str]) -> Iterator[list[TaggedConnective]]:
        """The connectives of each text. On short texts this is faster than a call for each."""
        if isinstance(texts, str):
            raise TypeError("pipe() takes several texts. For one, call the tagger itself.")
        remaining = iter(texts)
        while batch := list(islice(remaining, _BATCH)):
            short = self._tag_short([text for text in batch if _is_short(text)])
            yield from (next(short) if _is_short(text) else self._tag_long(text) for text in batch)

    def _tag_short(self, texts: list[str]) -> Iterator[list[TaggedConnective]]:
        documents = list(map(tokeniser(self.model.lang), texts))
        if self.parser:
            documents = list(self.parser.parse(documents))
        for document, candidates in zip(documents, self.model.tag(documents), strict=True):
            accepted = (each.annotation(document) for each in candidates if each.is_connective)
            yield [TaggedConnective.of(annotation, document.text) for annotation in accepted]

    def _tag_long(self, text: str) -> list[TaggedConnective]:
        blocks = tag_blocks(self.model, [text], parser=self.parser)
        return [TaggedConnective.of(each, text) for block in blocks for each in block.annotations()]


def _is_short(text: str) -> bool:
    """Whether a batch of such texts takes no more memory than a few blocks of a long one."""
    return len(text) <= BLOCK // 10 and any(map(str.isalnum, text))


def load(model: str | Path) -> ConnectiveTagger:
    """A shipped model ("en", "de"), a model's folder, or a run's recommended model."""
    loaded = load_model(locate_model(model))
    return ConnectiveTagger(loaded, load_parser(loaded.parser) if loaded.parser else None)
