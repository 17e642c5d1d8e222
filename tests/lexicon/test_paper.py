"""Each of the paper's rules, on both sides of its threshold."""

from fractions import Fraction

import pytest

from discproj_spark.lexicon.counts import DICE_SCALE, Counts
from discproj_spark.lexicon.paper import paper_rules
from discproj_spark.lexicon.settings import PaperSettings


def counts(form="weil", total=20, aligned=20, mean="1", projected=1):
    dice_sum = Fraction(mean) * aligned * DICE_SCALE
    return Counts(form, projected=projected, total=total, aligned=aligned, dice_sum=int(dice_sum))


@pytest.mark.parametrize(
    ("candidate", "rule"),
    [
        (counts(projected=1), None),
        (counts(projected=0), "not_projected"),
        (counts(aligned=15), None),
        (counts(aligned=14), "min_aligned"),
        (counts(mean="0.7"), None),
        (counts(mean="0.699"), "min_dice"),
        (counts(mean="0.8", total=420), None),  # 0.8 × 20 / 400 is 1/25
        (counts(mean="0.8", total=421), "min_ratio"),
    ],
)
def test_thresholds(candidate, rule):
    assert paper_rules([candidate], PaperSettings()) == {"weil": rule}


@pytest.mark.parametrize(
    ("part", "whole", "rule"),
    [
        (counts("wenn", mean="0.81"), "auch wenn", "better_part"),
        (counts("wenn", mean="0.8"), "auch wenn", None),
        (counts("wenn", mean="0.9", aligned=14), "auch wenn", None),
        (counts("oder", mean="0.9"), "entweder … oder", "better_part"),
        (counts("in tat", mean="0.9"), "in der tat", None),
        (counts("da", mean="0.9"), "damit", None),
    ],
)
def test_a_kept_contiguous_part_with_a_higher_mean_removes_the_whole(part, whole, rule):
    assert paper_rules([part, counts(whole, mean="0.8")], PaperSettings())[whole] == rule


def test_every_threshold_is_a_setting():
    weak = counts(total=1000, aligned=3, mean="0.5")
    settings = PaperSettings(min_aligned=3, min_dice=0.5, min_ratio=0.001)
    assert paper_rules([weak], settings) == {"weil": None}
