"""Arg1 and Arg2 of a connective, read off the parse with no word lists.

Arg2 is the clause that the connective belongs to. Arg1 is the clause that this one depends on or
is joined to, or else the sentence before. Without a parse, the connective's class and the
punctuation stand in for the clauses.
"""

from collections.abc import Iterable

from discproj_spark.models.clause_arguments import sides_by_class
from discproj_spark.text.document import Document, Parse, Tokens, runs
from discproj_spark.text.punctuation import is_mark
from discproj_spark.text.trees import (
    VERBAL,
    ancestors,
    clause_above,
    conjunct_after,
    heads_clause,
    top_of,
)

_MARKER_LABELS = frozenset({"mark", "cp"})
_JUXTAPOSED_LABELS = frozenset({"ccomp", "parataxis"})
_NO_CONTENT = frozenset({"PUNCT", "INTJ", "CCONJ", "NUM", "X"})

_Sides = tuple[set[int], set[int]]
"""The tokens of Arg1 and Arg2. An empty Arg1 lies in the sentence before."""


def arguments(
    document: Document, tokens: Tokens, category: str | None = None, sense: str | None = None
) -> tuple[Tokens, Tokens]:
    """Arg1 and Arg2, without the connective. Arg1 is empty if it would lie before the document."""
    parse = document.parse
    anchor = _anchor(parse, tokens)
    sentence = document.sentence_at(anchor[0])
    if parse is None:
        first, second = sides_by_class(document, tokens, category, sense or "", sentence)
    elif parse.pos[top_of(parse, anchor)] == "CCONJ":
        first, second = _of_coordinator(parse, anchor, sentence)
    elif (clause := _subordinate_clause(parse, anchor)) is not None:
        first, second = _of_subordinator(parse, anchor, clause, sentence)
    else:
        first, second = _of_adverbial(parse, anchor, sentence)
    arg1 = _trimmed(document, first.difference(tokens, second))
    while not arg1 and sentence.start:  # A parser may make a sentence of a lone mark.
        sentence = document.sentence_at(sentence.start - 1)
        arg1 = _trimmed(document, set(sentence).difference(tokens, second))
    return arg1, _trimmed(document, second.difference(tokens))


def _anchor(parse: Parse | None, tokens: Tokens) -> Tokens:
    """The part that marks Arg2: the first of "if … then", but the last of "either … or"."""
    parts = runs(tokens)
    return tuple(parts[0] if parse and _is_marker(parse, parts[0][-1]) else parts[-1])


def _is_marker(parse: Parse, token: int) -> bool:
    return parse.pos[token] == "SCONJ" or parse.labels[token] in _MARKER_LABELS


def _subordinate_clause(parse: Parse, anchor: Tokens) -> int | None:
    """The head of the phrase that a subordinator or a preposition opens."""
    top = top_of(parse, anchor)
    dependants = (child for token in anchor for child in parse.children[token])
    if any(child > anchor[-1] and parse.pos[child] != "PUNCT" for child in dependants):
        return top
    markers = [token for token in anchor if _is_marker(parse, token)]
    return parse.heads[markers[-1]] if markers else None


def _of_coordinator(parse: Parse, anchor: Tokens, sentence: range) -> _Sides:
    before, after = set(range(sentence.start, anchor[0])), set(range(anchor[0], sentence.stop))
    if all(parse.pos[token] in _NO_CONTENT for token in before):
        return set(), after
    right = conjunct_after(parse, top_of(parse, anchor))
    if right is not None:
        left = next((head for head in ancestors(parse, right) if head not in anchor), right)
        if heads_clause(parse, left) and heads_clause(parse, right):
            before.intersection_update(parse.subtree(_whole_clause(parse, left)))
            after.intersection_update(parse.subtree(right))
    return before, after


def _of_subordinator(parse: Parse, anchor: Tokens, clause: int, sentence: range) -> _Sides:
    second = {token for token in parse.subtree(clause) if token >= anchor[0]}
    above = _whole_clause(parse, clause_above(parse, clause))
    first = set(parse.subtree(above))
    if above < clause:  # What follows a closing subordinate clause is another statement.
        first.intersection_update(range(sentence.start, anchor[0]))
    return first, second


def _of_adverbial(parse: Parse, anchor: Tokens, sentence: range) -> _Sides:
    clause = _whole_clause(parse, clause_above(parse, top_of(parse, anchor)))
    second = parse.subtree(clause)
    start = second[0]
    for child in parse.children[clause]:  # The parser may put an earlier statement under this one.
        if child < anchor[0] and parse.labels[child] in _JUXTAPOSED_LABELS:
            start = min(parse.subtree(child)[-1] + 1, anchor[0])
    before = range(sentence.start, start)
    first = set(before) if any(parse.pos[token] in VERBAL for token in before) else set()
    return first, {token for token in second if token >= start}


def _whole_clause(parse: Parse, verb: int) -> int:
    """The auxiliary or modal, where the parser puts it above the main verb."""
    for head in ancestors(parse, verb):
        if parse.labels[verb] != "oc" or parse.pos[head] != "AUX":
            break
        verb = head
    return verb


def _trimmed(document: Document, tokens: Iterable[int]) -> Tokens:
    """The tokens in order, without punctuation at the edges of each unbroken run."""
    kept: list[int] = []
    for run in runs(sorted(tokens)):
        if words := [token for token in run if not is_mark(document.words[token])]:
            kept += range(words[0], words[-1] + 1)
    return tuple(kept)
