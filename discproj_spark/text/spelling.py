"""The usual spelling of text in capitals or Title Case, or with accents left out or mistyped.

Taggers learnt from edited text. Only the words of a batch change: its texts and offsets stay.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from discproj_spark.text.batch import Batch, numbered
from discproj_spark.text.document import stop_words
from discproj_spark.text.normalise import as_in_capitals, without_vowel_marks
from discproj_spark.text.ragged import Bools, Ints, Ragged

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
    is_word = batch.each_token(lambda word: word[0].isalpha())
    sentence = np.cumsum(batch.sentence_starts) - 1
    is_later = is_word.copy()
    is_later[is_word] = np.diff(sentence[is_word], prepend=-1) == 0
    changed = is_later & _is_capitalised(batch, sentence, is_later)[sentence]
    if not changed.any():
        return batch
    small = [lower(word, batch.lang) for word in batch.vocabulary]
    first = [word[0] + lower(word[1:], batch.lang) for word in batch.vocabulary]
    version = np.where(changed, 1, np.where(np.isin(sentence, sentence[changed]), 2, 0))
    ids = batch.words.values + version * len(batch.vocabulary)
    return _with_words(batch, [*batch.vocabulary, *small, *first], ids)


def _is_capitalised(batch: Batch, sentence: Ints, is_later: Bools) -> Bools:
    """For each sentence, judged by the words after its first."""
    # Title Case may leave the word after an apostrophe small: "L'école".
    is_judged = is_later & ~np.roll(batch.each_token(lambda word: word[-1] in "'-"), 1)

    def count(tokens: Bools) -> Ints:
        return np.bincount(sentence[tokens & is_judged], minlength=len(sentence))

    is_capital = batch.each_token(lambda word: word[0].isupper())
    is_long = batch.each_token(len, int) > _SHORT
    small, capitals = count(~is_capital), count(is_capital)
    is_title = (count(~is_capital & is_long) == 0) & (capitals >= _LEAST_CAPITALS)
    # Names, or German's nouns, can look the same. A capital on a function word tells.
    function_words = stop_words(batch.lang)
    is_sure = count(batch.each_token(lambda word: word.lower() in function_words) & is_long) > 0
    if batch.lang not in _CAPITAL_NOUNS:  # So does a headline's lack of a full stop.
        is_sure |= np.bincount(sentence[batch.each_token(".".__eq__)], minlength=len(sentence)) == 0
    is_shouted = count(batch.each_token(str.isupper) & is_long) > small
    return ((small == 0) & (capitals > 1)) | (is_title & is_sure) | is_shouted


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
        self._usual = {typed: word for word in words for typed in _mistypings(word)}

    def __call__(self, batch: Batch) -> Batch:
        words = list(batch.vocabulary)
        for number, (word, norm) in enumerate(zip(words, batch.norms, strict=True)):
            if norm in self._known or (len(norm) <= _SHORT and norm in stop_words(batch.lang)):
                continue
            if norm in self._usual and (self._knows_language or word.isupper()):
                usual = self._usual[norm]
                words[number] = (
                    usual.upper() if word.isupper() else usual if word.islower() else usual.title()
                )
            elif not word.isascii():
                words[number] = without_vowel_marks(word) or word
        if words == batch.vocabulary:
            return batch
        ids = batch.words.values
        ends_anew = np.array([a[-1] != b[-1] for a, b in zip(words, batch.vocabulary, strict=True)])
        is_accent = batch.each_token("'".__eq__) & np.roll(ends_anew[ids], 1)
        is_accent &= batch.starts == np.roll(batch.ends, 1)
        return _joined_to_last(_with_words(batch, words, ids), is_accent)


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
