"""Which of a list and a curated table a command keeps."""

import json
from pathlib import Path

import pytest

from discproj_spark.config import load_config
from discproj_spark.config.memory import Remembered, remember
from discproj_spark.files.location import Location

PAIR = {"corpus": [{"source": "a.en", "target": "a.it"}]}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("list").write_text("perché\n")
    for name in ("first", "second"):
        Path(name).write_text("connective\tstatus\nperché\t\n")


def run(options, *sets):
    """The names of the list and of the table. The folder remembers the settings."""
    config = load_config(None, options, sets)
    remember(Location.of("out"), Remembered.of(config))
    return tuple(each and Path(each).name for each in (config.lexicon, config.curated))


def test_a_table_and_a_list_stay_side_by_side_until_none():
    assert run(PAIR | {"lexicon": "list"}) == ("list", None)
    assert run({"lexicon": "first"}) == ("list", "first")
    assert run({}, "lexicon=second") == ("list", "second")
    assert run(PAIR) == (None, "second")
    assert run(PAIR | {"lexicon": "list"}) == ("list", "second")
    assert run({}, "curated=none") == ("list", None)
    assert run({"lexicon": "first"}) == ("list", "first")
    assert run(PAIR | {"lexicon": "none"}) == run({}) == run(PAIR) == (None, None)


def test_a_table_does_not_pass_to_another_language_or_from_the_sample():
    assert run({"lexicon": "first"}) == ("connectives.txt", "first")
    assert run({}) == ("connectives.txt", "first")
    assert run(PAIR | {"lang": "de"}) == (None, None)
    assert run({"lexicon": "first"}) == (None, "first")
    assert run(PAIR) == (None, None)


@pytest.mark.parametrize(
    ("table", "options", "expected"),
    [("first", {}, "first"), ("first", PAIR, "first"), ("gone", {"lexicon": "second"}, "second")],
)
def test_the_table_of_the_last_release_stays(table, options, expected):
    Path("out/.discproj").mkdir(parents=True)
    given = PAIR | {"lang": "it", "lexicon": str(Path(table).resolve())}
    Path("out/.discproj/settings.json").write_text(json.dumps({"sample": False, "given": given}))
    assert run(options) == (None, expected)
