"""What the page's script lists: entries, suggestions, and the candidates that were removed."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from discproj_spark.analysis.run import Row, Run
from discproj_spark.formats.lexicons.cells import cells, columns
from discproj_spark.report.examples import draw, marked, within_budget
from discproj_spark.text.entry import ITEM_SEPARATOR, Entry, entry_id, largest_first

_MANY, _FEW = 12, 3
"""The examples of an entry, and those of a candidate or a translation."""
_CANDIDATES, _ILLUSTRATED = 30_000, 600
_COUNTERPARTS = 3
_BARE: Row = {"translation": "", "sense": None, "source_spans": (), "target_spans": (), "turn": []}


def listing(run: Run, rows: Sequence[Entry], english: Sequence[str]) -> dict[str, Any]:
    """The entries and suggestions as cells of `lexicon.tsv`, the candidates, and the examples."""
    taken = {each.id for each in rows} | {entry_id(form) for each in rows for form in each.forms}
    best_attested = run.rows(f"""
        FROM candidate_stats WHERE rule IS NOT NULL
        QUALIFY row_number() OVER (ORDER BY translations DESC, form) <= {_CANDIDATES} OR in_list
        ORDER BY translations DESC, form
    """)
    candidates = [row for row in best_attested if entry_id(row["form"]) not in taken]
    likeliest = sorted(candidates, key=lambda row: -(row.get("confidence") or 0))
    illustrated = [row for row in candidates if row["in_list"]]
    illustrated += likeliest[: _ILLUSTRATED // 2] + candidates[: _ILLUSTRATED // 2]
    pairs = draw(run, "target", {e.form: e.connective for e in rows}, _MANY, _FEW)
    served = {pair["form"] for pair in pairs}
    for entry in rows:
        for example in entry.examples if entry.form not in served else ():
            pair = _BARE | vars(example) | {"key": f"target {entry.form}"}
            pairs += marked(pair, entry.connective)
    pairs += draw(run, "target", {r["form"]: r["candidate"] for r in illustrated}, _FEW, 0)
    pairs += draw(run, "source", dict.fromkeys(english, ""), 0, _FEW)
    return {
        "columns": columns(rows),
        "items": [{"form": e.form, "cells": cells(e), "edited": e.edited} for e in rows],
        "candidates": list(map(_packed, candidates)),
        "candidatesByRule": Counter(row["rule"] for row in candidates),
        "induced": run.column("SELECT form FROM candidate_stats WHERE rule IS NULL ORDER BY form"),
        "examples": within_budget(pairs),
    }


def _packed(row: Row) -> list[object]:
    """Candidates are many, so the page holds each as an array, which `items.js` unpacks."""
    counterparts = list(largest_first(row["counterparts"] or {}).items())[:_COUNTERPARTS]
    confidence = row.get("confidence")  # Tables of version 0.1 have neither this nor `entry`.
    return [
        *(row[name] for name in ("candidate", "rule", "total", "translations", "in_list")),
        "" if row["form"] == row["candidate"] else row["form"],
        ITEM_SEPARATOR.join(f"{word} {times}" for word, times in counterparts),
        "" if confidence is None else f"{confidence:.2f}",
        row.get("entry") or "",
    ]
