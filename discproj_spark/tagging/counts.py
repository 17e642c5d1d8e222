"""A text's words, and its connectives by sense or by word."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable

from discproj_spark.text.blocks import Block
from discproj_spark.text.connective import Connective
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

CountRow = tuple[int, str | None, int, float]
"""The text's words, the key's value, its connectives, and those per 1,000 words."""


def count_columns(by: str) -> list[str]:
    """The names of a `CountRow`'s fields."""
    return ["words", by, "count", "per_1000_words"]


def count_rows(blocks: Iterable[Block], headword: Callable[[str], str], by: str) -> list[CountRow]:
    """The counts of one tagged text, in at least one row. A word has a letter or a digit."""

    def value(connective: Connective) -> str | None:
        if by == "connective":
            return headword(connective.form)
        return connective.sense and at_level(connective.sense, _LEVELS[by])

    words, counts = 0, Counter[str | None](dict.fromkeys(KEYS[by], 0))
    for block in blocks:
        tokens = block.document.words[bisect_left(block.document.starts, block.start) :]
        words += sum(1 for token in tokens if token.isalnum() or _LETTER_OR_DIGIT.search(token))
        counts.update(map(value, block.connectives))
    ordered = list(counts.items()) if KEYS[by] else counts.most_common()
    return [
        (words, key, count, round(1000 * count / words, 3) if count and words else 0.0)
        for key, count in ordered or [(None, 0)]
    ]
