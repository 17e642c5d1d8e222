"""What an English connective becomes on the other side of the word links (Versley 2010, §3)."""

from collections.abc import Iterable, Set
from functools import lru_cache

from discproj_spark.alignment.links import Link
from discproj_spark.projection.pair import AlignedPair
from discproj_spark.text.document import SENTENCE_ENDS, Document, Tokens
from discproj_spark.text.phrase import phrase_at

CONFIDENT = 0.1
"""The least product of the two directions' posteriors at which a link is believed."""

_CLAUSE_ENDS = frozenset(",;:(-–—，；：،")


def project(tokens: Tokens, links: Iterable[Link]) -> Tokens:
    """Every target token that is linked to one of the English tokens. There may be gaps."""
    return tuple(sorted({target for source, target in links if source in tokens}))


def dice(a: Set[int], b: Set[int]) -> float:
    """Overlap of two token sets: 0 for none, 1 for the same words."""
    return 2 * len(a & b) / (len(a) + len(b))


def confident_links(pair: AlignedPair, least: float = CONFIDENT) -> list[Link]:
    """The links on which the two directions agree, less those of punctuation."""
    english, words = pair.source.words, pair.target.words
    return [
        link
        for link, posterior in pair.alignment.posteriors.items()
        if posterior >= least and not (is_mark(english[link[0]]) or is_mark(words[link[1]]))
    ]


@lru_cache(maxsize=1 << 18)
def is_mark(word: str) -> bool:
    """Whether a token is punctuation."""
    return not any(map(str.isalnum, word))


def position(document: Document, tokens: Tokens) -> str:
    """Where the tokens begin. It goes by punctuation alone, so it means the same with no parser."""
    first = tokens[0]
    while first and is_mark(document.words[first - 1]):
        first -= 1
    marks = set(document.words[first : tokens[0]])
    if first == 0 or marks & SENTENCE_ENDS:
        return "sentence-initial"
    is_aside = marks == {","} and document.words[tokens[-1] + 1 : tokens[-1] + 2] == [","]
    return "clause-initial" if marks & _CLAUSE_ENDS and not is_aside else "medial"


def spelling(document: Document, tokens: Tokens) -> str:
    """The phrase as it is written, less the capitals that it owes to the start of a sentence."""
    phrase = phrase_at(document.words, tokens)
    if position(document, tokens) != "sentence-initial":
        return phrase
    return phrase.lower() if phrase.isupper() else phrase[0].lower() + phrase[1:]
