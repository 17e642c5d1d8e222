"""Spellings that count as the same word, in corpora, lexicons and text to tag alike."""

import re
import unicodedata
from functools import lru_cache

HIDDEN = "\u2060"
"""The word joiner, which stands in for markup. A token passes over it."""
LEFT_OUT = "\x1f"
"""White space that stands in for what is no text, such as a time code. A span stops at it."""
SAME_LETTER = "\u034f"
"""The grapheme joiner, which fills up an entity such as `&eacute;`. A token takes it in."""
INVISIBLE = (
    f"{HIDDEN}{SAME_LETTER}\u00ad\u200b\ufeff"  # the soft hyphen, and spaces of no width
    "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"  # direction
)
_PLAIN = str.maketrans("’ʼ´\u2010\u2011", "'''--", INVISIBLE)
_ODD_APOSTROPHE = re.compile(r"[‘`′](?<=[^\W\d].)(?=[^\W\d])")
_INTERCHANGED = str.maketrans("ёșțیک", "еşţيك")
_VOWEL_MARKS = re.compile("[\u064b-\u0652\u0670\u0640\u0591-\u05bd\u05c1\u05c2\u05c7]")


def clean(word: str) -> str:
    """The word as a reader sees it: composed, with plain apostrophes and hyphens."""
    if not word.isalpha() or "ʼ" in word:
        word = plain_apostrophes(word).translate(_PLAIN)
    return unicodedata.normalize("NFC", word)


def plain_apostrophes(word: str) -> str:
    """With "'" for the quotation marks and accents that stand for one between two letters."""
    return _ODD_APOSTROPHE.sub("'", word)


@lru_cache(maxsize=1 << 18)
def normalise(word: str) -> str:
    """The spelling under which a word is counted and looked up: "Daß" becomes "dass"."""
    return in_small_letters(clean(word))


def in_small_letters(word: str) -> str:
    """Case folding, without the dot that it leaves of a Turkish İ."""
    return word.casefold().replace("i\u0307", "i")


def fold(norm: str) -> str:
    """One spelling for the letters that writers interchange, such as ё and е, or ș and ş."""
    return norm if norm.isascii() else without_vowel_marks(norm.translate(_INTERCHANGED))


def without_vowel_marks(word: str) -> str:
    """Arabic and Hebrew as they are mostly written."""
    return _VOWEL_MARKS.sub("", word)


def as_in_capitals(norm: str) -> str:
    """What a word keeps in capitals, which may drop accents (όμως, ΟΜΩΣ) and merge ı with i."""
    letters = unicodedata.normalize("NFD", norm.upper())
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f").casefold()
