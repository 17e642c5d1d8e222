"""Logistic regression. Here a candidate is just its list of features."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from discproj_spark.models.linear.classifier import USES, Classifier
from discproj_spark.training.paper.regression import train_classifier


def trained(examples, targets, labels=USES, **options):
    return train_classifier(list, examples, labels, np.array(targets), **options)


def test_soft_labels_and_weights_give_their_weighted_mean():
    targets = [[0.1, 0.9], [2.0, 0], [0.2, 0.8], [0.2, 0.8]]
    model = trained([["a"], ["a"], ["b"], ["b"]], targets, c=1e4)
    assert model.probabilities([["a"], ["b"]]) == pytest.approx([0.3, 0.8], abs=0.01)


def test_three_labels_recover_their_shares():
    model = trained([["a"], ["b"]] * 2, [[1, 1, 2], [6, 3, 1]] * 2, ["x", "y", "z"], c=1e4)
    expected = np.array([[0.25, 0.25, 0.5], [0.6, 0.3, 0.1]])
    assert model.distributions([["a"], ["b"]]) == pytest.approx(expected, abs=0.01)


def test_scaling_every_feature_equals_a_weaker_penalty():
    data = [["form=a"], ["form=b"]] * 2, [[0, 1], [1, 0]] * 2
    scaled = trained(*data, c=0.1, form_scale=3)
    assert scaled.weights == pytest.approx(trained(*data, c=0.9).weights, abs=0.01)


@pytest.mark.parametrize("probability", [1.0, 0.0])
def test_one_label_is_certain(probability):
    model = trained([["a"]], [[1 - probability, probability]])
    assert model.probabilities([["a"], []]).tolist() == [probability] * 2


@given(st.lists(st.lists(st.sampled_from("abc"))))
def test_log_odds_are_plain_sums(examples):
    weights = np.array([[0, 0.5], [0, 2], [0, -8]], np.float16)
    model = Classifier(list, list(USES), {"a": 1, "b": 2}, weights)
    expected = [0.5 + 2 * each.count("a") - 8 * each.count("b") for each in examples]
    assert model.probabilities(examples) == pytest.approx(expit(expected))
