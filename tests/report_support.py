"""Rows for made-up runs, and what their report shows."""

import csv
from itertools import count

from discproj_spark.text.phrase import as_form

HOSTILE = '</script><img src=x onerror="console.log(1)">{{ 7*7 }}&amp;'
REASON = "Contingency.Cause.Reason"


def entry(connective, aligned=1, **more):
    return {
        "connective": connective,
        "form": as_form(connective),
        "total": 1000,
        "aligned": aligned,
        "mean_dice": 0.9,
        "connective_rate": 0.5,
        "syntax": "subordinator",
        "position": "medial",
        "senses": {REASON: 1.0},
        "counterparts": {"because": 1},
        "spellings": {connective: 1},
        "examples": [],
        "confidence": 0.9,
    } | more


def candidate(word, rule="fragment", **more):
    figures = {"total": 20, "aligned": 20, "translations": 1, "mean_dice": 1.0}
    return {"candidate": word, "form": word, "rule": rule} | figures | more


def occurrences(*matches, filler=""):
    """The rows of `pairs`, `correspondences` and `projections` for (English, target, times)."""
    lines = count(1)
    rows = [
        {
            "pair_id": f"c:{(line := next(lines))}",
            "corpus": "c",
            "source_text": f"😀 {english} {line}{filler}",
            "source_spans": [(2, 2 + len(english))],
            "source_connective": english,
            "source_form": english,
            "source_is_connective": True,
            "target_text": f"{other} {line}{filler}",
            "target_spans": other and [(0, len(other))],
            "target_connective": other,
            "target_form": other and as_form(other),
            "target_is_connective": other and True,
            "status": "linked" if other else "no counterpart",
            "side": "both" if other else "English only",
            "sense": REASON,
            "source_sense": REASON,
        }
        for english, other, times in matches
        for _ in range(times)
    ]
    return dict.fromkeys(["pairs", "correspondences", "projections"], rows)


def scores(system, f1, margin=2.0, sense=None):
    values = {"precision": f1, "recall": f1, "f1": f1, "sense2": sense}
    row = {"system": system, "gold": "pcc", "annotated": 500}
    for measure, value in values.items():
        if value is not None:
            row |= {f"{measure}_low": value - margin, f"{measure}_high": value + margin}
    return row | values


def shown(page):
    return page.texts(".headword")


def opened(page):
    return page.text(".headword[aria-expanded=true]")


def verdicts(page):
    """The pressed button of each row that has one."""
    return page.run("""
        const pressed = [...document.querySelectorAll(".marks [aria-pressed=true]")];
        return Object.fromEntries(pressed.map((each) =>
            [each.closest("tr").querySelector(".headword").textContent, each.textContent]))
    """)


def click_verdict(page, word, sign):
    row = shown(page).index(word) + 1
    page.click(f".listing tbody:nth-of-type({row}) .marks button", sign)


def save(page):
    return page.download(lambda: page.click("#save"))


def rows_of(table):
    with table.open(encoding="utf-8-sig", newline="") as file:
        return {row["connective"]: row for row in csv.DictReader(file, delimiter="\t")}


def saved(page, column=None):
    """The rows of the table that the page saves, or one cell of each, by headword."""
    return {word: row[column] if column else row for word, row in rows_of(save(page)).items()}
