import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from discproj_spark.analysis.lookup import look_up
from discproj_spark.analysis.run import Run
from discproj_spark.analysis.translations import suspect, translations, wilson


@given(st.integers(0, 5000), st.integers(0, 5000))
def test_wilson_agrees_with_scipy(times, others):
    total = times + others or 1
    expected = binomtest(times, total).proportion_ci(method="wilson")
    assert wilson(times, total) == pytest.approx([100 * end for end in expected], abs=1e-9)


def test_counts_leave_out_suspect_pairs_and_other_uses(command, folder):
    status, out, err = command("translations", folder, "however")
    assert status == 0
    assert [line.split("\t") for line in out.splitlines()] == [
        ["translation", "count", "total", "share", "low", "high"],
        ["aber", "2", "7", "28.57", "8.22", "64.11"],
        ["doch", "1", "7", "14.29", "2.57", "51.31"],
        ["jedoch", "1", "7", "14.29", "2.57", "51.31"],
        ["(English only)", "2", "7", "28.57", "8.22", "64.11"],
        ["(other wording)", "1", "7", "14.29", "2.57", "51.31"],
    ]
    assert err.startswith("Left out: 1 ")


def test_the_other_direction(run):
    (share,) = translations(run, look_up(run, "aber"))
    assert (share.translation, share.times, share.share) == ("however", 3, 100)


@pytest.mark.parametrize(
    ("by", "totals"),
    [
        (["corpus"], {("a",): 4, ("b",): 3}),
        (["position"], {("medial",): 1, ("sentence-initial",): 6}),
        (["sense1"], {("Comparison",): 7}),
        (["sense2"], {("Comparison.Concession",): 1, ("Comparison.Contrast",): 6}),
        (["speaker"], {("Ann",): 1, (None,): 6}),
        (["it's"], {("even",): 3, ("odd",): 4}),
        (["metadata.position"], {("chair",): 7}),
        (
            ["corpus", "it's"],
            {("a", "even"): 2, ("a", "odd"): 2, ("b", "even"): 1, ("b", "odd"): 2},
        ),
    ],
)
def test_groups(run, by, totals):
    shares = translations(run, look_up(run, "however"), by)
    assert {share.group: share.total for share in shares} == totals
    assert sum(share.share for share in shares) == pytest.approx(100 * len(totals))


def test_dropped_is_said_only_where_the_original_is_known(run):
    shares = translations(run, look_up(run, "however"), ["original_language"])
    assert [(s.group, s.translation) for s in shares if "only" in s.translation] == [
        (("en",), "(English only: dropped)"),
        ((None,), "(English only)"),
    ]


def test_a_table_pools_the_rare_ones(command, folder):
    _, out, _ = command("translations", folder, "however", "--top", "1", "--format", "table")
    assert [" ".join(line.replace("▇", "").split()) for line in out.splitlines()[2:5]] == [
        "all 7",
        "aber 2 28.6% 8.2–64.1",
        "(2 more connectives) 2 28.6% 8.2–64.1",
    ]


def test_an_unknown_column_lists_the_known_ones(command, folder):
    status, _, err = command("translations", folder, "however", "--by", "party")
    assert status == 2
    assert "original_language, it's or metadata.position" in err


def test_raw_links_are_not_counted(command, write_run, rows, tmp_path):
    untagged = write_run(tmp_path, **rows | {"correspondences": []})
    status, _, err = command("translations", untagged, "however")
    assert (status, "tag_target=true" in err) == (2, True)


def test_a_real_run_accounts_for_every_tagged_occurrence(sample_run):
    run = Run(sample_run)
    word = look_up(run, "because")
    shares = translations(run, word)
    tagged = "SELECT count(*) FROM source_connectives WHERE form = 'because' AND is_connective"
    assert run.column(tagged) == [shares[0].total + suspect(run, word)]
    assert shares[0].translation == "weil"
