"""The one tokenisation: spaCy's rules, applied to each stretch between white space.

Working stretch by stretch makes tokens independent of the kind and amount of white space, and
lets a cache answer nearly every look-up. In a script without spaces, a segmenter finds the
stretches.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from itertools import accumulate, chain, pairwise
from threading import Lock

import numpy as np

from discproj_spark.text.batch import Batch, numbered
from discproj_spark.text.document import Document, Span, stop_words
from discproj_spark.text.normalise import INVISIBLE, SAME_LETTER, clean, plain_apostrophes
from discproj_spark.text.ragged import Ragged, offsets_of
from discproj_spark.text.segmenters import PACKAGES, SEGMENTERS, Segmenter
from discproj_spark.text.sentences import SENTENCE_ENDS

_SPACE = re.compile(r"\s")
_SURROGATE = re.compile("[\ud800-\udfff]")
_REVISION = 3  # Goes up when this module or the segmenter gives other tokens for the same text.
_MOST_MARKS = 30  # Unicode's stream-safe limit. Composing more takes quadratic time.
_LONGEST_WORD = 200  # Anything longer is an address or debris, on which spaCy's rules are slow.
_CACHED = 1 << 17
_INVISIBLE = frozenset(INVISIBLE)
_LETTER = r"[^\W\d_]"
_GLUED_MARKS = re.compile(  # What spaCy's rules, in some languages, leave stuck to a word.
    rf"""([¿¡<>،؛፡፣፤{"".join(SENTENCE_ENDS - set(".!?"))}]
    | [—–―](?:(?<!\d.)|(?!\d)) | -{{2,}}(?={_LETTER})  # dashes
    | (?:[\u2600-\u27bf\U0001f000-\U0001faff][\ufe0f\u200d]*)+  # emoji
    | (?<={_LETTER})(?:[!?;]+|…|\.{{3,}})(?={_LETTER}{{2}})
    | (?<=[\u0530-\u1cff]{{3}})[.:](?![\w.])  # after a word in a script from Armenian on
    | (?<=\w\.)[«‹]$)""",
    re.VERBOSE,
)
_GLUED_BEFORE_WORD = re.compile(
    rf"(?:\.(?<={_LETTER}{{2}}.)(?!com\b|net\b)|-(?<![\w)“”»-].))(?=({_LETTER}+))"
)
_ADDRESS = re.compile(r"://|www\.|\w@\w|\.\w+/")

_Token = tuple[str, int, int]
"""A word, and its offsets in its stretch."""
_Tokens = tuple[_Token, ...]


class Tokeniser:
    """Splits text into tokens that keep their offsets into it."""

    def __init__(self, name: str) -> None:
        from discproj_spark.text.spacy_rules import rule_tokenizer

        lang, _, library = name.partition("+")
        self._segment = Segmenter(library) if library else list if name == "zh" else None
        self._rules = rule_tokenizer("xx" if library else lang)
        self._exceptions = self._rules.rules  # Only these split a run of letters.
        self.lang, self.stop_words = lang, stop_words(lang)
        self._known: dict[str, _Tokens] = {}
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

        split = self._tokens_of(distinct)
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

    def _tokens_of(self, stretches: list[str]) -> list[_Tokens]:
        known = self._known if len(self._known) < _CACHED else {}
        new = [stretch for stretch in stretches if stretch not in known]
        cleaned, origins = zip(*map(_cleaned, new), strict=True) if new else ((), ())
        for stretch, tokens, origin in zip(new, self._split(cleaned), origins, strict=True):
            known[stretch] = (
                tuple((word, origin[start][0], origin[end - 1][1]) for word, start, end in tokens)
                if origin
                else tokens
            )
        self._known = known
        return list(map(known.__getitem__, stretches))

    def _split(self, stretches: Sequence[str]) -> list[_Tokens]:
        """One call of spaCy serves all that need its rules. No rule reaches over a line's end."""
        found = {each: self._without_rules(each) for each in stretches}
        hard = [each for each, tokens in found.items() if tokens is None]
        lines = list(map(self._unglued, hard))
        text = "\n".join(lines)
        with self._lock, self._rules.vocab.memory_zone():  # Or spaCy keeps each word for good.
            places = self._rules(text).to_array(["IDX", "LENGTH"]).astype(np.int64)
        owners = np.searchsorted(
            offsets_of([len(each) + 1 for each in lines]), places[:, 0], "right"
        )
        words: list[list[str]] = [[] for _ in hard]
        for owner, (start, length) in zip(owners.tolist(), places.tolist(), strict=True):
            if text[start] != "\n":
                words[owner - 1].append(text[start : start + length])
        split = dict(zip(hard, words, strict=True))
        return [_with_offsets(split.get(each) or found[each] or []) for each in stretches]

    def _without_rules(self, stretch: str) -> list[str] | None:
        """The words of a stretch that is one word, perhaps with a comma, as most are."""
        word = stretch.removesuffix(",")
        if not stretch or len(stretch) > _LONGEST_WORD:
            return [stretch] if stretch else []
        if not word.isalpha() or word in self._exceptions or stretch in self._exceptions:
            return None
        return [word] if word == stretch else [word, ","]

    def _unglued(self, stretch: str) -> str:
        """With a line's end wherever a space was left out, as in "tarde—pero" or "cold.however"."""

        def set_apart(match: re.Match[str]) -> str:
            mark, word = match[0], match[1]
            if mark == ".":  # Other short words end the name of a host or a file.
                is_apart = word in self.stop_words or (word.islower() and len(word) > 4)
            else:  # Other small words end a compound: "Hafengeld und -pflichten".
                is_apart = word in self.stop_words or not word.islower()
            return f"\n{mark}\n" if is_apart else mark

        if stretch in self._exceptions or _ADDRESS.search(stretch):
            return stretch
        pieces = _GLUED_MARKS.split(_GLUED_BEFORE_WORD.sub(set_apart, stretch))
        return "\n".join(filter(None, pieces))


def _with_offsets(words: list[str]) -> _Tokens:
    if len(words) == 1:
        return ((words[0], 0, len(words[0])),)
    bounds = pairwise(accumulate(map(len, words), initial=0))
    return tuple((word, start, end) for word, (start, end) in zip(words, bounds, strict=True))


def _between_spaces(text: str) -> list[str]:
    """Cut at each single space, so that the lengths alone tell where a stretch stands."""
    return (text if text.isprintable() else _SPACE.sub(" ", text)).split(" ")


def _cleaned(stretch: str) -> tuple[str, list[Span] | None]:
    """The stretch as a reader sees it and, if its characters moved, where each was written."""
    if stretch.isspace():
        return "", None
    if stretch.isascii() and "`" not in stretch:
        return stretch, None
    stretch = plain_apostrophes(without_surrogates(stretch))
    is_composed = not any(map(unicodedata.combining, stretch))
    if is_composed and unicodedata.is_normalized("NFC", stretch) and _INVISIBLE.isdisjoint(stretch):
        return clean(stretch), None
    letters = _letters(stretch)
    origin = [(start, end) for letter, start, end in letters for _ in letter]
    return "".join(letter for letter, _, _ in letters), origin


def without_surrogates(text: str) -> str:
    """With U+FFFD for each half of a character, as in a message that was cut within an emoji."""
    return _SURROGATE.sub("\ufffd", text)


def _letters(stretch: str) -> list[tuple[str, int, int]]:
    """Each visible character, composed with its combining marks, and its offsets."""
    letters: list[tuple[str, int, int]] = []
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
