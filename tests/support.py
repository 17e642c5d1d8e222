"""Shorthands that many tests share."""

from typing import NamedTuple

import numpy as np

from discproj_spark.models.protocol import FormRule
from discproj_spark.models.tagger import Tagger
from discproj_spark.tagging.text_tagger import ConnectiveTagger
from discproj_spark.text.analyser import Analyser
from discproj_spark.text.ragged import Ragged, split
from discproj_spark.text.verdicts import Verdicts


def analyse(text, lang, parser=None):
    return Analyser.load(lang, parser)([text])[0]


def tag_text(model, text):
    return [a for block in ConnectiveTagger.of(model).blocks([text]) for a in block.annotations]


class Verdict(NamedTuple):
    """One row of `Verdicts`, with tokens that count within its text."""

    tokens: tuple
    form: str
    probability: float
    is_connective: bool
    sense: str | None = None
    sense_probability: float | None = None
    category: str | None = None


def verdicts_of(batch, found):
    """From a list of `Verdict` for each text."""
    flat = [each for own in found for each in own]
    starts = np.repeat(batch.words.offsets[:-1], list(map(len, found)))
    kinds = enumerate((object, float, bool, object, float, object), 1)
    columns = (np.array([each[place] for each in flat], kind) for place, kind in kinds)
    return Verdicts(Ragged.of(each.tokens for each in flat).plus(starts), *columns)


def by_text(verdicts, batch):
    """The inverse of `verdicts_of`."""
    flat = map(
        Verdict,
        batch.within_text(verdicts.tokens).tuples(),
        verdicts.forms.tolist(),
        verdicts.probabilities.tolist(),
        verdicts.accepted.tolist(),
        verdicts.senses.tolist(),
        [None if np.isnan(each) else each for each in verdicts.sense_probabilities.tolist()],
        verdicts.categories.tolist(),
    )
    return split(list(flat), np.searchsorted(verdicts.tokens.firsts, batch.words.offsets))


def english_rules(**fields):
    """A model that accepts each occurrence of a few forms, so that no verdict is in doubt."""
    forms = {
        "because": ("Contingency.Cause.Reason", "subordinator"),
        "if": ("Contingency.Condition.Arg2-as-cond", "subordinator"),
        "if … then": ("Contingency.Condition.Arg2-as-cond", "subordinator"),
        "however": ("Comparison.Concession.Arg2-as-denier", "adverbial"),
    }
    rules = {form: FormRule(form, sense=s, category=c) for form, (s, c) in forms.items()}
    return Tagger("en", None, rules, **fields)
