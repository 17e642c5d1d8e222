"""How a connective is translated: counts, shares and intervals, from `outcomes`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from discproj_spark.analysis import estimation, groups
from discproj_spark.analysis.checked import Checked, Finding, Reading
from discproj_spark.analysis.estimation import Group
from discproj_spark.analysis.groups import Key
from discproj_spark.analysis.lookup import Headword, headwords
from discproj_spark.analysis.run import Row, Run, literal
from discproj_spark.analysis.scope import Scope
from discproj_spark.correspondence.status import KEPT, UNRESOLVED, Status, shift
from discproj_spark.text.languages import language_name
from discproj_spark.text.phrase import as_form

_OTHER_WORDING = f"({Status.OTHER_WORDING})"
_UNRESOLVED = f"({UNRESOLVED})"


class Share(NamedTuple):
    """How often one translation is chosen in a group. Shares run from 0 to 100."""

    group: Key
    translation: str
    """A connective or, in brackets, what stands in place of one."""
    times: float
    total: float
    """Both are whole numbers, unless verdicts have corrected them."""
    share: float
    low: float
    high: float


def wilson(times: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval of a share of independent occurrences, from 0 to 100."""
    low, high = estimation.wilson(times / total, total)
    return 100 * low, 100 * high


def translations(
    run: Run,
    word: Headword,
    by: Sequence[str] = (),
    top: int | None = None,
    checked: Checked | None = None,
) -> list[Share]:
    """The shares in each group, over the occurrences that the word's own tagger accepts.

    Connectives after a group's `top` ones are pooled.
    """
    scope, readings = checked.about(word) if checked else (Scope(word), [])
    across = {w.form: w.spelling for w in headwords(run, word.other_side)} if checked else {}

    def truth(reading: Reading, row: Row) -> str | None:
        if reading.finding is Finding.NO_CONNECTIVE:
            return None
        if reading.finding is Finding.ALONE:
            return _alone(run, word, row["original_language"])
        if reading.correction:
            return across.get(as_form(reading.correction), _OTHER_WORDING)
        return row["label"] if row["outcome"] == KEPT else _OTHER_WORDING

    keys = [groups.column(run, name) for name in by]
    found = groups.tally(run, keys, label(run, word), scope.where(run), readings, truth)
    return [share for key, group in found.items() for share in _shares(key[1:], group, top)]


def label(run: Run, word: Headword) -> str:
    """The SQL for an occurrence's translation as it is printed, over `outcomes o` and `pairs p`."""
    english, other, neither = (literal(_alone(run, word, code)) for code in ("en", run.lang, None))
    return f"""
        CASE WHEN o.outcome = '{KEPT}' THEN coalesce(o.counterpart, '{_OTHER_WORDING}')
            WHEN o.outcome = '{UNRESOLVED}' THEN '{_UNRESOLVED}'
            WHEN p.original_language = 'en' THEN {english}
            WHEN p.original_language = {literal(run.lang)} THEN {other} ELSE {neither} END
    """


def _alone(run: Run, word: Headword, original: str | None) -> str:
    own, other = word.languages(run)
    parts = f"{language_name(own)} only", shift(own, other, original)
    return f"({': '.join(filter(None, parts))})"


def _shares(key: Key, group: Group, top: int | None) -> Iterator[Share]:
    found = {name: share for name in group.labels if (share := group.share(name)).count > 1e-9}
    order = sorted(found, key=lambda name: (name.startswith("("), -found[name].count, name))
    connectives = [name for name in order if not name.startswith("(")]
    if top and len(rare := connectives[top:]) > 1:
        order[top : len(connectives)] = [pooled := f"({len(rare)} more connectives)"]
        found[pooled] = group.share(*rare)
    for name in order:
        each = found[name]
        is_open = _UNRESOLVED in found and name.startswith("(") and " only" in name
        high = group.share(name, _UNRESOLVED).high if is_open else each.high
        counts = round(each.count, 1), round(each.total, 1)
        times, total = (int(n) if n == int(n) else n for n in counts)
        yield Share(key, name, times, total, 100 * each.value, 100 * each.low, 100 * high)


def not_counted(run: Run, word: Headword) -> str:
    """How many occurrences the tagger rejects, and how many are in longer connectives."""
    rows = run.sql(f"""
        SELECT form, min(connective), count(*) FILTER (is_connective) AS accepted, count(*)
        FROM {word.side}_connectives WHERE contains(form, {literal(word.form)})
        GROUP BY form ORDER BY accepted DESC, form
    """).fetchall()
    parts = [
        f"{accepted:,} in {spelling!r}"
        for form, spelling, accepted, _ in rows
        if accepted and word.is_part_of(form)
    ]
    if rejected := sum(seen - accepted for form, _, accepted, seen in rows if form == word.form):
        parts.insert(0, f"{rejected:,} that the tagger takes for no connective")
    return "; ".join(part if n < 4 else "and some in others" for n, part in enumerate(parts[:5]))
