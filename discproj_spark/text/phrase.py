"""Forms of lexicon entries.

A form is a normalised string such as "zwar … aber": parts, with a gap between them. Parts are
compared in pieces, with apostrophes and other marks split off, so that "d'altra", "d' altra" and
"d ' altra" match each other however they were tokenised. In scripts that are written without
spaces, each character is a piece.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from discproj_spark.text.document import runs
from discproj_spark.text.normalise import normalise
from discproj_spark.text.segmenters import UNSPACED

GAP = " … "

Part = tuple[str, ...]

_WRITTEN_GAP = re.compile(r"…|\.(?: ?\.){2,}")
_PIECE = re.compile(rf"['.,{UNSPACED}-]|[^\s'.,{UNSPACED}-]+")
_LOOSE_SPACE = re.compile(rf" (?=['.,-])|(?<=['-]) |(?<=[{UNSPACED}]) (?=[{UNSPACED}])")


@lru_cache(maxsize=1 << 18)
def pieces(words: str) -> Part:
    """The units in which phrases are compared."""
    return tuple(_PIECE.findall(words))


def parts(phrase: str) -> tuple[Part, ...]:
    """The pieces of each part of a phrase, whose gaps are written "…" or "..."."""
    return tuple(filter(None, map(pieces, _WRITTEN_GAP.split(phrase))))


@lru_cache(maxsize=1 << 16)
def tidy(phrase: str) -> str:
    """The phrase with regular spaces and gaps, in its own spelling."""
    return GAP.join(_LOOSE_SPACE.sub("", " ".join(part)) for part in parts(phrase))


def as_form(phrase: str) -> str:
    """The form of a phrase as someone typed it: "So daß" becomes "so dass"."""
    return tidy(normalise(phrase))


def phrase_at(words: Sequence[str], tokens: Iterable[int]) -> str:
    """The phrase that some tokens make up. Pass a document's `norms` to get its form."""
    return tidy(GAP.join(" ".join(words[run[0] : run[-1] + 1]) for run in runs(tokens)))
