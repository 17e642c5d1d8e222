"""The one tokenisation: spaCy's rules, applied to each stretch between white space.

Working stretch by stretch makes tokens independent of the kind and amount of white space, and
lets a cache answer nearly every look-up. In a script without spaces, a segmenter finds the
stretches.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from importlib.metadata import version
from itertools import chain
from threading import Lock

import numpy as np

from discproj_spark.text.batch import Batch, numbered
from discproj_spark.text.document import Document
from discproj_spark.text.languages import stop_words
from discproj_spark.text.missing_spaces import set_apart
from discproj_spark.text.normalise import INVISIBLE, SAME_LETTER, clean, plain_apostrophes
from discproj_spark.text.ragged import Ragged, offsets_of
from discproj_spark.text.segmenters import PACKAGES, SEGMENTERS, Segmenter

_SPACE = re.compile(r"\s")
_SURROGATE = re.compile("[\ud800-\udfff]")
_REVISION = 3  # Goes up when this module or the segmenter gives other tokens for the same text.
_MOST_MARKS = 30  # Unicode's stream-safe limit. Composing more takes quadratic time.
_LONGEST_WORD = 200  # Anything longer is an address or debris, on which spaCy's rules are slow.
_CACHED = 1 << 17
_INVISIBLE = frozenset(INVISIBLE)

_Token = tuple[str, int, int]
"""A word or a letter, and its offsets in its stretch."""


class Tokeniser:
    """Splits text into tokens that keep their offsets into it."""

    def __init__(self, name: str) -> None:
        from discproj_spark.text.spacy_rules import rule_tokenizer

        lang, _, library = name.partition("+")
        self._segment: Callable[[str], list[str]] | None = list if name == "zh" else None
        if library:
            self._segment = Segmenter(library)
        self._rules = rule_tokenizer("xx" if library else lang)
        self._exceptions = self._rules.rules  # Only these split a run of letters.
        self.lang = lang
        self._tokens_of = lru_cache(_CACHED)(self._split)
        self._lock = Lock()

    def __call__(self, text: str) -> Document:
        return self.batch([text]).documents[0]

    def batch(self, texts: Sequence[str]) -> Batch:
        """The texts' tokens. Each distinct stretch is split once."""
        cut = list(map(self._segment or _between_spaces, texts))
        space = 0 if self._segment else 1  # A segmenter keeps the white space.
        distinct, ids = numbered(chain.from_iterable(cut))
        stretches = Ragged(ids, offsets_of(list(map(len, cut))))
        places = offsets_of(np.fromiter(map(len, distinct), np.int64)[ids] + space)
        places = places[:-1] - places[stretches.offsets[stretches.owners]]

        with self._lock, self._rules.vocab.memory_zone():  # Or spaCy keeps each word for good.
            split = list(map(self._tokens_of, distinct))
        words, starts, ends = list(zip(*chain.from_iterable(split), strict=True)) or [(), (), ()]
        vocabulary, word_ids = numbered(words)
        tokens = Ragged(np.arange(len(words)), offsets_of(list(map(len, split)))).take(ids)
        return Batch(
            texts,
            vocabulary,
            Ragged(word_ids[tokens.values], tokens.offsets[stretches.offsets]),
            np.array(starts, np.int64)[tokens.values] + places[tokens.owners],
            np.array(ends, np.int64)[tokens.values] + places[tokens.owners],
            lang=self.lang,
        )

    def _split(self, stretch: str) -> tuple[_Token, ...]:
        text, starts, ends = _cleaned(stretch)
        tokens, first = [], 0
        for word in self._words(text):
            tokens.append((word, starts[first], ends[first + len(word) - 1]))
            first += len(word)
        return tuple(tokens)

    def _words(self, text: str) -> list[str]:
        word = text.removesuffix(",")  # Most stretches are one word, perhaps with a comma.
        if text not in self._exceptions and word not in self._exceptions:
            if word.isalpha() or not 0 < len(text) <= _LONGEST_WORD:
                return list(filter(None, [word, text[len(word) :]]))
            text = set_apart(text, stop_words(self.lang))
        return [each for token in self._rules(text) if (each := token.text)[0] != "\n"]


def _between_spaces(text: str) -> list[str]:
    """Cut at each single space, so that the lengths alone tell where a stretch stands."""
    return (text if text.isprintable() else _SPACE.sub(" ", text)).split(" ")


def _cleaned(stretch: str) -> tuple[str, Sequence[int], Sequence[int]]:
    """The stretch as a reader sees it, and where each of its characters starts and ends."""
    if stretch.isspace():
        return "", (), ()
    if stretch.isascii() and "`" not in stretch:
        return stretch, range(len(stretch)), range(1, len(stretch) + 1)
    stretch = plain_apostrophes(without_surrogates(stretch))
    is_composed = not any(map(unicodedata.combining, stretch))
    if is_composed and unicodedata.is_normalized("NFC", stretch) and _INVISIBLE.isdisjoint(stretch):
        return clean(stretch), range(len(stretch)), range(1, len(stretch) + 1)
    letters = _letters(stretch)
    starts = [start for letter, start, _ in letters for _ in letter]
    ends = [end for letter, _, end in letters for _ in letter]
    return "".join(letter for letter, _, _ in letters), starts, ends


def without_surrogates(text: str) -> str:
    """With U+FFFD for each half of a character, as in a message that was cut within an emoji."""
    return _SURROGATE.sub("\ufffd", text)


def _letters(stretch: str) -> list[_Token]:
    """Each visible character, composed with its combining marks, and its offsets."""
    letters: list[_Token] = []
    for index, character in enumerate(stretch):
        is_mark = unicodedata.combining(character) or character == SAME_LETTER
        if letters and is_mark and index - letters[-1][1] <= _MOST_MARKS:
            start = letters.pop()[1]
            letters.append((clean(stretch[start : index + 1]), start, index + 1))
        elif character not in _INVISIBLE:
            letters.append((clean(character), index, index + 1))
    return letters


def tokeniser_name(lang: str) -> str:
    """The tokeniser that new runs and models take for a language, such as "de" or "zh+jieba".

    A model records it. A bare language stands for spaCy's rules, and a bare "zh" for characters.
    """
    return f"{lang}+{SEGMENTERS[lang]}" if lang in SEGMENTERS else lang


def tokeniser_version(name: str) -> str:
    """All that the tokens of a tokeniser depend on, for stamps. Nothing heavy is imported."""
    library = name.partition("+")[2]
    packages = ["spacy", *PACKAGES.get(library, ())]
    return ", ".join([f"{name} {_REVISION}", *(f"{each} {version(each)}" for each in packages)])


@cache
def tokeniser(name: str) -> Tokeniser:
    """The tokeniser of that name, built once a process."""
    return Tokeniser(name)


def split_at_spaces(text: str) -> Document:
    """The tokens of text that is tokenised already, which ready-made word links count."""
    found = list(re.finditer(r"[^ \t]+", text))
    words = [clean(token[0]) or token[0] for token in found]
    return Document(text, words, [t.start() for t in found], [t.end() for t in found])
