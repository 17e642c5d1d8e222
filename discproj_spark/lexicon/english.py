"""The shipped list of English phrases, and the cues among them.

The PDTB annotates no "because of" before a noun and no "in this respect", but lexicons list their
translations. So beside the tagged connectives there are *cues*: phrases that signal a relation in
most of their uses, whatever the tagger says. The paper's statistics take no notice of them.
"""

import csv
from functools import cache
from typing import NamedTuple

import numpy as np

from discproj_spark.resources import resource
from discproj_spark.text.batch import Batch
from discproj_spark.text.matcher import Matcher
from discproj_spark.text.phrase import as_form
from discproj_spark.text.ragged import Bools, Ragged, offsets_of
from discproj_spark.text.verdicts import Verdicts

ENGLISH_LIST = "english_connectives.tsv"
_LIKELY = 0.5


class EnglishPhrase(NamedTuple):
    """A row of the list. A cell that does not apply is empty."""

    phrase: str
    category: str
    """Its syntactic class. A few have a second, after a space."""
    sense: str
    use: str
    """For the English tagger: a connective `always` or `never`, or its `usual` or `occasional`
    use, which the model then judges."""
    cue: str = ""
    added: str = ""
    """Set if it is our addition: neither PDTB 2 nor GDTB has it, or a connective at its head."""


@cache
def english_phrases() -> dict[str, EnglishPhrase]:
    """The list, by form."""
    lines = resource(ENGLISH_LIST).read_text("utf-8").splitlines()
    rows = csv.DictReader(lines, delimiter="\t", restval="")
    return {as_form(row["phrase"]): EnglishPhrase(**row) for row in rows}


def is_signal(english: Verdicts) -> Bools:
    """Whether each is a tagged connective, a cue, or a likely marker such as "to" of purpose."""
    return english.accepted | (english.senses.astype(bool) & (english.probabilities >= _LIKELY))


def with_cues(candidates: Verdicts, source: Batch) -> Verdicts:
    """The tagger's candidates and the cues, which are not accepted but have a sense.

    Of two that overlap the longer stays. Of equally long ones, a cue yields only to a signal.
    """
    matcher = _cue_matcher()
    cues = matcher.find(source)
    senses = np.array([english_phrases()[form].sense for form in matcher.forms], object)
    lengths = np.append(candidates.tokens.lengths, cues.tokens.lengths)
    tokens = Ragged(np.append(candidates.tokens.values, cues.tokens.values), offsets_of(lengths))
    both = Verdicts(
        tokens,
        forms=np.append(candidates.forms, np.array(matcher.forms, object)[cues.forms]),
        probabilities=np.append(candidates.probabilities, np.full(len(cues), _LIKELY)),
        accepted=np.append(candidates.accepted, np.zeros(len(cues), bool)),
        senses=np.append(candidates.senses, senses[cues.forms]),
        sense_probabilities=np.full(len(tokens), np.nan),
        categories=np.full(len(tokens), None),
    )
    ranks = 3 * lengths + np.append(2 * is_signal(candidates), np.ones(len(cues), int))
    best = np.zeros(len(source.starts), np.int64)  # by token
    np.maximum.at(best, tokens.values, ranks[tokens.owners])
    beaten = tokens.owners[best[tokens.values] > ranks[tokens.owners]]
    kept = np.setdiff1d(np.arange(len(tokens)), beaten)
    return both.take(kept[np.argsort(tokens.firsts[kept], kind="stable")])


@cache
def _cue_matcher() -> Matcher:
    return Matcher((form for form, row in english_phrases().items() if row.cue), exact=True)
