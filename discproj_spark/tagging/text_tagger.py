"""Raw text to connectives. The command, the Python API and evaluation all come through here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import isnan
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from discproj_spark.errors import DiscprojError
from discproj_spark.models.arguments import arguments
from discproj_spark.models.protocol import Model
from discproj_spark.tagging.identification import warn_of_other_language
from discproj_spark.text.analyser import Analyser
from discproj_spark.text.batch import Batch, batches
from discproj_spark.text.blocks import BLOCK, Block, analysed_blocks
from discproj_spark.text.connective import Annotation, TaggedConnective
from discproj_spark.text.document import Document, Parse, Tokens
from discproj_spark.text.parser_models import choose_parser

if TYPE_CHECKING:
    from discproj_spark.text.parser import Parser

T = TypeVar("T")

_BATCH = 30 * BLOCK
"""About how many characters are tagged at once."""
_PER_TEXT = 30  # What a text adds to its batch apart from characters, so that empty ones fill it.


@dataclass(repr=False, eq=False)
class ConnectiveTagger:
    """A model with all that it needs. It pickles whole, so it can be sent to other machines.

    >>> import discproj_spark
    >>> tagger = discproj_spark.load("de")
    >>> [each.text for each in tagger("Wir bleiben, weil es regnet.")]
    ['weil']
    """

    model: Model
    analyser: Analyser
    arguments: bool = True
    """Whether to find Arg1 and Arg2."""
    argument_parser: "Parser | None" = None
    """Parses the sentences that hold connectives, for a model that reads no parse itself."""
    _warned_of: set[str] = field(default_factory=set, init=False)

    @classmethod
    def of(cls, model: Model, *, arguments: bool = True) -> "ConnectiveTagger":
        """Load what the model needs, and what its arguments do."""
        analyser = Analyser.load(model.tokeniser or model.lang, model.parser)
        analyser = replace(analyser, speller=model.speller())
        wants_parser = arguments and not analyser.parser
        return cls(model, analyser, arguments, _argument_parser(model) if wants_parser else None)

    def __repr__(self) -> str:
        return f"<ConnectiveTagger for {self.model.lang}>"

    def __call__(self, text: str) -> list[TaggedConnective]:
        """The text's connectives from left to right."""
        return next(self.pipe([text]))

    def pipe(self, texts: Iterable[str | None]) -> Iterator[list[TaggedConnective]]:
        """The connectives of each text. On short texts this is faster than a call for each.

        A missing value (None, NaN or pandas' NA) has none.

        >>> import discproj_spark
        >>> texts = ["We left because it rained.", None, "Cats and dogs."]
        >>> [len(found) for found in discproj_spark.load("en").pipe(texts)]
        [1, 0, 0]
        """
        if isinstance(texts, str):
            raise TypeError("pipe() takes several texts. For one, call the tagger itself.")
        for text, blocks in self.blocks_of_each(map(_text_or_nothing, texts), str):
            yield [TaggedConnective.of(each, text) for b in blocks for each in b.annotations]

    def blocks(self, chunks: Iterable[str]) -> Iterator[Block]:
        """Tag one text that arrives in chunks, in bounded memory."""
        analysed = analysed_blocks(chunks, self.analyser)
        for blocks in text_batches(analysed, lambda block: block.text):
            yield from self.tag_batch(blocks, Batch.of([block.document for block in blocks]))

    def blocks_of_each(
        self, items: Iterable[T], text_of: Callable[[T], str]
    ) -> Iterator[tuple[T, Iterable[Block]]]:
        """Tag many texts, each apart from the others. Short ones share a batch."""
        longest = BLOCK // 10 if self.analyser.parser else BLOCK  # A parser's batch takes memory.
        for some in text_batches(items, text_of):
            texts = list(map(text_of, some))
            batch = self.analyser.batch(short := [text for text in texts if len(text) <= longest])
            blocks = [Block(0, *each) for each in zip(short, batch.documents, strict=True)]
            tagged = iter(self.tag_batch(blocks, batch))
            for item, text in zip(some, texts, strict=True):
                yield item, [next(tagged)] if len(text) <= longest else self.blocks([text])

    def in_full(self, block: Block) -> Document:
        """The block with a token for every visible character, and parsed if a parser is loaded."""
        if block.document.text == block.text and not self.argument_parser:
            return block.document
        analyser = replace(self.analyser, parser=self.analyser.parser or self.argument_parser)
        return analyser.batch([block.text], keep_markup=True).documents[0]

    def tag_batch(self, blocks: Sequence[Block], batch: Batch) -> list[Block]:
        """The blocks with their connectives. The batch holds their documents."""
        if not len(batch.starts):
            return list(blocks)
        warn_of_other_language(batch, self.model.lang, self._warned_of)
        verdicts = self.model.tag(batch)
        new_from = np.array([block.start for block in blocks])[batch.rows(verdicts.tokens)]
        is_new = batch.starts[verdicts.tokens.firsts] >= new_from
        found = verdicts.take(verdicts.accepted & is_new)
        rows, phrases = batch.rows(found.tokens).tolist(), batch.within_text(found.tokens).tuples()
        places, documents = list(zip(rows, phrases, strict=True)), batch.documents
        if self.argument_parser:
            documents = list(_partly_parsed(documents, places, self.argument_parser))
        annotations: list[list[Annotation]] = [[] for _ in blocks]
        for index, (row, tokens) in enumerate(places):
            document, offset = documents[row], blocks[row].offset
            sense, category = found.senses[index], found.categories[index]
            sides = arguments(document, tokens, category, sense) if self.arguments else ((), ())
            spans, arg1, arg2 = (
                tuple((offset + start, offset + end) for start, end in document.spans(each))
                for each in (tokens, *sides)
            )
            use, sure = float(found.probabilities[index]), float(found.sense_probabilities[index])
            senses, form = (sense,) if sense else (), found.forms[index]
            annotations[row].append(
                Annotation(spans, senses, arg1, arg2, use, form, None if isnan(sure) else sure)
            )
        return [b._replace(annotations=own) for b, own in zip(blocks, annotations, strict=True)]


def _partly_parsed(
    documents: Sequence[Document], connectives: Iterable[tuple[int, Tokens]], parser: "Parser"
) -> Iterator[Document]:
    """The documents. A sentence without connectives is not parsed, and gets a flat tree."""
    wanted = dict.fromkeys((row, documents[row].sentence_at(own[0])) for row, own in connectives)
    parsed = parser.parse(documents[row].excerpt(sentence) for row, sentence in wanted)
    for row, document in enumerate(documents):
        whole = Parse([], [], [], [], [])
        for sentence in document.sentences:
            blank = [""] * len(sentence)
            parse = next(parsed).parse if (row, sentence) in wanted else None
            whole.extend(parse or Parse(blank, blank, blank, blank, [0] * len(sentence)))
        yield replace(document, parse=whole)


def _argument_parser(model: Model) -> "Parser | None":
    if not (name := choose_parser(model.argument_parser, model.lang)):
        return None
    from discproj_spark.text.parser import load_parser

    try:
        return load_parser(name)
    except DiscprojError as error:
        raise type(error)(f"{error} Only arguments need it: --no-arguments does without.") from None


def _text_or_nothing(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    import pandas as pd

    if pd.isna(value) is not True:
        raise TypeError(f"Expected a string or a missing value, but got {value!r:.40}.")
    return ""


def text_batches(items: Iterable[T], text_of: Callable[[T], str]) -> Iterator[list[T]]:
    """The items in order, as many at a time as are tagged at once."""
    return batches(items, _BATCH, lambda item: len(text_of(item)) + _PER_TEXT)
