"""Where sentences begin: one rule for every language, after Unicode's (UAX #29) but on tokens.

Tokens tell what characters do not: the tokeniser leaves the period on each abbreviation that it
knows, and text that came tokenised needs no rules of its own.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from discproj_spark.text.languages import stop_words

if TYPE_CHECKING:
    from discproj_spark.text.document import Document

SENTENCE_ENDS = frozenset(".!?。｡！？‼⁇⁈⁉؟۔।॥።፧։။។៕")

_STOP = re.compile(rf"[{''.join(SENTENCE_ENDS)}…]+|.*[)\]\"”»]\.")
_ABBREVIATION = re.compile(r"(?i)[a-zа-я]|[b-df-hj-np-tv-xz]{2,4}|[бвгджзк-нп-тф-щ]{2,4}")
_TYPED_STOP = re.compile(r"[Ά-ώ];|[Ա-և]:|፡፡")
"""Greek's question mark, and the usual stand-ins for Armenian's and Amharic's full stops."""
_THAI = re.compile("[\u0e01-\u0e7f]")
_SHORTEST_THAI = 20
"""In Thai a space ends a sentence, but also a phrase. So many tokens make a sentence."""


@lru_cache(maxsize=1 << 18)
def may_end_sentence(word: str) -> bool:
    """Whether a sentence can end with this token, within a paragraph."""
    return word[-1] in ".;:፡" or bool(_STOP.fullmatch(word) or _THAI.match(word))


def sentence_starts(document: "Document") -> list[int]:
    """The first token of each sentence. Closing quotes and brackets stay with their sentence."""
    words, found = document.words, []
    for first, stop in pairwise([0, *document.paragraph_starts, len(words)] if words else []):
        found.append(first)
        for last in [token for token in range(first, stop - 1) if may_end_sentence(words[token])]:
            opener = last + 1
            while opener < stop and _closes(document, opener):
                opener += 1
            word = opener
            while word < stop and _is_opening_mark(words[word]):
                word += 1
            is_word = word < stop and words[word][0].isalnum()
            if is_word and _is_boundary(document, found[-1], last, word):
                found.append(opener)
    return found


def _closes(document: "Document", token: int) -> bool:
    """Languages disagree on which quotation mark closes, so the spaces around it decide."""
    mark = document.words[token][0]
    category = unicodedata.category(mark)
    if category not in ("Pi", "Pf") and mark not in "\"'":
        return category == "Pe"
    touches_last = document.starts[token] == document.ends[token - 1]
    after = document.text[document.ends[token] : document.ends[token] + 1]
    if category == "Pf":
        return touches_last or not after.strip()
    return touches_last and not after.isalnum()


def _is_opening_mark(word: str) -> bool:
    return not (word[0].isalnum() or word in ",;:" or _STOP.fullmatch(word))


def _is_boundary(document: "Document", first: int, last: int, word: int) -> bool:
    """Whether the sentence that began at `first` ends at `last`, given the next word."""
    words, starts, ends = document.words, document.starts, document.ends
    mark, before, after = words[last], words[last - 1] if last > first else "", words[word]
    if _THAI.match(mark):
        is_lone_space = ends[last - 1] == starts[last] and ends[last] < starts[word]
        return last - first >= _SHORTEST_THAI and is_lone_space and bool(_THAI.match(after))
    if mark in ";:፡":
        return bool(_TYPED_STOP.match(before[-1:] + mark)) and not _is_small(after)
    if "…" in mark or mark.endswith("..."):
        return after[0].isupper()
    if not _STOP.fullmatch(mark):
        return _follows_abbreviation(document, mark[:-1], after)
    if mark == "." and _ABBREVIATION.fullmatch(before) and not before[1:].isupper():
        is_unit = last - first > 1 and words[last - 2][-1].isdigit() and after[0].isupper()
        return is_unit or _follows_abbreviation(document, before, after)
    if mark == "." and before.isdigit() and last - first == 1:  # the number of a list's item
        return False
    if mark == "." and len(before) == 2 and before.isupper() and after.isupper():  # "EE. UU."
        return words[word + 1 : word + 2] != ["."]
    # A small letter goes on with the sentence, unless the writer uses no capitals.
    return not _is_small(after) or _is_small(next(filter(str.isalpha, words[first:last]), ""))


def _is_small(word: str) -> bool:
    """Whether it begins with a letter that would be a capital at the start of a sentence."""
    return word[:1] != word[:1].title()


def _follows_abbreviation(document: "Document", abbreviation: str, word: str) -> bool:
    """A function word with a capital opens a sentence, unless a title makes it a name."""
    is_title = abbreviation.isalpha() and abbreviation.istitle() and len(abbreviation) > 1
    is_capitalised = len(word) > 1 and word.istitle()
    return is_capitalised and not is_title and word.lower() in stop_words(document.lang)
