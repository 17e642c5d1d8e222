"""`tag` with no --model, and the options that change a model. The sentences are model-written."""

import json
from pathlib import Path

import pytest

from discproj_spark.models.storage import save_model
from discproj_spark.resources import resource
from support import english_rules

POLISH = "Zostaliśmy w schronisku, ponieważ przez całą noc padał śnieg."
SPANISH = "Nos quedamos en el refugio porque nevó durante toda la noche."
BASQUE = "Aterpetxean geratu ginen gau osoan elurra egin zuelako."
GOLD = str(resource("sample", "gold"))


@pytest.fixture
def tag(discproj):
    def run(text, *options):
        Path("a.txt").write_text(text, "utf-8")
        status, out, error = discproj("tag", "a.txt", *options)
        records = map(json.loads, out.splitlines())
        return error if status == 2 else [(each["lang"], each["text"]) for each in records]

    return run


def test_each_file_has_its_own_language(discproj, tmp_path):
    (folder := tmp_path / "texts").mkdir()
    for name, text in {"a.txt": POLISH, "b.txt": SPANISH, "c.txt": "", "d.txt": "12 + 3"}.items():
        (folder / name).write_text(text, "utf-8")
    status, out, _ = discproj("tag", "texts")
    records = [(each["lang"], each["text"]) for each in map(json.loads, out.splitlines())]
    assert (status, records) == (0, [("pl", "ponieważ"), ("es", "porque")])


def test_a_short_line_takes_the_language_of_its_neighbours(tag):
    assert "Say which with --lang" in tag("Ok")
    assert tag(f"{POLISH}\n" * 3 + f"Ok\n\nIdę, choć pada.\n{SPANISH}\n", "--lines") == [
        *[("pl", "ponieważ")] * 3,
        ("pl", "choć"),
        ("es", "porque"),
    ]


def test_markup_does_not_decide_the_language(tag):
    page = f'<div class="the main content of this page"><a href="/about-us">{POLISH}</a></div>'
    assert tag(page) == [("pl", "ponieważ")]


@pytest.mark.parametrize("options", [["--lang", "Polish"], ["--model", "pl", "--lang", "pol"]])
def test_a_language_can_be_named(tag, options):
    assert tag("Idę, choć pada.", *options) == [("pl", "choć")]


def test_fast_is_the_network_alone(discproj):
    Path("a.txt").write_text(SPANISH, "utf-8")
    joined, fast = (json.loads(discproj("tag", "a.txt", *o)[1]) for o in ([], ["--fast"]))
    assert joined["spans"] == fast["spans"]
    assert joined["probability"] != fast["probability"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (BASQUE, [], "No model is shipped for Basque. Make one from English parallel text"),
        (BASQUE, ["--lang", "eu"], "No model is shipped for Basque"),
        (BASQUE, ["--model", "eu-encoder"], "No model is shipped for eu"),
        (POLISH, ["--model", "de", "--lang", "pl"], "tags de, not pl"),
        (POLISH, ["--fast"], "for pl has none"),
        (POLISH, ["--threshold", "50"], "between 0 and 1"),
        (f"{POLISH}\n{SPANISH}", ["--lines", "--lexicon", "a.txt"], "for one language"),
    ],
)
def test_what_cannot_be_done_stops_with_the_way_out(tag, text, options, message):
    assert message in tag(text, *options)


def test_a_run_that_is_named_as_a_shipped_model_is_not_passed_over(tag):
    save_model(english_rules(), Path("es", "models", "best-induced"), "card")
    assert "Write ./es for the folder" in tag(SPANISH, "--model", "es")
    assert tag("We left because it rained.", "--model", "./es") == [("en", "because")]
    assert tag(SPANISH, "--lang", "es") == [("es", "porque")]


@pytest.mark.parametrize("file", ["run.json", "model.json", "README.md"])
def test_train_stops_before_it_would_replace_or_hide_anything(discproj, file):
    Path("mine").mkdir()
    Path("mine", file).write_text('{"kind": "keras"}')
    status, _, error = discproj("train", GOLD, "--lang", "de", "--output", "mine")
    assert (status, "Learning" in error, "Name a new folder" in error) == (2, False, True)
    assert [each.name for each in Path("mine").iterdir()] == [file]
