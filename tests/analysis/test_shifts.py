import csv
import io
from collections import Counter

import pytest

from discproj_spark.analysis.run import Run
from discproj_spark.analysis.sampling import DEVIATIONS, allocate
from discproj_spark.analysis.shifts import shifts
from discproj_spark.formats.tables import read_table

# The original, the status, the sides that have a connective, and how many such pairs there are.
KINDS = [
    ("en", "linked", ["source", "target"], 60),
    ("en", "no counterpart", ["source"], 30),
    ("en", "unresolved", ["source"], 10),
    ("en", "no counterpart", ["target"], 20),
    ("de", "linked", ["source", "target"], 45),
    ("de", "no counterpart", ["target"], 5),
]
WORDS = {"source": "but", "target": "aber"}


@pytest.fixture(autouse=True)
def deviations(monkeypatch):
    """The allocations below are worked out for these, whatever the shipped ones are."""
    for status, deviation in {"linked": 0.1, "no counterpart": 0.36, "unresolved": 0.5}.items():
        monkeypatch.setitem(DEVIATIONS, status, deviation)


@pytest.fixture(scope="module")
def study(write_run, tmp_path_factory):
    rows = []
    for original, status, sides, times in KINDS:
        for _ in range(times):
            line = len(rows) + 1
            row = {"pair_id": f"c:{line}", "corpus": "c", "line": line, "document": f"d{line % 17}"}
            row |= {"original_language": original, "status": status, "speaker": f"s{line % 2}"}
            row |= {"source_text": f"- Well, but {line}.", "target_text": f'=Tja; aber "{line}" ü.'}
            row |= {"source_word_count": 4, "target_word_count": 5}
            row |= {"source_words": list("abcd."), "target_words": list("abcde.")}
            row["side"] = {"linked": "both", "unresolved": "uncertain"}.get(status, "X only")
            for side in sides:
                row |= {f"{side}_connective": WORDS[side], f"{side}_form": WORDS[side]}
                row |= {f"{side}_spans": [(8, 11) if side == "source" else (6, 10)]}
                row |= {f"{side}_is_connective": True, f"{side}_sense": "Comparison.Contrast"}
            rows.append(row)
    return write_run(
        tmp_path_factory.mktemp("study"),
        **dict.fromkeys(["pairs", "tokens", "correspondences"], rows),
        source_connectives=[{"form": "but", "connective": "but", "is_connective": True}],
        lexicon=[{"form": form, "connective": form} for form in ("aber", "doch")],
    )


def table(out, delimiter=","):
    return list(csv.DictReader(io.StringIO(out.removeprefix("\ufeff")), delimiter=delimiter))


def save(file, rows, encoding="utf-8", **dialect):
    with file.open("w", encoding=encoding, newline="") as opened:
        writer = csv.DictWriter(opened, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return file


@pytest.fixture
def drawn(command, study):
    """Every connective of the run, with a verdict that agrees with it."""
    rows = table(command("sample", study, "-n", "1000")[1])
    return [row | {"verdict": "kept" if row["status"] == "unresolved" else "right"} for row in rows]


def test_counts_shares_rates_and_the_range_that_is_open(study):
    found = [
        (s.direction, s.language, s.outcome, s.count, s.share, s.up_to, s.per_1000_words)
        for s in shifts(Run(study))
        if s.count
    ]
    expected = [
        ("from English", "en", "kept", 60, 60, 70, 125),
        ("from English", "en", "dropped", 30, 30, 40, 62.5),
        ("from English", "en", "unresolved", 10, 10, 10, 125 / 6),
        ("from English", "de", "kept", 60, 75, 75, 100),
        ("from English", "de", "added", 20, 25, 25, 100 / 3),
        ("into English", "de", "kept", 45, 90, 90, 180),
        ("into English", "de", "dropped", 5, 10, 10, 20),
        ("into English", "en", "kept", 45, 100, 100, 225),
    ]
    assert found == [pytest.approx(row) for row in expected]


def test_a_sense_is_counted_against_all_the_words_and_a_speaker_against_their_own(study):
    by_sense, *_ = shifts(Run(study), ["sense2"])
    by_speaker, *_ = shifts(Run(study), ["speaker"])
    assert (by_sense.group, by_sense.per_1000_words) == (("Comparison.Contrast",), 125)
    assert (by_speaker.group, by_speaker.count, by_speaker.per_1000_words) == (("s0",), 30, 125)


def alone(out):
    """The rows that count connectives without a counterpart, by direction and outcome."""
    rows = (row for row in table(out, "\t") if row["outcome"] not in ("kept", "unresolved"))
    return {(row["direction"], row["outcome"]): row for row in rows}


def test_unchecked_intervals_cover_what_the_unresolved_leave_open(command, study):
    found = alone(command("shifts", study)[1])
    dropped, added = found["from English", "dropped"], found["from English", "added"]
    # 30 of 100 are dropped and 10 unresolved: Wilson's limits for 30 and for 40.
    assert [float(dropped[end]) for end in ("low", "high")] == pytest.approx([21.9, 49.8], abs=1)
    assert float(dropped["per_1000_high"]) > 1000 * 40 / 480
    # 25% are added, which is 5 to 15 points less.
    assert float(added["difference"]) == -5
    assert float(added["difference_low"]) < -15 - 5 < 5 - 5 < float(added["difference_high"])


def test_directions_are_compared_dropped_with_dropped(command, study):
    row = alone(command("shifts", study, "--against", "into English")[1])["from English", "dropped"]
    assert float(row["difference"]) == pytest.approx(20)
    assert 0 < float(row["difference_low"]) < 20 < 30 < float(row["difference_high"]) < 50
    assert "Give 's0' or 's1'" in command("shifts", study, "--by", "speaker", "--against", "x")[2]


def test_the_table_and_the_plot(command, study, tmp_path):
    plot = tmp_path / "plot.svg"
    _, out, _ = command("shifts", study, "--format", "table", "--plot", plot)
    header, _, whole, sense, *rest = (line.split() for line in out.splitlines())
    assert " ".join(header) == "from English dropped, % added, % difference"
    assert (whole[:2], sense[:2]) == (["all", "30.0–40.0"], ["Comparison", "30.0–40.0"])
    assert len(rest) <= 6
    assert all(name in plot.read_text() for name in ("into English", "Comparison"))
    assert command("translations", study, "but", "--plot", tmp_path / "plot.doc")[0] == 2


def test_without_leaves_out_a_connective_of_any_run(command, folder, study):
    def totals(*options):
        rows = table(command("shifts", folder, "--with", study, *options)[1], "\t")
        counted = Counter()
        for row in rows:
            counted[row["run"], row["language"]] += int(row["count"])
        return counted

    fewer = totals() - totals("--without", "However", "--without", "de:also", "--without", "but")
    assert fewer == {("de1", "en"): 8 + 1, ("de1", "de"): 1, ("de2", "en"): 145}
    assert "Did you mean 'but'" in command("shifts", study, "--without", "butt")[2]


def test_rows_go_where_share_and_doubt_are():
    # Shares times doubts are 0.08 and 0.1.
    sizes = {("source", "linked"): 8000, ("source", "unresolved"): 2000}
    assert list(map(allocate(sizes, 90).get, sizes)) == [40, 50]
    assert allocate(sizes | {("source", "other wording"): 1}, 9)["source", "other wording"] == 1
    assert allocate(dict.fromkeys(sizes, 3), 300) == dict.fromkeys(sizes, 3)


def test_a_margin_sets_the_number_of_rows(command, study):
    # Shares times doubts sum to 0.218 in English and 0.165 in German: (1.96 × 0.383 / 0.15)² / 2.
    _, out, err = command("sample", study, "--direction", "from english", "--margin", "15")
    assert (len(table(out)), "±14.7 points" in err) == (13, True)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--direction", "into English"], {("into English", "dropped"), ("into English", "added")}),
        (
            ["--sense", "contrast", "--without", "but"],
            {("from English", "added"), ("into English", "dropped")},
        ),
    ],
)
def test_a_sample_of_a_part_corrects_only_that(command, study, tmp_path, options, expected):
    rows = [row | {"verdict": "kept"} for row in table(command("sample", study, *options)[1])]
    _, out, err = command("shifts", study, "--checked", save(tmp_path / "checked.csv", rows))
    assert (alone(out).keys(), "only that is counted" in err) == (expected, True)


def test_a_sample_is_drawn_where_an_original_is_known(command, folder):
    def corpora(*options):
        return {row["id"][0] for row in table(command("sample", folder, *options)[1])}

    assert (corpora(), corpora("--direction", "all")) == ({"a"}, {"a", "b"})
    assert "give 'from English', 'unknown'" in command("sample", folder, "--direction", "up")[2]
    assert "no tagged connective" in command("sample", folder, "--sense", "Temporal")[2]


def test_rows_that_no_longer_fit_are_named_and_the_others_used(command, study, drawn, tmp_path):
    changed = [drawn[0] | {"status": "other wording"}, drawn[1] | {"id": "c:999@en@8"}, *drawn[2:]]
    status, out, err = command("shifts", study, "--checked", save(tmp_path / "a.csv", changed))
    assert (status, f"line 2 ({drawn[0]['id']}), 3 (c:999@en@8)." in err) == (0, True)
    assert out == command("shifts", study, "--checked", save(tmp_path / "b.csv", drawn[2:]))[1]


def test_a_sample_is_seeded_stratified_and_safe_in_a_spreadsheet(command, study):
    _, out, _ = command("sample", study, "-n", "40")
    assert out.startswith("\ufeffid,")
    assert out == command("sample", study, "-n", "40")[1]
    assert out != command("sample", study, "-n", "40", "--seed", "1")[1]
    rows = table(out)
    assert len({row["id"] for row in rows}) == 40
    assert Counter(row["status"] for row in rows)["unresolved"] == 4
    row = next(row for row in rows if row["status"] == "linked")
    line = row["id"][2:].partition("@")[0]
    assert [row[f"target_{part}"] for part in ("left", "node", "right")] == [
        "'=Tja;",
        "aber",
        f'"{line}" ü.',
    ]
    assert row["source_next"] == ""  # The next line is of another document.


def test_a_sample_shows_the_neighbouring_sentences(command, write_run, rows, tmp_path):
    pairs = [pair | {"document": None} for pair in rows["pairs"]]
    folder = write_run(tmp_path, **rows | {"pairs": pairs})
    found = {row["id"]: row for row in table(command("sample", folder, "however")[1])}
    last = found["a:4@en@0"]
    assert (len(found), last["target_previous"], last["target_next"]) == (8, "Doch wir gehen.", "")


def test_a_workbook_reads_back_and_never_replaces_a_file(command, study, tmp_path):
    file = tmp_path / "check.xlsx"
    assert command("sample", study, "-n", "5", "--output", file)[0] == 0
    header, *rows = (row.cells for row in read_table(file, lambda *_: False).rows)
    assert [row[header.index("target_left")][:5] for row in rows] == ["=Tja;"] * 5
    assert "has no verdict" in command("shifts", study, "--checked", file)[2]
    assert "File exists" in command("sample", study, "--output", file)[2]


@pytest.mark.parametrize(
    "saved",
    [{}, {"delimiter": ";", "encoding": "utf-8-sig"}, {"delimiter": "\t", "encoding": "utf-16"}],
)
def test_verdicts_on_every_row_give_the_true_counts(command, study, drawn, tmp_path, saved):
    wrong = {"c:61@en@8": "Kept", "c:62@en@8": " no connective", "c:91@en@8": "dropped"}
    rows = [row | {"verdict": wrong.get(row["id"], row["verdict"])} for row in drawn]
    file = save(tmp_path / "checked.csv", rows, **saved)
    _, out, err = command("shifts", study, "--checked", file)
    (dropped,) = (r for r in table(out, "\t") if (r["language"], r["outcome"]) == ("en", "dropped"))
    assert (float(dropped["count"]), float(dropped["total"])) == pytest.approx((29, 99))
    assert "unresolved" not in out
    assert "difference estimator" in err


def test_a_correction_moves_a_translation(command, study, drawn, tmp_path):
    rows = [
        r | {"verdict": "kept", "correction": "Doch"} if r["id"] == "c:1@en@8" else r for r in drawn
    ]
    _, out, _ = command("translations", study, "but", "--checked", save(tmp_path / "c.csv", rows))
    assert {row["translation"]: row["count"] for row in table(out, "\t")} == {
        "aber": "104",
        "doch": "1",
        "(English only: dropped)": "30",
        "(other wording)": "10",
    }


def test_a_sample_of_one_connective_corrects_no_other(command, study, tmp_path):
    rows = [row | {"verdict": "right"} for row in table(command("sample", study, "aber")[1])]
    file = save(tmp_path / "checked.csv", rows)
    _, out, err = command("shifts", study, "--checked", file)
    assert {row["language"] for row in table(out, "\t")} == {"de"}
    assert "only that is counted" in err
    assert "no verdict on 'but'" in command("translations", study, "but", "--checked", file)[2]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda row: {"verdict": "wrong"}, "line 2: 'wrong' is no verdict"),
        (lambda row: {"verdict": "right"}, "makes no claim on an unresolved row"),
        (lambda row: {"id": "c:999@en@8"}, "No row of"),
        (lambda row: {"status": "suspect pair"}, "Give the run that the sample was drawn from"),
        (lambda row: {"verdict": "alone", "correction": "doch"}, "says that there is none"),
        (
            lambda row: {"verdict": "alone" * (row["status"] == "linked")},
            "only on rows that are wrong",
        ),
        (lambda row: {"drawn_from": f"(all); sense {row['language']}"}, "mixes samples"),
        (lambda row: {"Verdict": ""}, "check `verdict`"),
    ],
)
def test_a_file_that_would_mislead_is_refused(command, study, drawn, tmp_path, change, message):
    file = save(tmp_path / "checked.csv", [row | change(row) for row in drawn])
    status, _, err = command("shifts", study, "--checked", file)
    assert (status, message in err) == (2, True)
