import csv

import pytest

from bitexts import Pair, linked
from discproj_spark.lexicon.cues import CUES, is_signal, with_cues
from discproj_spark.resources import resource
from discproj_spark.stages.columns import aligned_of
from discproj_spark.text.phrase import as_form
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


def test_the_cues_are_distinct_forms_with_senses_of_the_pdtb():
    rows = list(csv.DictReader(resource(CUES).read_text("utf-8").splitlines(), delimiter="\t"))
    assert [row["phrase"] for row in rows] == [*dict.fromkeys(as_form(r["phrase"]) for r in rows)]
    assert all(canonical_sense(row["sense"].lower()) == row["sense"] for row in rows)
