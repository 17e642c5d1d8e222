"""What the page's script lists: entries, suggestions, and the candidates that were removed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from discproj_spark.analysis.run import Row, Run
from discproj_spark.formats.lexicons.cells import cells, columns
from discproj_spark.lexicon.reasons import REASONS
from discproj_spark.report.examples import Wanted, examples
from discproj_spark.text.entry import ITEM_SEPARATOR, Entry, entry_id, largest_first

_ENTRY_EXAMPLES, _CANDIDATE_EXAMPLES = 12, 3
_CANDIDATES, _ILLUSTRATED = 30_000, 600
_COUNTERPARTS = 3


class Candidate(NamedTuple):
    """A candidate that is no entry. They are many, so the page holds each as a bare array."""

    connective: str
    form: str
    """Empty if it is the same."""
    rule: str
    total: int
    translations: int
    counterparts: str
    in_list: bool
    confidence: str
    entry: str
    """The form that it is a spelling or a part of."""


def listing(run: Run, lang: str, rows: Sequence[Entry], english: Sequence[str]) -> dict[str, Any]:
    """The entries and suggestions as cells of `lexicon.tsv`, the candidates, and the examples."""
    wanted = {each.form: Wanted(each.forms, _ENTRY_EXAMPLES, spare=each.examples) for each in rows}
    taken = {each.id for each in rows} | {entry_id(form) for each in rows for form in each.forms}
    candidates = [row for row in _candidates(run) if entry_id(row["form"]) not in taken]
    likeliest = sorted(candidates, key=lambda row: -(row.get("confidence") or 0))
    listed = [row for row in candidates if row["in_list"]]
    for row in [*listed, *likeliest[: _ILLUSTRATED // 2], *candidates[: _ILLUSTRATED // 2]]:
        wanted[row["form"]] = Wanted([row["form"]], _CANDIDATE_EXAMPLES, per_translation=0)
    return {
        "columns": columns(rows),
        "items": [{"form": e.form, "cells": cells(e), "edited": e.edited} for e in rows],
        "candidates": list(map(_candidate, candidates)),
        "induced": run.column("SELECT form FROM candidate_stats WHERE rule IS NULL ORDER BY form"),
        "examples": examples(run, lang, wanted, english),
    }


def rules(run: Run) -> list[Row]:
    """How many candidates each rule removed, in the order in which the rules apply."""
    return run.rows(
        """
        SELECT rule, count(*) AS candidates FROM candidate_stats WHERE rule IS NOT NULL
        GROUP BY rule ORDER BY list_position($rules, rule), rule
        """,
        rules=list(REASONS),
    )


def _candidates(run: Run) -> list[Row]:
    """The best attested ones, and all that the given list has."""
    return run.rows(
        """
        FROM candidate_stats WHERE rule IS NOT NULL
        QUALIFY row_number() OVER (ORDER BY translations DESC, form) <= $most OR in_list
        ORDER BY translations DESC, form
        """,
        most=_CANDIDATES,
    )


def _candidate(row: Row) -> Candidate:
    counterparts = list(largest_first(row["counterparts"] or {}).items())[:_COUNTERPARTS]
    confidence = row.get("confidence")  # Tables of format 1 have neither this nor `entry`.
    return Candidate(
        connective=row["candidate"],
        form="" if row["form"] == row["candidate"] else row["form"],
        rule=row["rule"],
        total=row["total"],
        translations=row["translations"],
        counterparts=ITEM_SEPARATOR.join(f"{word} {times}" for word, times in counterparts),
        in_list=bool(row["in_list"]),
        confidence="" if confidence is None else f"{confidence:.2f}",
        entry=row.get("entry") or "",
    )
