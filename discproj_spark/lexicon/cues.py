"""The English phrases whose translations are candidates for the lexicon.

The PDTB annotates no "because of" before a noun and no "in this respect", but lexicons list their
translations. So beside the tagged connectives there are *cues*: phrases that signal a relation in
most of their uses, whatever the tagger says. The paper's statistics take no notice of them.
"""

import csv
from functools import cache

import numpy as np

from discproj_spark.resources import resource
from discproj_spark.text.batch import Batch
from discproj_spark.text.matcher import Matcher
from discproj_spark.text.ragged import Bools, Ragged, Strings, offsets_of
from discproj_spark.text.verdicts import Verdicts

CUES = "lexicon_cues.tsv"
_LIKELY = 0.5


def is_signal(english: Verdicts) -> Bools:
    """Whether each is a tagged connective, a cue, or a likely marker such as "to" of purpose."""
    return english.accepted | (english.senses.astype(bool) & (english.probabilities >= _LIKELY))


def with_cues(candidates: Verdicts, source: Batch) -> Verdicts:
    """The tagger's candidates and the cues, which are not accepted but have a sense.

    Of two that overlap the longer stays. Of equally long ones, a cue yields only to a signal.
    """
    matcher, senses = _cues()
    found = matcher.find(source)
    size = len(found)
    cues = (
        np.array(matcher.forms, object)[found.forms],
        np.full(size, _LIKELY),
        np.zeros(size, bool),
        senses[found.forms],
        np.full(size, np.nan),
        np.full(size, None),
    )
    theirs, *columns = vars(candidates).values()
    lengths = np.append(theirs.lengths, found.tokens.lengths)
    tokens = Ragged(np.append(theirs.values, found.tokens.values), offsets_of(lengths))
    ranks = 3 * lengths + np.append(2 * is_signal(candidates), np.ones(size, int))
    best = np.zeros(len(source.starts), np.int64)
    np.maximum.at(best, tokens.values, ranks[tokens.owners])
    beaten = tokens.owners[best[tokens.values] > ranks[tokens.owners]]
    kept = np.setdiff1d(np.arange(len(tokens)), beaten)
    kept = kept[np.argsort(tokens.firsts[kept], kind="stable")]
    return Verdicts(tokens, *map(np.append, columns, cues)).take(kept)


@cache
def _cues() -> tuple[Matcher, Strings]:
    """Their matcher, and the sense of each of its forms."""
    rows = csv.DictReader(resource(CUES).read_text("utf-8").splitlines(), delimiter="\t")
    senses = {row["phrase"]: row["sense"] for row in rows}
    matcher = Matcher(senses, exact=True)
    return matcher, np.array([senses[form] for form in matcher.forms], object)
