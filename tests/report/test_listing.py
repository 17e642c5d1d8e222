"""Finding entries, and seeing them on a wide and on a narrow screen."""

import pytest
from selenium.webdriver import Keys

from discproj_spark.report import lexicon
from report_support import REASON, candidate, entry, occurrences, opened, saved, shown

DESKTOP, PHONE = (1280, 720), (400, 700)


def test_search_and_sort(run):
    english = {"although": 9, "though": 8, "even if": 7, "while": 1}
    entries = [
        entry("außerdem", 9, counterparts={"also": 1}, total=3),
        entry("zwar … aber", 100, counterparts=english, total=1),
        entry("aber", 20, senses={REASON: 0.9, "Comparison.Concession.Arg2-as-denier": 0.1}),
        entry("während", 3, senses={"Contingency.Cause.Result": 1.0}, total=2),
    ]
    page = run(entries)
    assert shown(page) == ["zwar … aber", "aber", "außerdem", "während"]
    assert page.texts("td.sense")[2:] == ["Reason", "Result"]
    for typed, found in {
        "AUSSER": ["außerdem"],
        "waehrend": ["während"],
        "wahrend": ["während"],
        "zwar...aber": ["zwar … aber"],
        "aber": ["aber", "zwar … aber"],
        "while": ["zwar … aber"],
        "concession": ["aber"],
        "so": [],
        "": ["zwar … aber", "aber", "außerdem", "während"],
    }.items():
        page.fill("#q", typed)
        assert shown(page) == found
    page.click("th button", "Connective")
    assert shown(page) == ["aber", "außerdem", "während", "zwar … aber"]
    for _ in range(2):
        page.click("th button", "Occurrences")
    assert shown(page) == ["zwar … aber", "während", "außerdem", "aber"]
    page.choose("#sense", "Comparison")
    assert shown(page) == ["aber"]


@pytest.mark.parametrize(("menu", "choice"), [("#sense", "Temporal"), ("#show", "rejected")])
def test_a_search_says_what_the_filters_hide(run, menu, choice):
    page = run([entry("weil")], removed=[candidate("der")])
    page.choose(menu, choice)
    page.fill("#q", "weil")
    assert (page.text("#filtered span"), page.text("#none")) == ("The filters hide 1 match.", "")
    page.click("#filtered button")
    assert shown(page) == ["weil"]
    page.fill("#q", "ergo")
    assert page.text("#none").startswith("No entry matches, and none of the 1 removed")


def test_an_entry_has_an_address(run):
    page = run([entry("weil", 2), entry("so, daß")])
    page.click(".headword", "weil")
    page.click(".headword", "so, daß")
    page.driver.refresh()
    assert opened(page) == "so, daß"
    for word in ("weil", ""):
        page.run("history.back()")
        page.until(lambda word=word: opened(page) == word)
    assert len(shown(page)) == 2
    assert opened(page.open("#entry=So,+dass")) == "so, daß"


def test_a_search_leads_to_a_candidates_reason_and_promotes_it(run, monkeypatch):
    monkeypatch.setattr(lexicon, "_CANDIDATES", 1)
    stats = [candidate("der", translations=9), candidate("die"), candidate("sofern", in_list=True)]
    page = run([entry("weil")], removed=stats)
    assert shown(page) == ["weil"]
    assert page.texts("#rules .number")[2:] == ["3", "2"]
    page.fill("#q", "sofern")
    page.press(Keys.DOWN)
    assert "The rule fragment removed" in page.text(".detail")
    page.press("y")
    assert list(saved(page)) == ["weil", "sofern"]


def test_a_fragment_leads_to_its_entry(run):
    stats = [candidate("parce", confidence=0.12, entry="parce que")]
    page = run([entry("parce que")], removed=stats)
    page.fill("#q", "parce")
    page.press(Keys.ENTER)
    assert "its confidence is 12%" in page.text(".detail .notice")
    page.click(".notice a", "parce que")
    page.until(lambda: opened(page) == "parce que")


def test_a_phrase_is_marked_whole_whatever_its_links(render, show):
    link = occurrences(("so", "so dass", 1))["pairs"][0] | {
        "target_text": "So war es, so daß wir so gingen.",
        "target_spans": [(14, 17), (18, 21)],
        "target_form": "dass wir",
        "extensions": ["so dass"],
    }
    page = show(render(lexicon=[entry("so daß")], pairs=[link], projections=[link]))
    page.click(".headword")
    assert page.texts(".pairs [lang] mark") == ["so daß"]


@pytest.mark.parametrize("untagged", [{}, {"correspondences": []}])
def test_one_click_leads_to_the_sentences(render, show, untagged):
    rows = occurrences(("because", "weil", 40), ("since", "weil", 2)) | untagged
    page = show(render(lexicon=[entry("weil")], **rows))
    assert not page.texts("#lexicon mark")
    page.click(".headword")
    marks = page.texts("#lexicon mark")
    assert marks[::2] == ["weil"] * 12
    assert sorted(marks[1::2]) == ["because"] * 10 + ["since"] * 2


def test_the_examples_of_one_translation_can_be_picked_out(render, show):
    common = [(f"word{number}", "weil", 30) for number in range(14)]
    rows = occurrences(*common, ("since", "weil", 4), ("since", "da", 9), ("since", None, 2))
    page = show(render(lexicon=[entry("weil")], **rows))
    page.click(".headword")
    assert "since" not in page.texts(".detail mark")
    page.click(".detail summary", "8 more")
    page.click(".detail .figures", "since")
    assert page.texts(".detail mark") == ["weil", "since"] * 3
    assert page.text(".detail .command").startswith("3 of 4 shown")
    page.click(".detail .figures", "since")
    assert len(page.texts(".detail li")) == 12

    page.click("#matrix a[title^='since → da']")
    page.until(lambda: page.texts("#english mark") == ["da", "since"] * 3)
    page.click("#english .figures", "(English only)")
    assert page.texts("#english mark") == ["since"] * 2


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_progress_keys_and_saving_stay_on_the_screen(sample_report, show, size):
    page = show(sample_report)
    page.resize(*size)
    total = len(shown(page))
    page.click("#review")
    for judged in range(0, 21, 5):
        assert page.text("#progress").startswith(f"{judged} judged, {total - judged} left")
        for part in ("#progress", ".keys kbd", "#save", ".headword[aria-expanded=true]"):
            assert page.is_on_screen(part), part
        page.press("yxyxy")


def test_a_phone_sorts_by_frequency_and_needs_no_sideways_scrolling(sample_report, show):
    page = show(sample_report)
    page.resize(*PHONE)
    page.choose("#sort", "-total")
    totals = list(map(int, page.texts("td.total")))
    assert totals == sorted(totals, reverse=True) != sorted(totals)
    page.click("th button", "Occurrences")
    assert list(map(int, page.texts("td.total"))) == sorted(totals)
    page.click(".headword", "weil")
    assert page.run("return document.documentElement.scrollWidth") <= 400
    assert page.is_on_screen(".detail li")


def test_a_phone_keeps_the_labels_of_the_matrix_while_it_scrolls(sample_report, show):
    page = show(sample_report)
    page.resize(*PHONE)
    scrolled = page.run("""const matrix = document.querySelector("#matrix .scroll");
        matrix.scrollIntoView();
        matrix.scrollTo(9999, 9999);
        return matrix.scrollLeft""")
    assert scrolled > 100
    for label in ("#matrix tbody tr:nth-child(12) a", "#matrix thead th:nth-last-child(2) a"):
        assert page.is_on_screen(label)
