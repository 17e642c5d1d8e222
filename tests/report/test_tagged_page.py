"""The page of `tag --format html`, in the browsers that the report is tested in."""

from dataclasses import replace
from unittest.mock import patch

import pytest
from selenium.webdriver import Keys

from discproj_spark.formats.annotated.page import page
from discproj_spark.formats.annotated.rows import TextRow
from discproj_spark.models.protocol import FormRule
from discproj_spark.tagging.passages import tag_rows
from discproj_spark.tagging.text_tagger import ConnectiveTagger
from support import english_rules

TEXT = "\ufeff😀😀 & co.\r\n\r\n"
TEXT += "We stay because it\r\nrains. If it stops, then we go. However, we wait."
HIGHLIGHTED = "return ['arg1', 'arg2'].map((n) => [...CSS.highlights.get(n)].map(String).join('|'))"


def html(*texts, name="a.txt", id=None):
    english = english_rules()
    because = FormRule("لأن", sense="Contingency.Cause.Reason", category="subordinator")
    arabic = replace(english, lang="ar", forms={"لأن": because})
    taggers = [ConnectiveTagger.of(arabic if "لأن" in text else english) for text in texts]
    rows = [TextRow(n, text, {"row": n, "id": id}) for n, text in enumerate(texts, 1)]
    return "".join(page(tag_rows(lambda *_: taggers, rows, name, as_conllu=False)))


def in_focus(shown):
    return [shown.text(f"#{part}") for part in ("words", "arg1", "arg2")]


def test_the_keys_go_from_connective_to_connective(show):
    shown = show(html(TEXT))
    shown.press("n")
    assert in_focus(shown) == ["because", "We stay", "it rains"]
    assert shown.text("#sense") == "Contingency › Cause › Reason"
    assert shown.run(HIGHLIGHTED) == ["We stay", "it \nrains"]
    shown.press(Keys.TAB)
    assert in_focus(shown) == ["If … then", "we go", "it stops"]
    assert shown.texts("mark.chosen") == ["If", "then"]
    shown.press("n", "n", "p")
    assert shown.text("#words") == "If … then"
    shown.press(Keys.ESCAPE)
    assert (in_focus(shown), shown.texts("mark.chosen")) == (["", "", ""], [])


def test_a_class_is_counted_and_can_be_passed_over(show):
    shown = show(html(TEXT))
    assert shown.texts("label") == ["Temporal 0", "Contingency 2", "Comparison 1", "Expansion 0"]
    shown.click("label", "Contingency")
    shown.click("#next")
    assert shown.text("#words") == "However"


def test_arg1_may_lie_in_the_block_before(show):
    with (
        patch("discproj_spark.text.blocks.BLOCK", 40),
        patch("discproj_spark.tagging.text_tagger.BLOCK", 40),
    ):
        shown = show(html("It is cold. It rains all day long. However, we go out for a walk."))
    shown.click("mark")
    assert in_focus(shown) == ["However", "It rains all day long", "we go out for a walk"]


def test_on_a_phone_the_connective_in_focus_is_in_view(show):
    shown = show(html("x" * 300, *["We stay because it rains. " * 3] * 30, "However, we go."))
    shown.resize(400, 700)
    for key in "pppppppn":
        shown.press(key)
        assert shown.is_on_screen("mark.chosen")
    assert shown.run("return document.documentElement.scrollWidth") <= 400


def test_each_text_has_its_language_and_direction(show):
    shown = show(html(TEXT, "BBC بقينا في البيت لأن المطر غزير"))
    written = """return [...document.querySelectorAll(arguments[0])]
        .map((each) => `${each.lang} ${getComputedStyle(each).direction}`)"""
    assert shown.run(written, "article") == ["en ltr", "ar rtl"]
    shown.click("mark", "لأن")
    assert (shown.text("#arg2"), shown.run(written, "#arg2")) == ("المطر غزير", ["ar rtl"])


@pytest.mark.parametrize(
    "markup", ['"></article><img src=x onerror="console.log(1)">', "<!-- texts --> &amp; </script>"]
)
def test_markup_in_a_text_a_name_or_an_id_stays_text(show, markup):
    shown = show(html(text := f"We stay because {markup} rains", name=markup, id=markup))
    shown.press("n")
    assert (shown.text("article"), shown.text("h2")) == (text, markup)
    assert shown.find("article").get_attribute("data-row") == markup
    assert not shown.run("return document.images.length")
