"""Growing the words that an aligner links into the fixed phrases in which they stand."""

from collections.abc import Mapping

from discproj_spark.lexicon.counts import NOTABLE, Counts
from discproj_spark.lexicon.forms import stretches
from discproj_spark.text.phrase import GAP

_FEWEST = 3
_NEARLY_ALL = 0.85


def fixed_phrases(core: Counts, counts: Mapping[str, Counts], min_lift: float) -> list[str]:
    """The phrases to which a form owes its use as a connective: "in der tat" for "tat".

    There may be several, as "al fine di" and "a tal fine" for "fine". None overlaps another.
    """
    within = core.within
    binding = [p for p in within if GAP not in p and _binds(core, counts[p], min_lift)]
    found: list[str] = []
    for phrase in sorted(binding, key=lambda p: (-within[p], len(p), p)):
        rival = next((p for p in found if _co_occur(p, phrase, within)), None)
        if rival is None:
            found.append(phrase)
        elif rival in stretches(phrase) and within[phrase] >= _NEARLY_ALL * within[rival]:
            found[found.index(rival)] = phrase
    return found


def _binds(core: Counts, phrase: Counts, min_lift: float) -> bool:
    """Whether the core is hardly a connective without the rest of the phrase.

    A common neighbour is not enough: "angesichts" is as good a connective without "der".
    """
    inside = core.within[phrase.form]
    if inside < max(_FEWEST, NOTABLE * core.exact):
        return False
    outside, elsewhere = core.exact - inside, core.total - phrase.total
    if elsewhere <= (1 - _NEARLY_ALL) * core.total:
        return True
    return inside / phrase.total >= min_lift * (outside + 0.5) / elsewhere


def _co_occur(common: str, rarer: str, within: Mapping[str, int]) -> bool:
    """Whether the rarer phrase mostly shares its occurrences with the common one."""
    return any(
        2 * times >= within[rarer] and {common, rarer} <= {both, *stretches(both)}
        for both, times in within.items()
    )
