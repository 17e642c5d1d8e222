from collections import Counter
from dataclasses import replace

import pytest

from discproj_spark.lexicon.ambiguity import as_tagged, connective_rates
from discproj_spark.lexicon.classes import categories
from discproj_spark.lexicon.counts import Counts
from discproj_spark.lexicon.entries import Evidence, without_noise
from discproj_spark.lexicon.scorer import Reading
from discproj_spark.lexicon.settings import InductionSettings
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
    assert categories([entry]) == {form: expected}


def test_a_word_that_seldom_stands_for_a_subordinator_and_opens_no_clause_is_a_preposition():
    counts = {"counterparts": {"when": 10}, "positions": {"medial": 8}}
    bei = Counts("bei", translations=10, occurrences=99, **counts)
    assert categories([bei]) == {"bei": "preposition"}


def test_a_phrase_takes_the_class_of_those_that_end_as_it_does():
    english = {"ohne dass": "without", "so dass": "so that", "ausser dass": "except that"}
    english |= {"nur dass": "except that", "ohne": "without"}
    entries = [
        Counts(form, translations=10, counterparts={word: 10}, positions={"medial": 4})
        for form, word in english.items()
    ]
    assert categories(entries[:1]) == {"ohne dass": "preposition"}
    assert categories(entries) == dict.fromkeys(english, "subordinator") | {"ohne": "preposition"}


@pytest.mark.parametrize(
    ("links", "read", "expected"),
    [
        ({"Manner": 2}, {}, {"Manner": 0.67}),
        ({"Manner": 999}, {}, {"Manner": 1.0}),
        ({"Manner": 2}, {"Manner": 1.0, "Cause": 0.4}, {"Manner": 0.75}),
        ({"Manner": 1, "Exception": 1}, {"Exception": 2.0}, {"Exception": 0.75}),
    ],
)
def test_a_sense_is_as_sure_as_its_links_and_readings_are_many(links, read, expected):
    seen = {"counterparts": {"by": 2}, "positions": {"medial": 2}, "senses": links}
    counts, readings = Counts("salvo", translations=2, **seen), {"salvo": Reading(1, 0, 0, read)}
    evidence = Evidence({"salvo": counts}, {}, readings, None, InductionSettings())
    assert evidence.described([Entry("salvo")])[0].senses == expected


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
