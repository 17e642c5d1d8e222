"""Fitting stand-off annotations to their text."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from discproj_spark.text.connective import AnnotatedText, Annotation
from discproj_spark.text.document import Span
from discproj_spark.text.normalise import normalise
from discproj_spark.text.segmenters import UNSPACED

Place = tuple[Span, ...]
"""The parts of a connective or an argument, from left to right."""

GAP_MARK = re.compile(r"…|\.{3,}")

_UNSPACED = re.compile(f"[{UNSPACED}]")
_VISIBLE = re.compile(r"[^\s\ufeff]")
_PLAIN_QUOTES = str.maketrans("“”„‘‚", '"""' + "''")


def letters(text: str) -> str:
    """What stays of words when they are typed again: no spacing, letter case or mark of a gap."""
    return "".join(map(_letter, GAP_MARK.sub("", text)))


@lru_cache(maxsize=1 << 14)
def _letter(character: str) -> str:
    if character.isspace() or unicodedata.category(character) == "Cc":
        return ""
    return unicodedata.normalize("NFD", normalise(character)).translate(_PLAIN_QUOTES)


def covered(text: str, spans: Iterable[Span]) -> str:
    """The words at the spans."""
    return " ".join(text[start:end] for start, end in spans)


def place(text: str, spans: Iterable[Span]) -> Place:
    """The spans stripped of white space, and joined where nothing else parts them."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        words = text[start:end]
        if not words.strip():
            continue
        start, end = end - len(words.lstrip()), start + len(words.rstrip())
        if joined and not text[joined[-1][1] : start].strip():
            start, earlier_end = joined.pop()
            end = max(end, earlier_end)
        joined.append((start, end))
    return tuple(joined)


def as_annotated(saved: str, spans: Sequence[Span]) -> str:
    """The text as the annotation tool saw it, which is the reading that the spans fit best.

    Tools, editors and Git change line ends, byte order marks and the composition of accents,
    and each of these moves the offsets. The text as saved stands unless another reading
    fits clearly better.
    """
    bare = saved.removeprefix("\ufeff")
    unix = re.sub(r"\r\n?", "\n", bare)
    readings = [bare, unix, unix.replace("\n", "\r\n")]
    readings += [unicodedata.normalize("NFC", each) for each in readings]
    readings = [saved, *readings, *("\ufeff" + each for each in readings)]
    misfits = {text: len(_loose_edges(text, spans)) for text in dict.fromkeys(readings)}
    best = min(misfits, key=misfits.__getitem__)
    is_clear = not misfits[best] or misfits[best] < 0.75 * misfits[saved] - 1
    return best if is_clear else saved


def moved(document: AnnotatedText, text: str) -> list[Annotation]:
    """The annotations by offsets into a text that has the same visible characters."""
    old, new = ([m.start() for m in _VISIBLE.finditer(each)] for each in (document.text, text))

    def move(spans: Place) -> Place:
        bounds = ((bisect_left(old, start), bisect_left(old, end)) for start, end in spans)
        return tuple((new[first], new[stop - 1] + 1) for first, stop in bounds if first < stop)

    return [
        replace(each, spans=move(each.spans), arg1=move(each.arg1), arg2=move(each.arg2))
        for each in document.annotations
    ]


def cuts_words(document: AnnotatedText) -> bool:
    """Whether most edges of its spans lie off the edges of words.

    A connective that is a suffix has one such edge, so gold that has many still passes.
    """
    text = document.text
    spans = [span for a in document.annotations for span in a.spans + a.arg1 + a.arg2]
    loose = [at for at in _loose_edges(text, spans) if not _UNSPACED.search(text, at - 1, at + 1)]
    return len(loose) > len(spans)


def _loose_edges(text: str, spans: Iterable[Span]) -> list[int]:
    """The starts and ends that lie within a word, beyond the text, or outside white space."""
    return [
        edge
        for start, end in spans
        for edge, inner in ((start, start), (end, end - 1))
        if inner >= len(text) or text[inner].isspace() or _within_word(text, edge)
    ]


def cuts_word(text: str, edge: int) -> bool:
    """Whether the offset lies within a word of a script that has spaces."""
    return _within_word(text, edge) and not _UNSPACED.search(text, edge - 1, edge + 1)


def _within_word(text: str, edge: int) -> bool:
    around = text[edge - 1 : edge + 1]
    return len(around) == 2 and all(unicodedata.category(each)[0] in "LMN" for each in around)
