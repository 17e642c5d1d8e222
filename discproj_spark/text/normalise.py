"""Spellings that count as the same word, in corpora, lexicons and text to tag alike."""

import unicodedata
from functools import lru_cache

INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
_PLAIN = str.maketrans("’ʼ´", "'''", INVISIBLE)


def clean(word: str) -> str:
    """The word as a reader sees it: composed, with plain apostrophes and no soft hyphens."""
    return unicodedata.normalize("NFC", word.translate(_PLAIN))


@lru_cache(maxsize=1 << 18)
def normalise(word: str) -> str:
    """The spelling under which a word is counted and looked up: "Daß" becomes "dass"."""
    # Case folding leaves the dot of a Turkish İ behind as a mark of its own.
    return clean(word).casefold().replace("i\u0307", "i")
