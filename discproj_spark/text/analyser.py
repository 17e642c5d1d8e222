"""From raw text to the words and sentences that every tagger sees."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from discproj_spark.text.batch import Batch
from discproj_spark.text.document import Document
from discproj_spark.text.markup import without_markup
from discproj_spark.text.spelling import Speller, in_sentence_case
from discproj_spark.text.tokenise import tokeniser

if TYPE_CHECKING:
    from discproj_spark.text.parser import Parser


@dataclass(frozen=True)
class Analyser:
    """Hides markup, tokenises, respells, and parses if it has a parser. It pickles whole."""

    tokeniser: str
    parser: "Parser | None" = None
    speller: Speller = field(default_factory=Speller)

    @classmethod
    def load(cls, tokeniser: str, parser: str | None) -> "Analyser":
        """An analyser whose parser is the spaCy pipeline of that name, if any."""
        if parser is None:
            return cls(tokeniser)
        from discproj_spark.text.parser import load_parser

        return cls(tokeniser, load_parser(parser))

    def __call__(self, texts: Sequence[str]) -> list[Document]:
        return self.batch(texts).documents

    def batch(self, texts: Sequence[str], *, keep_markup: bool = False) -> Batch:
        """The texts' tokens and parses. Markup gives no tokens, unless it is to be kept."""
        batch = tokeniser(self.tokeniser).batch(
            texts if keep_markup else list(map(without_markup, texts))
        )
        batch = in_sentence_case(self.speller(batch))
        if not self.parser:
            return batch
        parsed = self.parser.parse(filter(len, batch.documents))
        return Batch.of([next(parsed) if each.words else each for each in batch.documents])
