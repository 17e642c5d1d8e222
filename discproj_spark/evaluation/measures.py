"""Comparing one tagged connective with one gold connective."""

import re
from collections.abc import Iterable, Sequence

from discproj_spark.formats.annotated.offsets import place
from discproj_spark.text.document import Span
from discproj_spark.text.senses import at_level

_WORD = re.compile(r"\w+")


def sense_agrees(tagged: Sequence[str], gold: Sequence[str], level: int) -> bool:
    """Whether the tagged sense is either gold sense, at the level or as deep as that one goes."""
    return any(
        at_level(guess, min(level, sense.count(".") + 1)) == at_level(sense, level)
        for guess in tagged[:1]
        for sense in gold
    )


def word_overlap(text: str, tagged: Iterable[Span], gold: Iterable[Span]) -> float:
    """The F1 of the words in two arguments, from 0 to 1. Punctuation does not count."""
    ours, theirs = _words(text, tagged), _words(text, gold)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1.0


def _words(text: str, spans: Iterable[Span]) -> set[int]:
    return {word.start() for span in place(text, spans) for word in _WORD.finditer(text, *span)}
