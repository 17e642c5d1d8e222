from collections import Counter

import pytest

from discproj_spark.resources import resource

# "Yes, we do." is split as Yes|,|we|do|. and "Ja, gern." as Ja|,|gern|.
PAIR = {
    "corpus": "a",
    "source_text": "Yes, we do.",
    "source_starts": [0, 3, 5, 8, 10],
    "target_text": "Ja, gern.",
    "target_starts": [0, 2, 4, 8],
    "intersection": [(0, 0), (1, 1)],
    "grow_diag_final": [(0, 0), (1, 1), (2, 2), (3, 2), (4, 3)],
    "posteriors": [(0, 0, 0.9), (2, 2, 0.03), (3, 2, 0.4)],
}


@pytest.fixture(scope="module")
def linked(write_run, tmp_path_factory):
    """Lines 2 and 4 of five are kept."""
    kept = [PAIR | {"pair_id": f"a:{line}", "line": line} for line in (4, 2)]
    return write_run(
        tmp_path_factory.mktemp("linked"),
        **dict.fromkeys(["pairs", "tokens", "alignments"], kept),
        rejected_pairs=[{"corpus": "a", "line": line} for line in (1, 3, 5)],
    )


@pytest.mark.parametrize(
    ("options", "line"),
    [
        ([], "0-0 1-1 2-1"),
        (["--own-tokens"], "0-0 1-1 2-2 3-2 4-3"),
        (["--heuristic", "intersection"], "0-0"),
        (["--heuristic", "posterior"], "0-0 2-1"),
        (["--heuristic", "posterior", "--threshold", "0.5"], "0-0"),
    ],
)
def test_lines_stay_parallel_to_the_corpus(command, linked, options, line):
    assert command("links", linked, *options) == (0, f"\n{line}\n\n{line}\n\n", "")


@pytest.mark.parametrize(
    ("gold", "options"),
    [
        ("0-0\n0-0 2-1 1p1\n\n0-0 1-0\n\n", []),
        ("\ufeff1-1\r\n1-1 2-3 2p2\r\n\r\n1-1 1-2\r\n\r\n\r\n", ["--first", "1", "--swap"]),
    ],
)
def test_error_rate(command, linked, tmp_path, gold, options):
    (tmp_path / "gold").write_bytes(gold.encode())
    _, out, _ = command("links", linked, "--gold", tmp_path / "gold", *options)
    # Of 5 sure links: 1 - (3 + 4) / (6 + 5), 1 - (2 + 2) / (2 + 5) and 1 - (3 + 3) / (4 + 5).
    assert out == "heuristic\taer\ngrow-diag-final\t36.36\nintersection\t42.86\nposterior\t33.33\n"


@pytest.mark.parametrize(
    ("gold", "options", "message"),
    [
        ("0-0\n", [], "has 1 lines and the corpus a has 5"),
        ("\n3-2\n\n\n\n", [], "line 2: a link lies outside the 3 English and 2 target tokens"),
        ("\n0-0\n\n\n\n", ["--first", "1"], "line 2: a link lies outside"),
        ("\n" * 5, [], "no sure link"),
        ("Yes, we do.\n", [], "is no word link"),
    ],
)
def test_gold_that_does_not_fit(command, linked, tmp_path, gold, options, message):
    (tmp_path / "gold").write_text(gold)
    status, _, err = command("links", linked, "--gold", tmp_path / "gold", *options)
    assert status == 2
    assert message in err


def test_several_corpora_need_a_choice(command, folder):
    status, _, err = command("links", folder)
    assert (status, "Give --corpus a or b." in err) == (2, True)


def test_a_real_runs_links_fit_the_words_of_its_files(command, sample_run):
    english, german = (
        resource("sample", f"sample.{lang}").read_text(encoding="utf-8").splitlines()
        for lang in ("en", "de")
    )
    _, out, _ = command("links", sample_run)
    linked = Counter(
        (source.split()[int(s)], target.split()[int(t)])
        for source, target, line in zip(english, german, out.splitlines(), strict=True)
        for s, t in (link.split("-") for link in line.split())
    )
    assert next(t for (s, t), _ in linked.most_common() if s == "because") in ("weil", "denn")
