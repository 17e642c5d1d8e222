import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from discproj_spark.models.linear.weights import NO, YES, Linear
from discproj_spark.training.paper.regression import train_linear


def test_soft_labels_and_weights_give_their_weighted_mean():
    targets = [{YES: 0.9, NO: 0.1}, {NO: 2.0}, {YES: 0.8, NO: 0.2}, {YES: 0.8, NO: 0.2}]
    model = train_linear([["a"], ["a"], ["b"], ["b"]], targets, c=1e4)
    assert model.probability_of(YES, [["a"], ["b"]]) == pytest.approx([0.3, 0.8], abs=0.01)


def test_three_labels_recover_their_shares():
    targets = [{"x": 1, "y": 1, "z": 2}, {"x": 6, "y": 3, "z": 1}]
    model = train_linear([["a"], ["b"]], targets, c=1e4, min_count=1)
    expected = np.array([[0.25, 0.25, 0.5], [0.6, 0.3, 0.1]])
    assert model.probabilities([["a"], ["b"]]) == pytest.approx(expected, abs=0.01)


def test_scaling_every_feature_equals_a_weaker_penalty():
    data = [["a"], ["b"]] * 2, [{YES: 1}, {NO: 1}] * 2
    scaled = train_linear(*data, c=0.1, scales={"a": 3, "b": 3})
    assert scaled.weights == pytest.approx(train_linear(*data, c=0.9).weights, abs=0.01)


@pytest.mark.parametrize(("label", "probability"), [(YES, 1.0), (NO, 0.0)])
def test_one_label_is_certain(label, probability):
    assert train_linear([["a"]], [{label: 1}]).probability_of(YES, [["a"], []]) == [probability] * 2


@given(st.lists(st.lists(st.sampled_from("abc"))))
def test_scores_are_plain_sums(examples):
    model = Linear([YES], {"a": 1, "b": 2}, np.array([[0.5], [2], [-8]], np.float16))
    expected = [[0.5 + 2 * each.count("a") - 8 * each.count("b")] for each in examples]
    assert model.scores(examples).tolist() == expected
