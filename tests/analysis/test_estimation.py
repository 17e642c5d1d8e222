import runpy
from collections import Counter
from pathlib import Path

import pytest

from discproj_spark.analysis.estimation import Cell, Check, Group


@pytest.mark.parametrize("scenario", [1, 4], ids=["many documents", "many checks"])
def test_corrected_intervals_cover_the_truth(scenario):
    made = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "correspondence_intervals.py")
    shares = made["coverage"](made["SCENARIOS"][scenario], 300)
    assert 90 <= shares.pop("in a tenth") <= 99  # That is as few as six documents.
    for share in shares.values():
        assert 92 <= share <= 98


def test_each_status_is_corrected_by_its_own_errors():
    cells = [Cell("linked", "kept", [0], [900]), Cell("none", "alone", [0], [100])]
    read = {"linked": {"kept": 8, "alone": 1, None: 1}, "none": {"alone": 3, "kept": 1}}
    checks = {
        Check(cell.status, cell.label, truth): [0] * times
        for cell in cells
        for truth, times in read[cell.status].items()
    }
    share = Group(cells, checks).share("alone")
    assert (share.count, share.total) == pytest.approx((90 + 75, 1000 - 90))


def test_a_status_that_was_not_checked_keeps_its_count_and_leaves_all_open():
    share = Group([Cell("none", "alone", [0], [100])], {}).share("alone")
    assert (share.value, share.low < 0.05) == (1, True)


def test_errors_that_no_group_has_seen_leave_a_small_group_little_doubt():
    cells, check = [Cell("linked", "kept", range(500), [20] * 500)], Check("linked", "kept", "kept")
    assert Group(cells, {check: [0]}).share("alone").high > 0.9
    # Wilson's upper limit for no error in 100 is 3.7%.
    share = Group(cells, {check: [0]}, Counter({check: 100})).share("alone")
    assert share.high == pytest.approx(0.037, abs=0.001)


def test_occurrences_that_crowd_in_documents_widen_the_interval():
    def width(alone):
        kept = [20 - count for count in alone]
        cells = [Cell("none", "alone", range(20), alone), Cell("linked", "kept", range(20), kept)]
        share = Group(cells).share("alone")
        return share.high - share.low

    # Each document is of one mind, so 400 occurrences tell about as much as 20.
    assert width([20] * 10 + [0] * 10) == pytest.approx(0.43, abs=0.02)
    assert width([10] * 20) == pytest.approx(0.10, abs=0.01)
