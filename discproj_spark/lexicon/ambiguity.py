"""How often an entry is a connective.

Where the target side is tagged, the verdicts tell. Until then the links give an estimate.
`aligned / total` is far too low: translators omit connectives and the aligner misses links.
Two corrections follow each other.

1. A complete-case ratio. An occurrence with no confident link says nothing either way, so only
   linked ones count.
2. Elkan and Noto's (2008) correction for learning from positive and unlabelled examples. A linked
   connective still goes unlabelled where the English paraphrases it or the tagger misses it. The
   entries with the highest ratios are taken to be connectives always, so their ratio is the chance
   of being labelled, and every ratio is divided by it.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import quantiles

from discproj_spark.lexicon.counts import Counts
from discproj_spark.text.entry import Entry, largest_first

_WELL_ATTESTED = 30
_FEWEST_ANCHORS = 10
_ESTIMATE_WEIGHT = 2  # The estimate from the links counts as so many verdicts.

LEAST_SENSE = 0.05
"""The least share of a sense. Wrong links and wrong tags give a frequent entry a long tail."""


def as_tagged(
    entry: Entry,
    candidates: Counter[str],
    tags: Mapping[str, Counter[str | None]],
    unambiguous_rate: float,
) -> Entry:
    """The entry with the share of its candidates that the tagger accepts, and their senses.

    `tags` counts each form's accepted candidates by sense. A tagger that learnt from a given list
    has senses that the links lack, and these join the entry's. Where the links give no estimate,
    the tagger has learnt nothing, and its verdicts are no evidence.
    """
    if entry.connective_rate is None:
        return entry
    senses = sum((tags.get(form, Counter()) for form in entry.forms), Counter())
    accepted = senses.total() + _ESTIMATE_WEIGHT * entry.connective_rate
    rate = accepted / (sum(candidates[form] for form in entry.forms) + _ESTIMATE_WEIGHT)
    ambiguous = rate < unambiguous_rate if entry.ambiguous is None else entry.ambiguous
    shares = {sense: times / senses.total() for sense, times in senses.items() if sense}
    more = {s: n for s, n in shares.items() if s not in entry.senses and n >= LEAST_SENSE}
    if more:
        rest = {sense: (n or 0) * (1 - sum(more.values())) for sense, n in entry.senses.items()}
        entry = replace(entry, senses=largest_first(rest | more))
    return replace(entry, connective_rate=rate, ambiguous=ambiguous)


def connective_rates(entries: Sequence[Counts]) -> dict[str, float]:
    """The estimated share of each entry's occurrences that are connectives."""
    sure = [_ratio(entry) for entry in entries if entry.linked >= _WELL_ATTESTED]
    labelled = quantiles(sure, n=10, method="inclusive")[-1] if len(sure) >= _FEWEST_ANCHORS else 1
    return {entry.form: min(1.0, _ratio(entry) / labelled) for entry in entries}


def _ratio(entry: Counts) -> float:
    """Half an occurrence is added on each side, so that four out of four is not certainty."""
    return (entry.to_connective + 0.5) / (entry.linked + 1)
