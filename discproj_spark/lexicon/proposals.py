"""Which of the proposed strings are counted."""

from collections.abc import Sequence
from typing import NamedTuple

from discproj_spark.lexicon.forms import words
from discproj_spark.text.phrase import GAP

MIN_EXTENDED = 2
"""A phrase that is never projected must surround a core so often."""

_GAPPED_SHARE = 0.1
_CORRELATED, _PROJECTED_WEIGHT = 0.05, 20


class Proposal(NamedTuple):
    """A string, how often it is proposed, and how often as the paper's projection and as ours."""

    form: str
    proposed: int
    projected: int
    target_form: int


def choose(proposals: Sequence[Proposal], limit: int) -> dict[str, Proposal]:
    """The first `limit` proposals, and the words that they are made of.

    Forms with a gap are dear to count and mostly chance. They get only a share of the places, and
    none if they are rare beside their first part alone.
    """
    proposed = {each.form: each.proposed for each in proposals}
    chosen: dict[str, Proposal] = {}
    gapped = 0
    for each in proposals:
        first, gap, _ = each.form.partition(GAP)
        weight = max(each.proposed, _PROJECTED_WEIGHT * max(each.projected, each.target_form))
        if gap and weight < _CORRELATED * proposed.get(first, 0):
            continue
        gapped += bool(gap)
        if len(chosen) < limit and (not gap or gapped <= _GAPPED_SHARE * limit):
            chosen[each.form] = each
    return {word: Proposal(word, 0, 0, 0) for form in chosen for word in words(form)} | chosen
