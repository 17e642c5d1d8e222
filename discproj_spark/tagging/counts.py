"""A text's words, and its connectives by sense or by word."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable

from discproj_spark.text.blocks import Block
from discproj_spark.text.connective import Annotation
from discproj_spark.text.senses import HIERARCHY, at_level

KEYS: dict[str, list[str]] = {
    "sense1": list(dict.fromkeys(at_level(sense, 1) for sense in HIERARCHY)),
    "sense2": list(HIERARCHY),
    "sense": [],
    "connective": [],
}
"""What connectives can be counted by, and the values that get a row in every text."""

_LEVELS = {"sense1": 1, "sense2": 2, "sense": 3}
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")

CountRow = tuple[str | None, int, float]
"""A value of the key, a text's connectives with that value, and those per 1,000 words."""


def count_columns(by: str) -> list[str]:
    """The names of a text's number of words, and of a `CountRow`'s fields."""
    return ["words", by, "count", "per_1000_words"]


def count_text(
    blocks: Iterable[Block], headword: Callable[[str], str], by: str
) -> tuple[int, list[CountRow]]:
    """A tagged text's words, which have a letter or a digit, and at least one row of counts."""

    def value(connective: Annotation) -> str | None:
        if by == "connective":
            return headword(connective.head or "")
        return at_level(connective.senses[0], _LEVELS[by]) if connective.senses else None

    words, found = 0, Counter[str | None]()
    for block in blocks:
        tokens = block.document.words[bisect_left(block.document.starts, block.start) :]
        words += sum(1 for token in tokens if token.isalnum() or _LETTER_OR_DIGIT.search(token))
        found.update(map(value, block.annotations))
    rows: dict[str | None, CountRow] = {key: (key, 0, 0.0) for key in KEYS[by]}
    for key, count in found.most_common():
        rows[key] = (key, count, round(1000 * count / words, 3) if words else 0.0)
    return words, list(rows.values()) or [(None, 0, 0.0)]
