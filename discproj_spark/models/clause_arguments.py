"""Arg1 and Arg2 with no parser, from the connective's syntactic class and the punctuation.

A subordinator or preposition takes its own clause as Arg2 and the main clause, before or after it,
as Arg1. A coordinator joins what stands on either side. An adverbial takes its clause, and the
statement before as Arg1. A statement ends at a sentence's end, a colon or a semicolon, and commas
stand in for the ends of its clauses.
"""

import re
from collections.abc import Sequence

from discproj_spark.models.transformer.labels import CATEGORIES
from discproj_spark.text.document import Document, Tokens, runs
from discproj_spark.text.languages import stop_words
from discproj_spark.text.punctuation import CLAUSE_ENDS, is_mark

_STOPS = frozenset(";:；：؛፤")
_COMMAS = CLAUSE_ENDS - {"-", "("} | {"፣"}  # A hyphen may be a token inside a word.
_SHORT = 3
"""The fewest words that count as a clause, if all are function words: "But even if"."""
_USUAL = 6
"""About as many words as a clause has."""

_SUBORDINATING = re.compile("Reason|Condition|Purpose|Manner|Succession|Synchron|Arg1-as-denier")
_COORDINATING = re.compile("^$|junction|Contrast|Arg2-as-denier")

_FINAL_SUBORDINATORS = ("am", "az", "ja", "kk", "kn", "ko", "ml", "mn", "my", "ta", "te", "tr")
_POSTPOSITIONS = (*_FINAL_SUBORDINATORS, "bn", "gu", "hi", "mr", "ne", "pa", "ur")
_COMMA_BEFORE_BUT = ("bg", "cs", "de", "hr", "hu", "lt", "lv", "pl", "ro", "ru", "sk", "sl", "uk")
"""Their spelling rules require it, so a contrastive word without one is an adverb."""

_Words = Sequence[str]
_Sides = tuple[range, range]


def sides_by_class(
    document: Document, tokens: Tokens, category: str | None, sense: str, sentence: range
) -> tuple[set[int], set[int]]:
    """The tokens of Arg1 and Arg2. An empty Arg1 lies in the sentence before."""
    words, parts = document.words, runs(tokens)
    is_guess = category not in CATEGORIES
    if is_guess or (category == "subordinator" and sense.endswith("Result")):
        category = _usual_class(sense)
    is_subordinate = category in ("subordinator", "preposition")
    anchor = parts[0] if is_subordinate else parts[-1]
    start = _after_last(words, _STOPS, range(sentence.start, tokens[0]))
    stop = _at_first(words, _STOPS, range(tokens[-1] + 1, sentence.stop))
    before, after = range(start, anchor[0]), range(anchor[-1] + 1, stop)
    if len(parts) > 1 and not is_subordinate:
        first, second = before, after
    elif len(parts) > 1 and _at_first(words, _COMMAS, after) <= tokens[-1] + 1:  # "if …, then"
        first, second = range(tokens[-1] + 1, stop), range(after.start, parts[-1][0])
    elif (is_subordinate or "Succession" in sense) and _closes_its_clause(
        document, before, after, category
    ):
        first, second = after, _last_clauses(words, before, 0)
    elif is_subordinate:
        first, second = _of_subordinator(document, before, after, tokens[-1], sense, sentence)
    elif category == "coordinator" and not _is_adverb(document, before, sense, is_guess):
        first, second = _of_coordinator(document, before, after)
    else:
        first, second = _of_adverbial(document, before, after)
    if not _count(words, first):
        first = range(_after_last(words, _STOPS, range(sentence.start, start - 1)), start)
    return set(first), set(second)


def _usual_class(sense: str) -> str:
    """The class that most connectives with this sense have."""
    if _COORDINATING.search(sense):
        return "coordinator"
    return "subordinator" if _SUBORDINATING.search(sense) else "adverbial"


def _closes_its_clause(
    document: Document, before: range, after: range, category: str | None
) -> bool:
    """Whether it follows its own clause: before a comma, or anywhere in a head-final language."""
    if not _is_clause(document, _last_clauses(document.words, before, 0), 2):
        return False
    if after and document.words[after.start] in _COMMAS:
        return True
    head_final = _POSTPOSITIONS if category == "preposition" else _FINAL_SUBORDINATORS
    return document.lang in head_final and not _opens_sentences(document.words[before.stop])


def _opens_sentences(word: str) -> bool:
    """Whether XLM-R's vocabulary has the word about as often with a capital as without.

    Such a word precedes its clause even in a head-final language, as Turkish "çünkü" does.
    """
    from discproj_spark.models.transformer.subwords import vocabulary

    pieces, spellings = vocabulary(), (word.title(), word.lower())
    capital, small = (sum(map(pieces.get_score, pieces.encode(each))) for each in spellings)
    return word.title() != word.lower() and capital - small > -1  # These are log probabilities.


def _of_subordinator(
    document: Document, before: range, after: range, last: int, sense: str, sentence: range
) -> _Sides:
    words = document.words
    lead_in = _count(words, _last_clauses(words, before, 0))
    comma = _at_first(words, _COMMAS, range(min(last + 2, after.stop), after.stop))
    has_comma = comma < after.stop
    opens_anew = 0 < lead_in < _SHORT <= _count(words, range(comma, after.stop))  # "…, and if"
    follows_main = _count(words, before) >= 2 or (_is_clause(document, before) and not has_comma)
    if follows_main and not opens_anew:
        return _last_clauses(words, before, _USUAL), after
    if has_comma:
        return range(comma, after.stop), range(after.start, comma)
    if "Reason" in sense:  # A reason often stands alone, after what it explains.
        return range(0), after
    if after.stop < sentence.stop or _count(words, after) <= _USUAL:
        return range(after.stop, sentence.stop), after
    middle = max(after.start + len(after) // 2, last + 1)  # two clauses with no comma between
    return range(middle, after.stop), range(after.start, middle)


def _is_adverb(document: Document, before: range, sense: str, is_guess: bool) -> bool:
    """Whether a contrastive word stands early in its clause: "Das störte sie aber nicht".

    German's conjunctions can. Elsewhere, it is a sign that the class was guessed wrongly.
    """
    own = _last_clauses(document.words, before, 0)
    if not sense.startswith("Comparison") or not 0 < _count(document.words, own) < _USUAL:
        return False
    lacks_clause = document.lang in _COMMA_BEFORE_BUT or not _is_clause(document, own, _USUAL)
    return document.lang == "de" or (is_guess and lacks_clause)


def _of_coordinator(document: Document, before: range, after: range) -> _Sides:
    """Arg1 is the clauses just before it: shorter ones, if no comma precedes it."""
    if not before:
        return range(0), after
    least = _USUAL if document.words[before[-1]] in _COMMAS else _SHORT
    return _last_clauses(document.words, before, least), after


def _of_adverbial(document: Document, before: range, after: range) -> _Sides:
    """A later clause of a statement has the earlier ones as Arg1."""
    words = document.words
    earlier = range(before.start, _after_last(words, _COMMAS, before))
    opens_clause = earlier == before and bool(after) and words[after.start] not in _COMMAS
    if _count(words, earlier) > _SHORT or (opens_clause and _is_clause(document, earlier)):
        return _last_clauses(words, earlier, _USUAL), range(earlier.stop, after.stop)
    if _count(words, before) > _USUAL + _SHORT:  # too far in to belong to the first clause
        return before, after
    return range(0), range(before.start, after.stop)


def _is_clause(document: Document, tokens: range, least: int = _SHORT) -> bool:
    """Whether there are so many words, or one that is no function word."""
    words = [document.words[token] for token in tokens if not is_mark(document.words[token])]
    return len(words) >= least or any(w.lower() not in stop_words(document.lang) for w in words)


def _last_clauses(words: _Words, tokens: range, least: int) -> range:
    """The tokens after the last comma that has at least so many words after it."""
    for token in reversed(tokens):
        if least <= 0 and words[token] in _COMMAS:
            return range(token + 1, tokens.stop)
        least -= not is_mark(words[token])
    return tokens


def _count(words: _Words, tokens: range) -> int:
    return sum(not is_mark(words[token]) for token in tokens)


def _after_last(words: _Words, marks: frozenset[str], tokens: range) -> int:
    return next((token + 1 for token in reversed(tokens) if words[token] in marks), tokens.start)


def _at_first(words: _Words, marks: frozenset[str], tokens: range) -> int:
    return next((token for token in tokens if words[token] in marks), tokens.stop)
