"""Marks, the saved table, and what a rerun does to both."""

import random
import re

import pytest
from selenium.webdriver import Keys

from discproj_spark.errors import InputError
from discproj_spark.formats.lexicons.cells import COLUMNS
from discproj_spark.formats.lexicons.lists import read_list
from discproj_spark.text.entry import entry_id
from discproj_spark.text.phrase import as_form
from report_support import (
    REASON,
    candidate,
    click_verdict,
    entry,
    occurrences,
    opened,
    rows_of,
    save,
    saved,
    shown,
    verdicts,
)

INDUCED = [entry("weil", 3), entry("da", 2), entry("denn")]


def add(page, word):
    page.fill("#q", word)
    page.click("#add")


def test_a_mark_made_after_saving_outlasts_the_rerun(run):
    page = run(INDUCED)
    assert page.text("#save") == "Save table"
    click_verdict(page, "da", "✕")
    click_verdict(page, "denn", "✓")
    page.click(".headword", "weil")
    page.click(".chips button", "adverbial")
    assert page.text("#save") == "Save table (3 unsaved)"
    table = save(page)
    assert page.text("#save") == "Save table (all saved)"

    page.click(".chips button", "subordinator")
    click_verdict(page, "da", "✕")
    click_verdict(page, "denn", "✕")
    page = run(INDUCED, table)
    assert page.text("#save") == "Save table (3 unsaved)"
    assert verdicts(page) == {"weil": "✓", "denn": "✕"}
    table = save(page)
    assert rows_of(table)["weil"]["syntax"] == "adverbial"

    page = run(INDUCED, table)
    assert page.text("#save") == "Save table"
    assert verdicts(page) == {"weil": "✓", "denn": "✕"}
    assert saved(page, "status") == {"weil": "kept", "da": "", "denn": "rejected"}


def test_marks_outlast_a_rerun_with_an_earlier_download(run, tmp_path):
    page = run(INDUCED)
    click_verdict(page, "da", "✕")
    first = save(page).rename(tmp_path / "first.tsv")
    click_verdict(page, "da", "✓")
    click_verdict(page, "denn", "✕")
    save(page)
    assert verdicts(run(INDUCED, first)) == {"da": "✓", "denn": "✕"}


def test_marks_outlast_new_estimates_but_yield_openly_to_a_later_table(run):
    page = run(INDUCED)
    for word in ("weil", "da"):
        page.click(".headword", word)
        page.click(".chips button", "adverbial")
    other = {"syntax": "coordinator"}
    page = run([entry("weil", 2, total=5000, **other), entry("da", edited=["syntax"], **other)])
    assert saved(page, "syntax") == {"weil": "subordinator | adverbial", "da": "coordinator"}
    assert page.text("#overruled").endswith(": da (syntax: subordinator | adverbial)")


@pytest.mark.parametrize("word", ["weil", "sofern", "ergo"], ids=["entry", "candidate", "added"])
def test_a_changed_headword_comes_back_as_one_row(run, word):
    removed = [candidate("sofern"), candidate(f"{word} doch")]
    page = run(INDUCED, removed=removed)
    page.fill("#q", word)
    if word == "ergo":
        page.click("#add")
    else:
        page.press(Keys.DOWN)
    page.press("e", " ja", Keys.ENTER)
    table = save(page)
    page.press("e", Keys.BACKSPACE * 2, "doch", Keys.ENTER)
    for _ in range(2):
        page = run(INDUCED, table, removed)
        assert sorted(shown(page)) == sorted({"weil", "da", "denn", f"{word} doch"} - {word})
        table = save(page)
        assert rows_of(table)[f"{word} doch"]["id"] == entry_id(word)
    assert page.text("#save") == "Save table"


def test_the_first_click_after_typing_counts_and_an_edit_keeps_no_rejected_entry(run):
    page = run(INDUCED)
    page.click(".headword", "weil")
    page.fill("[name=spellings]", "weil | dieweil")
    click_verdict(page, "weil", "✕")
    assert verdicts(page) == {"weil": "✕"}
    page.fill("[name=note]", "too rare")
    page.click(".chips button", "adverbial")
    row = saved(page)["weil"]
    assert [row[name] for name in ("status", "spellings", "note", "syntax")] == [
        "rejected",
        "weil | dieweil",
        "too rare",
        "subordinator | adverbial",
    ]


def test_a_verdict_can_be_undone_after_the_rerun(run):
    page = run(INDUCED)
    page.press("j", "y", "x", "x")
    add(page, "ergo")
    add(page, "also")
    page.press("x")
    page = run(INDUCED, save(page))
    assert verdicts(page) == {"weil": "✓", "ergo": "✓", "da": "✕", "denn": "✕", "also": "✕"}
    for word, sign in [("weil", "✓"), ("ergo", "✓"), ("da", "✕"), ("also", "✕")]:
        click_verdict(page, word, sign)
    page.click(".headword", "denn")
    page.press("u")
    assert verdicts(page) == {}
    page = run(INDUCED, save(page))
    assert (shown(page), verdicts(page)) == (["weil", "da", "denn"], {})
    assert page.text("#save") == "Save table"


def test_an_added_word_is_marked_until_a_run_has_it(run):
    page = run(INDUCED)
    add(page, "ergo")
    page = run(INDUCED, removed=[candidate("ergo")])
    assert verdicts(page) == {"ergo": "✓"}
    page = run(INDUCED, save(page))
    assert page.texts(".tag") == ["added"]
    assert page.texts("[data-status=added] .confidence") == [""]
    assert shown(run(INDUCED)) == ["weil", "da", "denn"]


def test_add_refuses_another_entrys_spelling(run):
    page = run([entry("so daß", spellings={"so daß": 3, "sodass": 1}), entry("d. h.")])
    for typed, answer in {
        "Sodaß": "“Sodaß” is a spelling of “so daß”",
        "so(,) dass": "is a spelling of “so daß”",
        "d.h.": "“d. h.” is an entry already",
    }.items():
        add(page, typed)
        assert answer in page.text("#message")
    page.click(".headword", "d. h.")
    page.fill("[name=spellings]", "d. h. | sodass")
    assert page.text(".problem") == "Not stored. “sodass” is a spelling of “so daß”."
    assert page.text("#save") == "Save table"


def test_whatever_add_accepts_the_rerun_reads(run, tmp_path):
    refused = ["a, b, c, d", "a; b; c", "wie?", "a " * 13, "#NAME?", "#N/A"]
    for word in refused:
        (table := tmp_path / "one.tsv").write_text(f'connective\tstatus\n"{word}"\tkept\n')
        with pytest.raises(InputError):
            read_list(table)
    pieces = ["zwar", "Aber", "daß", "όμως", "然而", "...", "…", *" ,;.'’-=+@#\"|?()", " ", " "]
    draw = random.Random(0).choices
    words = [*refused, "# so", "—", "zwar...aber", *("".join(draw(pieces, k=4)) for _ in range(60))]
    page = run(INDUCED)
    page.run(
        """const search = document.querySelector("#q");
        for (search.value of arguments[0]) {
            search.dispatchEvent(new Event("input"));
            document.querySelector("#add").click();
        }""",
        words,
    )
    page.fill("#q", "")
    table = read_list(save(page))
    assert "zwar … aber" in shown(page)
    assert len({row.form for row in table.rows}) == len(table.rows) == len(shown(page)) > 15
    assert not {as_form(word) for word in refused} & {row.form for row in table.rows}


def test_an_untouched_table_is_saved_as_the_run_writes_it(run):
    example = {"pair_id": "c:1", "source_text": 'He said "so"; yes', "target_text": "=1, weil"}
    notes = {"register": "formal, old", "constructor": "x"}
    page = run([entry("während", examples=[example], notes=notes)], removed=[candidate("der")])
    table = save(page)
    header, row = table.read_text("utf-8").splitlines()
    assert header.split("\t") == ["\ufeffconnective", *COLUMNS[1:], *notes]
    assert '\t"\'=1, weil"\t"He said ""so""; yes"\t' in row
    assert re.search(r'\tc[0-9a-f]{8}\t"formal, old"\tx$', row)
    (read,) = read_list(table).rows
    assert (read.edited, read.notes) == ((), notes)


def test_examples_counterparts_classes_and_own_columns_can_be_edited(render, show):
    example = {"pair_id": "c:9", "source_text": "Because.", "target_text": "Weil."}
    entries = [entry("weil", examples=[example], notes={"register": "neutral"})]
    rows = occurrences(("because", "weil", 1))
    page = show(render(lexicon=entries, candidate_stats=[candidate("sofern")], **rows))
    page.click(".headword")
    page.fill("[name=counterparts]", "since | as")
    page.fill("[name=register]", "formal")
    page.click(".chips button", "adverbial")
    page.fill("[name=example]", "Weil es regnet, bleibe ich.")
    page.click(".action", "Write an example")
    page.press("Weil halt.")
    page.click(".pairs button", "Add to")
    assert page.text("td.words") == "since, as"
    add(page, "sofern")
    weil, sofern = read_list(save(page)).rows
    assert weil.edited == ("syntax", "counterparts", "example")
    assert (weil.syntax, list(weil.counterparts)) == (
        ("subordinator", "adverbial"),
        ["since", "as"],
    )
    assert [(each.target_text, each.source_text) for each in weil.examples] == [
        ("Weil es regnet, bleibe ich.", "Because."),
        ("weil 1", "😀 because 1"),
        ("Weil halt.", ""),
    ]
    assert (weil.notes, list(weil.senses)) == ({"register": "formal"}, [REASON])
    assert (sofern.edited, sofern.id) == (("connective",), entry_id("sofern"))


def test_a_second_tab_follows_the_marks_and_the_run(run):
    page = run(INDUCED)
    click_verdict(page, "da", "✕")
    table, first = save(page), page.driver.current_window_handle
    page.driver.switch_to.new_window("tab")
    page = run([*INDUCED, entry("zumal", 0)], table)
    page.click(".headword", "weil")
    page.press("y")
    assert opened(page) == "denn"
    page.driver.close()
    page.driver.switch_to.window(first)
    page.until(lambda: verdicts(page) == {"weil": "✓", "da": "✕"})
    assert "zumal" in shown(page)
