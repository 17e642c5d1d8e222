"""Connectives kept, added and dropped, as shares and for each 1,000 words."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from discproj_spark.analysis import groups
from discproj_spark.analysis.checked import Checked, Finding, Reading
from discproj_spark.analysis.estimation import Estimate
from discproj_spark.analysis.groups import Key
from discproj_spark.analysis.lookup import either
from discproj_spark.analysis.run import Row, Run
from discproj_spark.analysis.scope import DIRECTIONS, FROM_ENGLISH, INTO_ENGLISH, Scope, direction
from discproj_spark.correspondence.status import KEPT, UNRESOLVED, shift
from discproj_spark.errors import InputError
from discproj_spark.text.languages import language_name

_ALONE = Finding.ALONE.value
_LABEL = f"if(o.outcome IN ('{KEPT}', '{UNRESOLVED}'), o.outcome, '{_ALONE}')"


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
    keys = [direction(run), *(groups.column(run, name) for name in by)]
    sampled, readings = checked.about(None) if checked else (Scope(), [])
    where = f"{sampled.where(run)} AND {(scope or sampled).where(run)}"
    found = groups.tally(run, keys, _LABEL, where, readings, _truth, borrows=True)
    if not found:
        raise InputError(f"{run.folder} has no tagged connective that these options select.")
    of_pairs = [n for n, name in enumerate(["direction", *by]) if name not in groups.OF_CONNECTIVES]
    words = cache(lambda side: groups.words(run, side, [keys[n] for n in of_pairs]))
    references = _references(list(found), by, against)

    @cache
    def shares(key: Key, label: str) -> tuple[Estimate, Estimate]:
        """The label's share if no unresolved connective has it, and if all have."""
        least = found[key].share(label)
        is_open = label != UNRESOLVED and shares(key, UNRESOLVED)[0].value > 1e-9
        return least, found[key].share(label, UNRESOLVED) if is_open else least

    def row(key: Key, label: str) -> Shift:
        side, way, *group = key
        own, other = ("en", run.lang) if side == "source" else (run.lang, "en")
        original = {FROM_ENGLISH: "en", INTO_ENGLISH: run.lang}.get(str(way))
        alone = shift(own, other, original) or f"{language_name(own)} only"
        least, most = shares(key, label)
        text = words(side)[tuple(key[1 + n] for n in of_pairs)]
        rate = found[key].rate(text, label)
        top_rate = rate if most is least else found[key].rate(text, label, UNRESOLVED)
        differences: tuple[float, ...] = ()
        if key in references:
            lower, upper = shares(references[key], label)
            differences = least.minus(lower)[0], least.minus(upper)[1], most.minus(lower)[2]
        return Shift(
            str(way), own, tuple(group), alone if label == _ALONE else label, least.count,
            least.total, 100 * least.value, 100 * least.low, 100 * max(least.high, most.high),
            100 * most.value, 1000 * rate.value, 1000 * rate.low,
            1000 * max(rate.high, top_rate.high), *(100 * each for each in differences),
        )  # fmt: skip

    # The original's connectives come before the translation's.
    order = sorted(found, key=lambda key: (DIRECTIONS.index(key[1]), not _is_original(key)))
    rows = (row(key, label) for key in order for label in (KEPT, _ALONE, UNRESOLVED))
    return [r for r in rows if not readings or r.outcome != UNRESOLVED or r.count > 1e-9]


def _is_original(key: Key) -> bool:
    return (key[0] == "source") != (key[1] == INTO_ENGLISH)


def _truth(reading: Reading, _: Row) -> str | None:
    return None if reading.finding is Finding.NO_CONNECTIVE else reading.finding.value


def _references(keys: list[Key], by: Sequence[str], against: str | None) -> dict[Key, Key]:
    """For each group, the one that differs from it only in having the reference value."""
    if against is None:
        originals = {key[1:]: key for key in keys if _is_original(key)}
        return {key: originals[key[1:]] for key in keys if originals.get(key[1:], key) != key}
    values = sorted({key[-1] for key in keys if key[-1] is not None})
    if against not in values:
        shown = [repr(value) if n < 12 else "another" for n, value in enumerate(values[:13])]
        raise InputError(
            f"--against {against!r}: no group has that {by[-1] if by else 'direction'}. "
            + (f"Give {either(shown)}." if values else "Split by another column.")
        )

    def kind(key: Key) -> object:
        if not by:  # Dropped is compared with dropped, whichever language it is dropped from.
            return _is_original(key) if key[1] in (FROM_ENGLISH, INTO_ENGLISH) else key[0]
        # The original language settles the direction.
        return (key[0], key[2:-1]) if by[-1] == "original_language" else key[:-1]

    chosen = {kind(key): key for key in keys if key[-1] == against}
    return {key: chosen[kind(key)] for key in keys if chosen.get(kind(key), key) != key}
