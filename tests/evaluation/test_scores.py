from math import sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from discproj_spark.evaluation.bootstrap import Count, paired_difference, percentage
from discproj_spark.evaluation.scores import compare, evaluate, score, sense_agrees, word_overlap
from discproj_spark.formats.annotated.offsets import place
from discproj_spark.models.protocol import FormRule
from discproj_spark.models.tagger import Tagger
from discproj_spark.text.connective import AnnotatedText, Annotation

REASON, RESULT = "Contingency.Cause.Reason", "Contingency.Cause.Result"
TEXT = "If it rains,\nthen we stay, because mud is dull and cold, so that is that."


def at(*phrases):
    return tuple((TEXT.index(phrase), TEXT.index(phrase) + len(phrase)) for phrase in phrases)


@pytest.fixture
def scores():
    gold = [
        Annotation(at("If", "then"), ("Contingency.Condition.Arg2-as-cond",)),
        Annotation(at("because"), (REASON,), at("we stay"), at("mud is dull and cold")),
        Annotation(at("so"), (RESULT,)),
    ]
    tagged = [
        Annotation(at("If")),
        Annotation(at("because"), (RESULT,), at("then we stay"), at("mud is dull")),
        Annotation(at("and"), probability=0.6),
        Annotation(at("so"), ("Contingency.Purpose.Arg2-as-goal",)),
    ]
    return score([AnnotatedText("rain", TEXT, gold)], [tagged])


def test_half_of_a_discontinuous_connective_is_wrong(scores):
    precision, recall, f1, *counts = scores.exact
    assert counts == [2, 4, 3]
    assert [precision.value, recall.value, f1.value] == pytest.approx([50, 200 / 3, 400 / 7])


def test_disrpt_counts_each_part(scores):
    assert scores.disrpt[3:] == (3, 4, 4)


def test_senses_and_arguments_count_on_the_connectives_found(scores):
    assert {level: each.value for level, each in scores.senses.items()} == {1: 100, 2: 50, 3: 0}
    assert scores.arg1.value == pytest.approx(80)
    assert scores.arg2.value == pytest.approx(75)


def test_errors_point_into_their_context(scores):
    assert [(error.kind, error.connective) for error in scores.errors] == [
        ("false alarm", "If"),
        ("missed", "If … then"),
        ("false alarm", "and"),
        ("wrong sense", "so"),
    ]
    missed = scores.errors[1]
    assert [missed.context[slice(*span)] for span in missed.context_spans] == ["If", "then"]
    assert "\n" not in missed.context


def test_evaluate_tags_raw_text_and_leaves_out_what_the_gold_lacks():
    tagger = Tagger("en", None, {form: FormRule(form) for form in ("because", "and")})
    gold = AnnotatedText("rain", TEXT, [Annotation(at("because")), Annotation(at("so"))])
    scores = evaluate(tagger, [gold])
    assert scores.exact[3:] == (1, 2, 2)
    assert not {"sense1", "gold_sense1", "arg1", "arg2"} & scores.measures().keys()


def test_nothing_tagged_scores_zero():
    scores = score([AnnotatedText("rain", TEXT, [Annotation(at("so"))])], [[]])
    assert scores.exact.precision == scores.exact.f1 == (0, 0, 0)


@pytest.mark.parametrize(
    ("tagged", "gold", "agreement"),
    [
        ([REASON], [REASON], [True, True, True]),
        ([REASON], [RESULT], [True, True, False]),
        ([REASON], ["Temporal.Synchronous", REASON], [True, True, True]),
        ([REASON], ["Contingency.Cause"], [True, True, True]),
        (["Contingency.Cause"], [REASON], [True, True, False]),
        ([REASON], ["Contingency.Cause+Belief.Reason+Belief"], [True, False, False]),
        ([], [REASON], [False, False, False]),
    ],
)
def test_sense_agreement(tagged, gold, agreement):
    assert [sense_agrees(tagged, gold, level) for level in (1, 2, 3)] == agreement


def test_a_phrase_matches_whether_marked_word_by_word_or_whole():
    assert place("a so\r\nthat b", [(6, 11), (1, 4)]) == ((2, 10),)


@given(st.sets(st.integers(0, 9), min_size=1), st.sets(st.integers(0, 9)))
def test_word_overlap_is_the_f1_of_word_sets(ours, theirs):
    text = "word, " * 10
    spans = [(6 * word, 6 * word + 5) for word in ours], [(6 * w, 6 * w + 4) for w in theirs]
    assert word_overlap(text, *spans) == 2 * len(ours & theirs) / (len(ours) + len(theirs))


def test_interval_of_independent_cases_is_the_binomial_one():
    estimate = percentage([Count(0, case < 300, 1) for case in range(400)])
    margin = 196 * sqrt(0.75 * 0.25 / 400)
    assert estimate == pytest.approx((75, 75 - margin, 75 + margin), abs=0.5)


def test_whole_documents_are_resampled_in_any_order():
    counts = [Count(case // 10, case < 300, 1) for case in range(400)]
    estimate = percentage(counts)
    assert estimate.high - estimate.low == pytest.approx(392 * sqrt(0.75 * 0.25 / 40), abs=3)
    assert percentage(counts[::-1]) == estimate


def test_a_paired_difference_has_the_interval_of_the_cases_that_differ():
    first = [Count(0, case < 220, 1) for case in range(400)]
    second = [Count(0, case < 200, 1) for case in range(400)]
    *estimate, p = paired_difference(first, second)
    margin = 196 * sqrt(0.05 * 0.95 / 400)  # Unpaired, the intervals would overlap.
    assert estimate == pytest.approx((5, 5 - margin, 5 + margin), abs=0.3)
    assert p < 0.01
    assert paired_difference(first, first) == (0, 0, 0, 1)


def test_two_taggers_are_compared_place_by_place():
    because, so = Annotation(at("because"), (REASON,)), Annotation(at("so"), (RESULT,))
    worse = [Annotation(at("because"), ("Temporal.Synchronous",)), Annotation(at("and"))]
    found = compare([AnnotatedText("rain", TEXT, [because, so])], [[because, so]], [worse])
    assert (found["f1"].value, found["sense2"].value) == (50, 100)
