"""The usual spelling of text in capitals or Title Case, or with accents left out or mistyped.

Taggers learnt from edited text. Only the words of a batch change: its texts and offsets stay.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import repeat

import numpy as np

from discproj_spark.text.batch import Batch, numbered
from discproj_spark.text.languages import stop_words
from discproj_spark.text.normalise import as_in_capitals, without_vowel_marks
from discproj_spark.text.ragged import Bools, Ints, Ragged, offsets_of

_SHORT = 3
"""Words of up to so many letters may stay small in Title Case."""
_LEAST_CAPITALS = 4
"""Where some do stay small, fewer capitals than this are taken for names."""
_DOTLESS_I = ("tr", "az")
_CAPITAL_NOUNS = ("de", "lb")
_STROKES = str.maketrans("łøđ", "lod", "-")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


def in_sentence_case(batch: Batch) -> Batch:
    """Sentences in capitals or Title Case keep only their first capital."""
    sentence = np.cumsum(batch.sentence_starts) - 1
    sentences = Ragged(np.arange(len(sentence)), offsets_of(np.bincount(sentence)))
    is_later = batch.each_token(lambda word: word[0].isalpha())  # than its sentence's first word
    is_later[is_later] = np.diff(sentence[is_later], prepend=-1) == 0
    # Title Case may leave the word after an apostrophe or hyphen small: "L'école".
    is_judged = is_later & (batch.starts > np.roll(batch.ends, 1))
    is_capital = is_judged & batch.each_token(lambda word: word[0].isupper())
    is_small, is_long = is_judged & ~is_capital, batch.each_token(len, int) > _SHORT
    small, capitals = sentences.count(is_small), sentences.count(is_capital)
    shouted = sentences.count(is_capital & is_long & batch.each_token(str.isupper))
    chosen = ((small == 0) & (capitals > 1)) | (shouted > small)
    may_be_title = (sentences.count(is_small & is_long) == 0) & (capitals >= _LEAST_CAPITALS)
    words, ids = list(batch.vocabulary), batch.words.values.copy()
    for number in np.flatnonzero(may_be_title & ~chosen):
        own = ids[sentences.offsets[number] : sentences.offsets[number + 1]]
        chosen[number] = _is_title([words[each] for each in own], batch.lang)
    for token in np.flatnonzero(chosen[sentence]).tolist():
        word, kept = words[ids[token]], 0 if is_later[token] else 1
        ids[token] = len(words)
        words.append(word[:kept] + lower(word[kept:], batch.lang))
    return _with_words(batch, words, ids) if chosen.any() else batch


def _is_title(words: list[str], lang: str) -> bool:
    """Names, or German's nouns, look like Title Case but for function words and the full stop."""
    is_headline = "." not in words and lang not in _CAPITAL_NOUNS
    return is_headline or any(len(w) > _SHORT and w.lower() in stop_words(lang) for w in words[1:])


def lower(word: str, lang: str) -> str:
    """In small letters. Turkish pairs I with ı, and İ with i."""
    return (word.replace("I", "ı") if lang in _DOTLESS_I else word).replace("İ", "i").lower()


class Speller:
    """Restores the accents of a connective's words: "perchè" and "perche'" become "perché".

    A word that the model knows is left alone, so "e" never becomes "é". Nor is an accent ever
    taken away. Without `known` words, only those in capitals are respelt.
    """

    def __init__(self, forms: Iterable[str] = (), known: Iterable[str] = ()) -> None:
        words = sorted({word for form in forms for word in form.replace(",", " ").split()})
        self._known = set(known)
        self._knows_language = bool(self._known)
        self._known.update(words)
        self._usual = {typed: word for word in words for typed in _mistypings(word) - self._known}

    def __call__(self, batch: Batch) -> Batch:
        joined = "".join(batch.vocabulary)
        if self._usual.keys().isdisjoint(batch.norms) and without_vowel_marks(joined) == joined:
            return batch
        words = list(map(self._respelt, batch.vocabulary, batch.norms, repeat(batch.lang)))
        ids = batch.words.values
        ends_anew = np.array([a[-1] != b[-1] for a, b in zip(words, batch.vocabulary, strict=True)])
        is_accent = batch.each_token("'".__eq__) & np.roll(ends_anew[ids], 1)
        is_accent &= batch.starts == np.roll(batch.ends, 1)
        return _joined_to_last(_with_words(batch, words, ids), is_accent)

    def _respelt(self, word: str, norm: str, lang: str) -> str:
        if norm in self._known or (len(norm) <= _SHORT and norm in stop_words(lang)):
            return word
        if norm not in self._usual or not (self._knows_language or word.isupper()):
            return without_vowel_marks(word) or word
        usual = self._usual[norm]
        return usual.upper() if word.isupper() else usual if word.islower() else usual.title()


def _mistypings(word: str) -> set[str]:
    """Without accents or hyphens, with acute and grave swapped, and as on a typewriter."""
    bare = as_in_capitals(word).translate(_STROKES)
    letters = unicodedata.normalize("NFD", word)
    swapped = unicodedata.normalize("NFC", letters.translate({0x300: 0x301, 0x301: 0x300}))
    typed = {bare, swapped, word.replace("-", ""), word.translate(_UMLAUTS)}
    if letters.endswith(("\u0300", "\u0301")):
        typed.add(bare + "'")
    return typed - {word}


def _joined_to_last(batch: Batch, marks: Bools) -> Batch:
    """Without these tokens, whose characters go to the token before."""
    ends = np.where(np.roll(marks, -1), np.roll(batch.ends, -1), batch.ends)
    words = Ragged.grouped(batch.words.values[~marks], batch.words.owners[~marks], len(batch))
    return replace(batch, words=words, starts=batch.starts[~marks], ends=ends[~marks])


def _with_words(batch: Batch, words: Sequence[str], ids: Ints) -> Batch:
    used, places = np.unique(ids, return_inverse=True)
    vocabulary, numbers = numbered(words[number] for number in used.tolist())
    return replace(batch, vocabulary=vocabulary, words=Ragged(numbers[places], batch.words.offsets))
