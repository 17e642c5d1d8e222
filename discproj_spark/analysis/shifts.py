"""Connectives kept, added and dropped, as shares and for each 1,000 words."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from discproj_spark.analysis.checked import Checked
from discproj_spark.analysis.groups import OF_CONNECTIVES, Key, column, grouped, words
from discproj_spark.analysis.lookup import either
from discproj_spark.analysis.occurrences import DIRECTIONS, FROM_ENGLISH, INTO_ENGLISH, Scope
from discproj_spark.analysis.run import Run
from discproj_spark.correspondence.status import ALONE, DROPPED, KEPT, UNRESOLVED
from discproj_spark.errors import InputError

__all__ = ["FROM_ENGLISH", "INTO_ENGLISH", "Shift", "shifts"]
_ORIGINAL = DROPPED, "English only"
"""What the original's connectives are when alone. With no original, the English stands for it."""


class Shift(NamedTuple):
    """One outcome among the connectives of one language in a group. Shares run from 0 to 100."""

    direction: str
    language: str
    group: Key
    outcome: str
    count: float  # type: ignore[assignment]  # A tuple has a method of this name.
    total: float
    share: float
    low: float
    high: float
    """The 95% interval, which reaches beyond `up_to`."""
    up_to: float
    """The share if every unresolved connective had this outcome."""
    per_1000_words: float
    per_1000_low: float
    per_1000_high: float
    difference: float | None = None
    """The share less that in the reference group, in percentage points."""
    difference_low: float | None = None
    difference_high: float | None = None


def shifts(
    run: Run,
    by: Sequence[str] = (),
    checked: Checked | None = None,
    against: str | None = None,
    scope: Scope | None = None,
) -> list[Shift]:
    """The outcomes of each side's connectives, in each direction of translation and each group.

    `against` names the reference group: a value of the last of `by`, or else a direction. Without
    it, the translation is compared with the original, or else the target side with the English.
    """
    columns = ["direction", *(column(run, name) for name in by)]
    where = " AND ".join(each.where for each in (scope, checked and checked.drawn_from) if each)
    truths = {id: each.truth for id, each in checked.findings.items()} if checked else None
    keys = ["coalesce(shift, one_sided)", *columns]
    groups = grouped(run, keys, "claim", where or "true", truths, borrows=True)
    if not groups:
        raise InputError(f"{run.folder} has no tagged connective that these options select.")
    is_of_pairs = [name not in OF_CONNECTIVES for name in columns]
    texts = {
        language: words(run, side, list(compress(columns, is_of_pairs)))
        for language, side in (("en", "source"), (run.lang, "target"))
    }
    references = _references(list(groups), by, against)

    def row(key: Key, claim: str) -> Shift:
        language, alone, direction, *group = key
        share = groups[key].share(claim, unresolved=UNRESOLVED)
        text = texts[language][tuple(compress(key[2:], is_of_pairs))]
        rate = groups[key].share(claim, unresolved=UNRESOLVED, words=text)
        figures = [100 * n for n in (share.value, share.low, share.high, share.most.value)]
        figures += [1000 * n for n in (rate.value, rate.low, rate.high)]
        if key in references:
            reference = groups[references[key]].share(claim, unresolved=UNRESOLVED)
            figures += [100 * n for n in share.minus(reference)]
        outcome = alone if claim == ALONE else claim
        return Shift(direction, language, tuple(group), outcome, share.count, share.total, *figures)

    order = sorted(groups, key=lambda key: (DIRECTIONS.index(key[2]), key[1] not in _ORIGINAL))
    rows = (row(key, claim) for key in order for claim in (KEPT, ALONE, UNRESOLVED))
    return [r for r in rows if not checked or r.outcome != UNRESOLVED or r.count > 1e-9]


def _references(keys: list[Key], by: Sequence[str], against: str | None) -> dict[Key, Key]:
    """For each group, the one that it is compared with."""
    values = sorted({key[-1] for key in keys if key[-1] is not None})
    if against is not None and against not in values:
        shown = [repr(value) if n < 12 else "another" for n, value in enumerate(values[:13])]
        raise InputError(
            f"--against {against!r}: no group has that {by[-1] if by else 'direction'}. "
            + (f"Give {either(shown)}." if values else "Split by another column.")
        )

    def held_fixed(key: Key) -> object:
        language, alone, direction, *group = key
        if against is None:
            return direction, *group
        if not by:  # Dropped is compared with dropped, whichever language it is dropped from.
            return alone
        # The original language settles the direction.
        return (language, *group[:-1]) if by[-1] == "original_language" else key[:-1]

    named = (key for key in keys if (key[-1] == against if against else key[1] in _ORIGINAL))
    chosen = {held_fixed(key): key for key in named}
    return {key: chosen[held_fixed(key)] for key in keys if chosen.get(held_fixed(key), key) != key}
