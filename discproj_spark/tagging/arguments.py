"""Arg1 and Arg2 of a connective."""

from collections.abc import Sequence
from dataclasses import replace

from discproj_spark.text.connective import Connective
from discproj_spark.text.document import Document


def with_arguments(document: Document, connectives: Sequence[Connective]) -> list[Connective]:
    """The connectives with their arguments. Rejected candidates stay as they are."""
    found = []
    for connective in connectives:
        if connective.is_connective:
            sentence = document.sentences[document.sentence_of[connective.tokens[0]]]
            arg1 = tuple(range(sentence.start, connective.tokens[0]))
            arg2 = tuple(range(connective.tokens[-1] + 1, sentence.stop))
            connective = replace(connective, arg1=arg1, arg2=arg2)
        found.append(connective)
    return found
