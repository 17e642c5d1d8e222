"""Telling which side is English, from its words or from the name of its column."""

import re
from collections.abc import Iterable, Iterator, Set
from itertools import islice

from discproj_spark.errors import InputError
from discproj_spark.formats.corpus.rows import Pair, Row

# Function words that make up a fifth of English text and are hardly words of other languages.
STOP_WORDS = frozenset(
    "the and that with this are have not it which from they you would has been were but "  # noqa: SIM905
    "of is to she his what there because".split()
)

_SAMPLE, _FEWEST_PAIRS, _SURELY_ENGLISH = 2000, 200, 0.1
_NAMES = {
    "en": "eng english englisch anglais inglese inglés", "de": "deu ger german deutsch",
    "fr": "fra fre french français", "it": "ita italian italiano", "es": "spa spanish español",
    "pt": "por portuguese português", "nl": "nld dut dutch nederlands", "pl": "pol polish polski",
    "cs": "ces czech čeština", "sv": "swe swedish svenska", "da": "dan danish dansk",
    "fi": "fin finnish suomi", "el": "ell greek", "hu": "hun hungarian magyar",
    "ro": "ron romanian română", "bg": "bul bulgarian", "ru": "rus russian", "tr": "tur turkish",
    "zh": "zho chinese", "ja": "jpn japanese", "ar": "ara arabic",
}  # fmt: skip
_CODES = {name: code for code, names in _NAMES.items() for name in names.split()}


def language_code(name: str) -> str:
    """The bare code: "de" for "de-DE", "deu_Latn" or "German"."""
    first = re.split(r"[-_ ]", name.strip().lower())[0]
    return _CODES.get(first, first)


def share_of(words: Set[str], texts: Iterable[str]) -> float:
    """The share of the texts' words that are among the given ones."""
    found = re.findall(r"\w+", " ".join(text[:500] for text in texts).lower())
    return sum(word in words for word in found) / max(len(found), 1)


def check_languages(rows: Iterator[Row], place: str, way_out: str) -> Iterator[Row]:
    """The same rows, unless the first ones show that the sides are swapped or both English."""
    head = list(islice(rows, _SAMPLE))
    pairs = [row for row in head if isinstance(row, Pair)]
    if len(pairs) > _FEWEST_PAIRS and (fault := _fault(pairs)):
        raise InputError(f"{place}: {fault}. {way_out}, or set check_languages = false.")
    yield from head
    yield from rows


def _fault(pairs: list[Pair]) -> str | None:
    if sum(pair.source == pair.target for pair in pairs) > 0.9 * len(pairs):
        return "both sides hold the same text, as if one file were given twice"
    source = share_of(STOP_WORDS, (pair.source for pair in pairs))
    target = share_of(STOP_WORDS, (pair.target for pair in pairs))
    if target < _SURELY_ENGLISH or target < 0.7 * source:
        return None
    evidence = f"English stop words are {source:.0%} of the source and {target:.0%} of the target"
    fault = "the sides look swapped" if source < 0.7 * target else "both sides look English"
    return f"{fault} ({evidence})"
