"""Each rule of the published lexicon, on both sides of its threshold."""

import pytest

from discproj_spark.lexicon.counts import Counts
from discproj_spark.lexicon.rules import lexicon_rules
from discproj_spark.lexicon.settings import InductionSettings


def counts(form, translations=100, total=None, english="because", **others):
    """A flawless candidate, but for what is passed."""
    linked = dict.fromkeys(("linked", "to_candidate", "to_connective", "exact"), translations)
    values = linked | {"counterparts": {english: translations}} | others
    return Counts(form, total=total or translations, translations=translations, **values)


def rules(*candidates, pairs=100_000):
    return lexicon_rules(candidates, pairs, InductionSettings())


@pytest.mark.parametrize(
    ("candidate", "rule"),
    [
        (counts("z. b."), None),
        (counts(". sie"), "punctuation"),
        (counts("jetzt,"), "punctuation"),
        (counts("wenn … ,"), "punctuation"),
        (counts("com", elided=50), None),
        (counts("com", elided=51), "punctuation"),
        (counts("weil", 5), None),
        (counts("weil", 4), "min_translations"),
        (counts("weil", 150, total=10_000), None),
        (counts("weil", 149, total=10_000), "min_share"),
        (counts("weil", 10, total=80), None),  # twice the fewest translations need an eighth
        (counts("weil", 10, total=81), "min_share"),
        (counts("sollte", total=2000, linked=1000), None),
        (counts("sollte", total=2000, linked=1001), "min_meaning"),
        (counts("als ob", exact=30), None),
        (counts("als ob", exact=29), "loose"),
        (counts("weder … noch", 10), None),
        (counts("weder … noch", 9), "loose"),
        (counts("beispiel", to_connective=400), None),
        (counts("beispiel", to_connective=401), "fragment"),
    ],
)
def test_a_candidate_on_its_own(candidate, rule):
    assert rules(candidate) == {candidate.form: rule}


def test_a_large_corpus_asks_for_more_translations():
    found = rules(counts("weil", 30), counts("zufall", 29), pairs=2_000_000)
    assert found == {"weil": None, "zufall": "min_translations"}


def test_a_fragment_gives_way_to_the_longest_phrase_that_it_needs():
    found = rules(
        counts("tat", total=400, within={"der tat": 95, "in der tat": 95}),
        counts("der tat", 95, total=130, exact=0, within={"in der tat": 95, "in der tat ist": 20}),
        counts("in der tat", 95, total=120, exact=0, within={"in der tat ist": 20}),
        counts("in der tat ist", 20, total=25, exact=0),
    )
    assert [form for form, rule in found.items() if rule is None] == ["in der tat"]
    assert found["tat"] == found["der tat"] == "fragment"


@pytest.mark.parametrize(("total", "rule"), [(84, None), (85, "fragment")])
def test_a_word_that_hardly_occurs_outside_an_entry_is_a_fragment(total, rule):
    part = counts("entweder", 20, total=100, within={"entweder … oder": 15})
    whole = counts("entweder … oder", 60, total=total, english="either … or")
    assert rules(part, whole) == {"entweder": rule, "entweder … oder": None}


@pytest.mark.parametrize(("inside", "rule"), [(25, None), (26, "fragment")])
def test_a_word_may_be_a_fragment_of_several_phrases(inside, rule):
    word = counts("fine", total=2000, within={"al fine": inside, "tal fine": 25})
    phrases = counts("al fine", 40, english="so that"), counts("tal fine", 40, english="thus")
    assert rules(word, *phrases) == {"fine": rule, "al fine": None, "tal fine": None}


@pytest.mark.parametrize(("total", "rule"), [(100, None), (101, "loose")])
def test_unlinked_words_belong_to_a_phrase_that_triples_the_chance_of_a_connective(total, rule):
    # Outside the phrase, 70.5 in 706 or 705 occurrences are translations: a tenth, or just under.
    word = counts("questo", total=806, within={"per questo": 30})
    assert rules(word, counts("per questo", 30, total=total, exact=0))["per questo"] == rule


@pytest.mark.parametrize(("relatives", "rule"), [(25, None), (26, "inflected")])
def test_a_word_with_a_paradigm_is_no_connective(relatives, rule):
    family = counts("dato", relatives, total=10**5), counts("date", 25, total=10**5)
    assert rules(counts("data"), *family)["data"] == rule


@pytest.mark.parametrize(("same", "rule"), [(70, None), (71, "padded")])
def test_a_phrase_survives_beside_its_parts_if_it_means_something_else(same, rule):
    parts = counts("auch", 1000, english="also"), counts("wenn", 1000, english="if")
    phrase = counts("auch wenn", counterparts={"if": same, "even if": 100 - same})
    assert rules(*parts, phrase) == {"auch": None, "wenn": None, "auch wenn": rule}


def test_a_coordinator_adds_nothing_to_an_entry():
    parts = counts("und", 1000, english="and"), counts("doch", 1000, english="yet")
    assert rules(*parts, counts("und doch", english="and yet"))["und doch"] == "padded"


@pytest.mark.parametrize(
    ("followed", "total", "rule"), [(15, 60, None), (14, 60, "loose"), (15, 59, "loose")]
)
def test_an_entry_that_announces_another_forms_a_pair_with_it(followed, total, rule):
    # By chance, 400 × 5,000 / 100,000 = 20 pairs would hold both.
    first = counts("zwar", total=400, english="although", within={"zwar … aber": followed})
    second = counts("aber", 4000, total=5000, english="but")
    pair = counts("zwar … aber", 50, total=total, english="but", exact=0)
    assert rules(first, second, pair) == {"zwar": None, "aber": None, "zwar … aber": rule}
