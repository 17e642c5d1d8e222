"""Curating by keyboard."""

from selenium.webdriver import Keys

from report_support import REASON, entry, opened, rows_of, saved, verdicts

INDUCED = [entry("weil", 3), entry("da", 2), entry("denn")]


def test_curating_starts_with_the_least_sure(run):
    sure = {"weil": 0.9, "epoche": 0.1, "z. B": 0.5, "=denn": 0.3, "ergo": None}
    page = run([entry(word, confidence=each) for word, each in sure.items()])
    page.click("#review")
    page.press("x", "x", "k", "u", "y", "e", ".", Keys.ENTER)
    page.driver.refresh()
    rows = rows_of(page.download(lambda: page.press("s")))
    assert {word: row["status"] for word, row in rows.items()} == {
        "epoche": "rejected",
        "'=denn": "kept",
        "z. B.": "kept",
        "weil": "",
        "ergo": "",
    }


def test_u_undoes_the_last_verdicts_and_goes_back_to_them(run):
    page = run(INDUCED)
    page.press("j", "y", "x", "u")
    assert (verdicts(page), opened(page)) == ({"weil": "✓"}, "da")
    page.press("u")
    assert (verdicts(page), opened(page)) == ({}, "weil")
    page.press("u")
    assert "nothing to undo" in page.text("#message")
    page.press("y", "k", "x", "u")
    assert verdicts(page) == {"weil": "✓"}


def test_typing_after_enter_in_the_search_goes_on_searching(run):
    page = run(INDUCED)
    page.press("/", "weil", Keys.ENTER)
    assert opened(page) == "weil"
    page.press("denn", Keys.ENTER)
    assert (opened(page), page.text("#save")) == ("denn", "Save table")
    assert "to the list" in page.text(".keys > span")
    page.press(Keys.ESCAPE, "x")
    assert verdicts(page) == {"denn": "✕"}


def test_escape_cancels_an_edit_and_the_keys_work_after_each_kind(run):
    page = run(INDUCED)
    page.press("j", "e", "chen", Keys.ESCAPE)
    assert (opened(page), page.text("#save")) == ("weil", "Save table")
    page.press("e", Keys.TAB, Keys.END, " | dieweil", Keys.ENTER, "j")
    page.click(".chips button", "always a connective")
    page.press("j")
    page.choose("[aria-label='Add a sense']", "Comparison.Contrast")
    page.press("x")
    rows = saved(page)
    assert (rows["weil"]["spellings"], rows["da"]["ambiguous"]) == ("weil | dieweil", "no")
    assert rows["denn"]["senses"] == f"{REASON} | Comparison.Contrast"
    assert rows["denn"]["status"] == "rejected"


def test_a_headword_that_is_taken_is_not_stored(run):
    page = run([entry("das", 2), entry("da")])
    page.press("j", "e", Keys.BACKSPACE, Keys.ENTER)
    assert page.text(".problem") == "Not stored. “da” is an entry already."
    assert (opened(page), page.text("#save")) == ("das", "Save table")


def test_a_sense_is_added_by_enter_and_not_by_passing_it(run):
    page = run(INDUCED)
    page.press("j", "e", Keys.TAB * 4, Keys.DOWN * 3, Keys.UP)
    assert page.text("#save") == "Save table"
    page.press(Keys.ENTER)
    assert saved(page, "senses")["weil"] == f"{REASON} | Temporal.Synchronous"


def test_the_keys_go_by_their_place_on_a_cyrillic_layout(run):
    page = run(INDUCED)
    page.press("j")
    page.run("""document.activeElement.dispatchEvent(
        new KeyboardEvent("keydown", { key: "ч", code: "KeyX", bubbles: true }))""")
    assert verdicts(page) == {"weil": "✕"}


def test_the_keys_leave_a_listing_alone_that_is_off_the_screen(sample_report, show):
    page = show(sample_report)
    page.press("j")
    page.click("nav a", "Induction")
    page.press("x")
    assert verdicts(page) == {}
