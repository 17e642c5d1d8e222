"""Punctuation, and what it tells of a phrase's place in its sentence."""

from functools import lru_cache

import numpy as np

from discproj_spark.text.batch import Batch
from discproj_spark.text.document import Document, Tokens
from discproj_spark.text.ragged import Ragged, Strings
from discproj_spark.text.sentences import SENTENCE_ENDS

POSITIONS = np.array(["sentence-initial", "clause-initial", "medial"], object)
CLAUSE_ENDS = frozenset(",;:(-–—，；：،")


@lru_cache(maxsize=1 << 18)
def is_mark(word: str) -> bool:
    """Whether a token is punctuation."""
    return not (word.isalnum() or any(map(str.isalnum, word)))


def position(document: Document, tokens: Tokens) -> str:
    """Where the tokens begin. It goes by punctuation alone, so it means the same with no parser."""
    first = tokens[0]
    while first and is_mark(document.words[first - 1]):
        first -= 1
    marks = set(document.words[first : tokens[0]])
    if first == 0 or marks & SENTENCE_ENDS:
        return "sentence-initial"
    is_aside = marks == {","} and document.words[tokens[-1] + 1 : tokens[-1] + 2] == [","]
    return "clause-initial" if marks & CLAUSE_ENDS and not is_aside else "medial"


def positions(batch: Batch, phrases: Ragged) -> Strings:
    """`position` of each phrase of a batch."""
    first, after, rows = phrases.firsts, phrases.lasts + 1, batch.rows(phrases)
    places = np.arange(len(batch.starts))
    after_word = np.append(
        0, np.maximum.accumulate(np.where(batch.each_token(is_mark), 0, places + 1))
    )
    begins, commas = batch.words.offsets[rows], batch.each_token(",".__eq__)
    marks = Ragged.ranges(np.maximum(after_word[first], begins), first)
    opens = (after_word[first] <= begins) | (
        marks.count(batch.each_token(SENTENCE_ENDS.__contains__)) > 0
    )
    closed = (after < batch.words.offsets[rows + 1]) & np.append(commas, False)[after]
    is_aside = closed & (marks.count(commas) == marks.lengths)
    follows = (marks.count(batch.each_token(CLAUSE_ENDS.__contains__)) > 0) & ~is_aside
    return POSITIONS[np.where(opens, 0, np.where(follows, 1, 2))]
