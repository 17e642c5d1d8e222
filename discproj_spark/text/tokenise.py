"""The one tokenisation: spaCy's rules, applied to each stretch between white space.

Working stretch by stretch makes tokens independent of the kind and amount of white space, and
lets a cache answer nearly every look-up.
"""

import re
import unicodedata
from functools import cache, lru_cache

from discproj_spark.text.document import Document
from discproj_spark.text.normalise import INVISIBLE, clean

_STRETCH = re.compile(r"\S+")
_LONGEST_WORD = 200  # Anything longer is an address or debris, on which spaCy's rules are slow.


class Tokeniser:
    """Splits text into tokens that keep their offsets into it."""

    def __init__(self, lang: str) -> None:
        import spacy

        vocab = spacy.Vocab()  # A language's own would work out each new word's shape and flags.
        try:
            self._rules = spacy.blank(lang, vocab=vocab).tokenizer
        except ImportError:  # a language that spaCy has no rules for
            self._rules = spacy.blank("xx", vocab=vocab).tokenizer
        self._tokens_of = lru_cache(maxsize=1 << 18)(self._split)

    def __call__(self, text: str) -> Document:
        words, starts, ends = [], [], []
        for stretch in _STRETCH.finditer(text):
            offset = stretch.start()
            for word, start, end in self._tokens_of(stretch[0]):
                words.append(word)
                starts.append(offset + start)
                ends.append(offset + end)
        return Document(text, words, starts, ends)

    def _split(self, stretch: str) -> list[tuple[str, int, int]]:
        """Split the cleaned stretch, and give each token its offsets in the stretch as written."""
        letters = _letters(stretch)
        cleaned = "".join(letter for letter, _, _ in letters)
        origin = [(start, end) for letter, start, end in letters for _ in letter]
        if len(cleaned) > _LONGEST_WORD:
            return [(cleaned, origin[0][0], origin[-1][1])]
        return [
            (token.text, origin[token.idx][0], origin[token.idx + len(token) - 1][1])
            for token in self._rules(cleaned)
        ]


def _letters(stretch: str) -> list[tuple[str, int, int]]:
    """Each visible character, composed with its combining marks, and its offsets."""
    letters: list[tuple[str, int, int]] = []
    for index, character in enumerate(stretch):
        if letters and unicodedata.combining(character):
            start = letters.pop()[1]
            letters.append((clean(stretch[start : index + 1]), start, index + 1))
        elif character not in INVISIBLE:
            letters.append((clean(character), index, index + 1))
    return letters


@cache
def tokeniser(lang: str) -> Tokeniser:
    """The language's tokeniser, built once a process."""
    return Tokeniser(lang)


def split_at_spaces(text: str) -> Document:
    """The tokens of text that is tokenised already, which ready-made word links count."""
    found = list(re.finditer(r"[^ \t]+", text))
    words = [clean(token[0]) or token[0] for token in found]
    return Document(text, words, [t.start() for t in found], [t.end() for t in found])
