"""How a connective is translated: counts, shares and intervals, from `outcomes`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from discproj_spark.analysis.checked import Checked, Finding
from discproj_spark.analysis.estimation import Group
from discproj_spark.analysis.groups import Key, column, grouped
from discproj_spark.analysis.lookup import Headword, headwords, is_part
from discproj_spark.analysis.occurrences import OTHER_WORDING, Scope
from discproj_spark.analysis.run import Run, literal
from discproj_spark.correspondence.status import ALONE, KEPT, UNRESOLVED
from discproj_spark.errors import InputError
from discproj_spark.text.phrase import as_form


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
    where = (checked.drawn_from if checked else Scope())._replace(word=word).where
    truths = _true_translations(run, word, checked) if checked else None
    groups = grouped(run, [column(run, name) for name in by], "translation", where, truths)
    return [share for key, group in groups.items() for share in _shares(key[1:], group, top)]


def _true_translations(run: Run, word: Headword, checked: Checked) -> dict[str, str | None]:
    """By `id`, for the occurrences of this word that were read."""
    across = {each.form: each.spelling for each in headwords(run) if each.side != word.side}

    def translation(reading: Finding) -> str | None:
        row, truth, correction = reading
        if truth != KEPT:
            return row["alone_label"] if truth == ALONE else None
        if correction:
            return across.get(as_form(correction), OTHER_WORDING)
        return row["translation"] if row["claim"] == KEPT else OTHER_WORDING

    truths = {
        id: translation(each)
        for id, each in checked.findings.items()
        if (each.occurrence["language"], each.occurrence["form"]) == (word.language, word.form)
    }
    if not truths:
        raise InputError(
            f"{checked.file} has no verdict on {word.spelling!r}. "
            f"Draw a sample of it: discproj sample RUN {word.spelling!r}"
        )
    return truths


def _shares(key: Key, group: Group, top: int | None) -> Iterator[Share]:
    found = {}
    for name in group.labels:
        is_alone = name.startswith("(") and " only" in name
        estimate = group.share(name, unresolved=f"({UNRESOLVED})" if is_alone else None)
        if estimate.count > 1e-9:
            found[name] = estimate
    order = sorted(found, key=lambda name: (name.startswith("("), -found[name].count, name))
    connectives = [name for name in order if not name.startswith("(")]
    if top and len(rare := connectives[top:]) > 1:
        order[top : len(connectives)] = [pooled := f"({len(rare)} more connectives)"]
        found[pooled] = group.share(*rare)
    for name in order:
        each = found[name]
        shares = (100 * n for n in (each.value, each.low, each.high))
        yield Share(key, name, round(each.count, 1), round(each.total, 1), *shares)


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
        if accepted and is_part(word.form, form)
    ]
    if rejected := sum(seen - accepted for form, _, accepted, seen in rows if form == word.form):
        parts.insert(0, f"{rejected:,} that the tagger takes for no connective")
    return "; ".join(part if n < 4 else "and some in others" for n, part in enumerate(parts[:5]))
