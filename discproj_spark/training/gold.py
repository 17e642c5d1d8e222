"""Annotated texts as training data: their tokens, their forms, and a target for each match."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import mode
from typing import NamedTuple

import numpy as np

from discproj_spark.errors import InputError
from discproj_spark.models.form_tagger import Candidates, matches_in
from discproj_spark.models.linear.candidate import Candidate
from discproj_spark.models.protocol import FormRule
from discproj_spark.text.analyser import Analyser
from discproj_spark.text.batch import Batch
from discproj_spark.text.blocks import analysed_blocks
from discproj_spark.text.connective import AnnotatedText
from discproj_spark.text.document import Document, Tokens
from discproj_spark.text.matcher import Matcher
from discproj_spark.text.phrase import GAP, phrase_at
from discproj_spark.training.labels import Targets

_LOWEST_RATE = 0.01
"""Forms that are connectives more rarely than this ("in", "on") cost time and are never found."""


class GoldDocument(NamedTuple):
    """A parsed block of text, and the senses of each connective in it."""

    document: Document
    connectives: dict[Tokens, tuple[str, ...]]


def gold_documents(texts: Iterable[AnnotatedText], analyser: Analyser) -> list[GoldDocument]:
    """The texts analysed as `discproj tag` would, with their connectives as tokens."""
    found = []
    for text in texts:
        for block in analysed_blocks([text.text], analyser):
            located = ((block.head_tokens(each), each.senses) for each in text.annotations)
            found.append(GoldDocument(block.document, {t: senses for t, senses in located if t}))
    return found


def gold_sentences(gold: Iterable[GoldDocument]) -> list[GoldDocument]:
    """Each sentence apart. A connective keeps the words in the sentence of its first."""
    return [
        GoldDocument(
            document.excerpt(sentence),
            {
                tuple(token - sentence.start for token in tokens if token in sentence): senses
                for tokens, senses in connectives.items()
                if tokens[0] in sentence
            },
        )
        for document, connectives in gold
        for sentence in document.sentences
    ]


def gold_tokens(gold: Sequence[GoldDocument]) -> tuple[Batch, dict[Tokens, tuple[str, ...]]]:
    """The documents as one batch, and each connective's senses by its tokens there."""
    batch = Batch.of([document for document, _ in gold])
    return batch, {
        tuple(start + token for token in tokens): senses
        for start, (_, connectives) in zip(batch.words.offsets.tolist(), gold, strict=False)
        for tokens, senses in connectives.items()
    }


def gold_targets(
    gold: Sequence[GoldDocument], forms: dict[str, FormRule]
) -> tuple[Candidates, Targets]:
    """The matches of the forms in the gold, and what the gold says of each.

    A mere part of a connective is left out, since a tagger that accepts the whole never asks.
    """
    batch, marked = gold_tokens(gold)
    whole = {token: set(tokens) for tokens in marked for token in tokens}
    found = matches_in(batch, Matcher(forms), forms)
    is_part = [set(tokens) < whole.get(tokens[0], set()) for tokens in found.tokens.tuples()]
    found = found.take(~np.array(is_part, bool))
    answers = list(map(marked.get, found.tokens.tuples()))
    yes = np.array([senses is not None for senses in answers], float)
    shares = [dict.fromkeys(senses, 1 / len(senses)) if senses else {} for senses in answers]
    return found, Targets.of(yes, 1 - yes, shares)


def gold_forms(gold: Sequence[GoldDocument]) -> dict[str, FormRule]:
    """The forms worth asking about, each in a family such as "usual adverbial"."""
    classes: dict[str, list[str]] = defaultdict(list)
    for document, connectives in gold:
        for tokens in connectives:
            form = phrase_at(document.norms, tokens)
            classes[form].append(syntactic_class(Candidate(document, tokens, form)))
    matcher = Matcher(classes)
    found = matcher.find(Batch.of([document for document, _ in gold]))
    seen = Counter(matcher.forms[number] for number in found.forms)
    forms = {}
    for form, marked in sorted(classes.items()):
        if seen[form] and (rate := len(marked) / seen[form]) >= _LOWEST_RATE:
            commonest = mode(marked)
            family = f"{'usual' if rate >= 0.5 else 'occasional'} {commonest}"
            category = commonest if commonest not in ("pair", "word") else None
            may_grade = family == "usual adverbial"
            forms[form] = FormRule(form, family, may_grade=may_grade, category=category)
    if not forms:
        raise InputError("The gold marks no explicit connective to learn from. Name other gold.")
    return forms


def syntactic_class(candidate: Candidate) -> str:
    """By the parse. A discontinuous form is a "pair", and with no parse any other is a "word"."""
    parse = candidate.document.parse
    if GAP in candidate.form:
        return "pair"
    if parse is None:
        return "word"
    if parse.pos[candidate.top] == "CCONJ":
        return "coordinator"
    if "SCONJ" in (parse.pos[candidate.top], parse.pos[candidate.tokens[-1]]):
        return "subordinator"
    return (
        "adverbial" if candidate.introduced(parse) == parse.heads[candidate.top] else "preposition"
    )
