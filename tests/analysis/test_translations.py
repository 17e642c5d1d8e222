import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, norm

from discproj_spark.analysis.estimation import wilson
from discproj_spark.analysis.lookup import look_up
from discproj_spark.analysis.run import Run
from discproj_spark.analysis.translations import translations

Z = norm.ppf(0.975)


@given(st.integers(0, 5000), st.integers(0, 5000))
def test_wilson_agrees_with_scipy(times, others):
    total = times + others or 1
    expected = binomtest(times, total).proportion_ci(method="wilson")
    assert wilson(times / total, total) == pytest.approx(tuple(expected), abs=1e-11)


ONCE = [
    "doch",
    "jedoch",
    "(English only)",
    "(English only: dropped)",
    "(other wording)",
    "(unresolved)",
]


def test_what_is_unresolved_is_no_translation(command, folder):
    def interval(times):  # Eight documents of one occurrence give a variance of pq / 7.
        ends = np.roots([7 + Z**2, -(14 * times / 8 + Z**2), 7 * (times / 8) ** 2])
        return [str(round(100 * end, 2)) for end in sorted(ends)]

    status, out, err = command("translations", folder, "however")
    assert status == 0
    assert [line.split("\t") for line in out.splitlines()] == [
        ["translation", "count", "total", "share", "low", "high"],
        ["aber", "2", "8", "25.0", *interval(2)],
        # The unresolved one may have no counterpart either.
        *([n, "1", "8", "12.5", interval(1)[0], interval(1 + ("only" in n))[1]] for n in ONCE),
    ]
    assert err == "Not counted: 1 that the tagger takes for no connective.\n"


def test_a_part_of_a_longer_connective_says_so(command, folder):
    _, _, err = command("translations", folder, "zwar")
    assert "2 that the tagger takes for no connective; 1 in 'zwar … aber'." in err


def test_runs_side_by_side(command, folder, write_run, rows, tmp_path):
    other = write_run(tmp_path, **rows | {"correspondences": rows["correspondences"][:1]})
    (other / "run.json").write_text('{"settings": {"lang": "nl"}}')
    _, out, _ = command("translations", folder, "however", "--with", other)
    assert [line.split("\t")[:4] for line in out.splitlines() if "aber" in line] == [
        ["de", "aber", "2", "8"],
        ["nl", "aber", "1", "1"],
    ]
    query = "SELECT (SELECT count(*) FROM de.correspondences), count(*) FROM nl.correspondences"
    assert command("sql", folder, query, "--with", other)[1].endswith("\n13\t1\n")
    assert command("sql", folder, "FROM de2.pairs", "--with", folder)[0] == 0


def test_the_other_direction(run):
    (share,) = translations(run, look_up(run, "aber"))
    assert (share.translation, share.times, share.share) == ("however", 3, 100)


@pytest.mark.parametrize(
    ("by", "totals"),
    [
        (["corpus"], {("a",): 4, ("b",): 4}),
        (["position"], {("medial",): 1, ("sentence-initial",): 7}),
        (["sense1"], {("Comparison",): 8}),
        (["sense2"], {("Comparison.Concession",): 1, ("Comparison.Contrast",): 7}),
        (["speaker"], {("Ann",): 1, (None,): 7}),
        (["it's"], {("even",): 4, ("odd",): 4}),
        (["metadata.position"], {("chair",): 8}),
        (
            ["corpus", "it's"],
            {("a", "even"): 2, ("a", "odd"): 2, ("b", "even"): 2, ("b", "odd"): 2},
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
        "all 8",
        "aber 2 25.0% 6.6–61.1",
        "(2 more connectives) 2 25.0% 6.6–61.1",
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
    assert run.column(tagged) == [shares[0].total]
    assert shares[0].translation == "weil"
