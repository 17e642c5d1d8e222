from collections import Counter
from dataclasses import replace

import pytest

from discproj_spark.lexicon.ambiguity import as_tagged, connective_rates
from discproj_spark.lexicon.classes import syntactic_class
from discproj_spark.lexicon.counts import Counts
from discproj_spark.lexicon.induce import without_noise
from discproj_spark.text.entry import Entry


def test_the_rate_recovers_the_truth_behind_omissions_and_misses():
    # Of any word's occurrences 60% are linked, and of linked connectives 80% reach a tagged one.
    truth = {f"sure{n}": 1.0 for n in range(5)} | {f"word{n}": n / 10 for n in range(1, 10)}
    entries = [
        Counts(form, total=10_000, linked=6000, to_connective=round(6000 * rate * 0.8))
        for form, rate in truth.items()
    ]
    assert connective_rates(entries) == pytest.approx(truth, abs=0.001)


def test_with_few_entries_the_rate_is_the_smoothed_share_of_linked_occurrences():
    assert connective_rates([Counts("weil", total=9, linked=4, to_connective=4)]) == {"weil": 0.9}


@pytest.mark.parametrize(
    ("form", "counterparts", "medial", "expected"),
    [
        ("aber", {"but": 7, "however": 3}, 2, "coordinator"),
        ("entweder … oder", {"either … or": 10}, 5, "coordinator"),
        ("da", {"given that": 3, "since": 3, "then": 4}, 0, "subordinator"),
        ("indem", {"by": 10}, 0, "subordinator"),
        ("durch", {"by": 10}, 8, "preposition"),
        ("nach", {"after": 10}, 8, "preposition"),
        ("lorsque", {"when": 10}, 8, "subordinator"),
        ("deshalb", {"for this reason": 5, "that is why": 5}, 4, "adverbial"),
    ],
)
def test_syntactic_class(form, counterparts, medial, expected):
    entry = Counts(form, translations=10, counterparts=counterparts, positions={"medial": medial})
    assert syntactic_class(entry) == expected


def test_a_word_that_seldom_stands_for_a_subordinator_and_opens_no_clause_is_a_preposition():
    counts = {"counterparts": {"when": 10}, "positions": {"medial": 8}}
    assert (
        syntactic_class(Counts("bei", translations=10, occurrences=99, **counts)) == "preposition"
    )


def test_the_taggers_verdicts_on_all_spellings_outweigh_the_estimate():
    entry = Entry("si", {"si": 5, "s'": 1}, {"Condition": 1.0}, connective_rate=1.0)
    candidates = Counter({"si": 60, "s'": 38, "mais": 9})
    tags = {"si": Counter(Condition=35, Time=4, Noise=1), "s'": Counter(Time=8)}
    rated = as_tagged(entry, candidates, tags | {"mais": Counter(Contrast=9)}, 0.8)
    assert (rated.connective_rate, rated.ambiguous) == (0.5, True)
    assert rated.senses == {"Condition": 0.75, "Time": 0.25}
    assert as_tagged(entry, Counter(), {}, 0.8) == replace(entry, ambiguous=False)


def test_rare_senses_and_counterparts_are_noise():
    assert without_noise({"c": 4, "b": 5, "a": 91}, 0.05) == {"a": 91, "b": 5}
    assert without_noise({"b": 1, "a": 1}, 0.05) == {"a": 1}
