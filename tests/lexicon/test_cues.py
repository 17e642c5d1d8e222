import pytest

from bitexts import Pair, linked
from discproj_spark.lexicon.english import ENGLISH_LIST, english_phrases, is_signal, with_cues
from discproj_spark.resources import resource
from discproj_spark.stages.columns import aligned_of
from discproj_spark.text.entry import CLASSES
from discproj_spark.text.senses import canonical_sense


@pytest.mark.parametrize(
    ("english", "candidates", "expected"),
    [
        ("because of rain", {(0,): False}, [("because of", False)]),
        ("despite rain", {(0,): False}, [("despite", False)]),
        ("because we go", {(0,): True}, [("because", True)]),
        ("as soon as possible", {(0, 1, 2, 3): False}, []),
        ("cats and dogs", {(1,): False}, []),
    ],
)
def test_the_longer_phrase_wins_and_a_cue_is_never_tagged(english, candidates, expected):
    pairs = aligned_of(*linked([Pair(english, "x", [], candidates)]))
    found = with_cues(pairs.candidates, pairs.source)
    signals = found.take(is_signal(found))
    assert list(zip(signals.forms, signals.accepted, strict=True)) == expected


def test_the_list_has_distinct_forms_with_known_classes_and_senses():
    rows = english_phrases().values()
    assert len(rows) == len(resource(ENGLISH_LIST).read_text("utf-8").splitlines()) - 1
    assert {name for row in rows for name in row.category.split()} == CLASSES.keys() - {"other"}
    senses = {row.sense for row in rows if row.cue or row.use not in ("", "never")}
    assert all(canonical_sense(sense.lower()) == sense != "" for sense in senses)
