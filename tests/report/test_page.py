"""What the page counts and states, against the tables and the commands."""

import csv
import io
import re
import shlex
from pathlib import Path

import pytest
from pyarrow import fs

from discproj_spark.analysis.run import Run
from discproj_spark.cli import main
from discproj_spark.files.archives import unpack
from discproj_spark.files.location import Location
from discproj_spark.files.streams import EXPANSION
from discproj_spark.report import examples, plots, translations
from discproj_spark.report.page import render_report
from discproj_spark.training.systems import SYSTEMS
from report_support import HOSTILE, candidate, entry, occurrences, saved, scores, shown

TITLES = "return [...document.querySelectorAll('#matrix [title]')].map((each) => each.title)"


@pytest.fixture
def ask(capsys):
    """The rows that a command of `discproj` prints."""

    def rows(*words):
        with pytest.raises(SystemExit) as ended:
            main([words[0], "--format", "csv", *map(str, words[1:])])
        assert ended.value.code == 0
        return list(csv.DictReader(io.StringIO(capsys.readouterr().out.lstrip("\ufeff"))))

    return rows


def counted(page, place):
    """The translations that an open entry or an English word lists, with their counts."""
    for summary in page.texts(f"{place} summary"):
        page.click(f"{place} summary", summary)
    lines = (line.rsplit(" ", 2) for line in page.texts(f"{place} .translations .figures"))
    return {name: int(times.replace(",", "")) for name, _, times in lines}


def assert_counts_agree(page, place, run, ask):
    """The page's counts are those of `translations`, and its commands give that many rows."""

    def check_command(expected):
        _, name, _, *words = shlex.split(page.text(f"{place} .command code"))
        rows = ask(name, run, *words)
        assert len(rows) == expected
        assert f" of {expected:,} shown" in page.text(f"{place} .command")
        pair_ids = re.findall(r"\w+:\d+", page.text(f"{place} li small"))
        assert set() < set(pair_ids) <= {row["pair_id"] for row in rows}
        return words

    counts = counted(page, place)
    words = check_command(sum(counts.values()))
    rows = ask("translations", run, *(word for word in words if word not in ("--limit", "0")))
    assert counts == {row["translation"]: int(row["count"]) for row in rows}
    for name, times in counts.items():
        page.click(f'{place} .figures[value="{name}"]')
        check_command(times)


def test_a_run_with_nothing_says_what_would_help(render, show):
    text = show(render(pairs=[{"corpus": "c"}])).text("main")
    for advice in ["lexicon is empty", "--gold", "tag_target", "target_parser", "10 min"]:
        assert advice in text
    assert "smoke test" not in text
    assert "None" not in text


def test_the_matrix_the_entry_and_the_english_word_give_one_count(render, show, monkeypatch):
    monkeypatch.setattr(translations, "_MATRIX_COLUMNS", 1)
    rows = occurrences(("but", "aber", 6), ("but", "doch", 1), ("but", None, 3))
    page = show(render(lexicon=[entry("aber", counterparts={"but": 4})], **rows))
    assert page.run(TITLES) == ["but → aber: 6 of 10 (60%)", "but → others: 1 of 10 (10%)"]
    page.click(".headword")
    assert counted(page, ".detail") == {"but": 6}
    page.click(".detail .figures", "but")
    page.click(".detail a", "but")
    page.until(lambda: page.is_on_screen("#english select"))
    assert counted(page, "#english") == {"aber": 6, "doch": 1, "(English only)": 3}


def test_each_word_has_its_own_counts_and_they_are_the_commands(render, show, ask, tmp_path):
    rows = occurrences(
        ("however", "indes", 5), ("however", "indessen", 2), ("however", None, 6),
        ("so", "so daß", 4), ("so that", "so daß", 3), ("so", "-dass", 1),
    )  # fmt: skip
    pairs = rows["pairs"]
    for row in pairs[7:9]:
        row |= {"status": "unresolved", "side": "uncertain"}
    pairs[9] |= {"status": "suspect pair", "side": None}
    pairs[13]["source_is_connective"] = pairs[0]["target_is_connective"] = False
    english = [{"form": word, "connective": word} for word in ("however", "so", "so that")]
    entries = list(map(entry, ["indes", "indessen", "so daß", "-dass"]))
    page = show(render(lexicon=entries, source_connectives=english, **rows))
    for word, expected in {
        "indessen": {"however": 2},
        "so daß": {"so": 4, "so that": 3},
        "-dass": {"so": 1},
        "indes": {"however": 4},
    }.items():
        page.open(f"#entry={word}")
        assert counted(page, ".detail") == expected
        assert_counts_agree(page, ".detail", tmp_path, ask)
    assert "It counts 5 such pairs, since each word counts only" in page.text(".sentences")

    page.open("#english=however")
    assert counted(page, "#english")["(unresolved)"] == 3
    assert "; 3 unresolved" in page.run("return document.querySelector('#alone title').textContent")
    assert_counts_agree(page, "#english", tmp_path, ask)


def test_repeats_are_counted(render, show):
    texts = [("a", "x"), ("a", "x"), ("a", "x"), ("a", "y"), ("x", "a")]
    pairs = [{"corpus": "c", "source_text": one, "target_text": other} for one, other in texts]
    assert "2 of the 5 sentence pairs" in show(render(pairs=pairs)).text("#repeats")


def test_the_corpus_stays_text(render, show):
    error = {"system": "best", "kind": "missed", "connective": HOSTILE, "context": HOSTILE}
    cells = {"counterparts": {HOSTILE: 1}, "senses": {HOSTILE: 1.0}, "notes": {HOSTILE: HOSTILE}}
    page = show(
        render(
            lexicon=[entry(HOSTILE, **cells)],
            candidate_stats=[candidate(HOSTILE, rule) for rule in (None, "loose")],
            scores=[scores("best", 5) | {"gold": HOSTILE}],
            errors=[error],
            rejected_pairs=[{"corpus": HOSTILE, "line": 1, "reason": "markup"}],
            **occurrences((HOSTILE, HOSTILE, 1)),
        )
    )
    page.click("#dice circle")
    page.until(lambda: page.texts(".detail mark") == [HOSTILE, HOSTILE])
    assert page.run("return [document.images.length, document.scripts.length]") == [0, 1]


def test_long_sentences_cannot_swell_the_page(render, show, monkeypatch):
    monkeypatch.setattr(examples, "EXAMPLE_BYTES", 60_000)
    words = [f"wort{number}" for number in range(20)]
    rows = occurrences(*(("because", word, 12) for word in words), filler=" 語'" * 1000)
    html = render(lexicon=list(map(entry, words)), **rows)
    assert 30_000 < html.count("語") * len("語 \\u0027".encode()) < 60_000
    page = show(html)
    for _ in words:
        page.press("j")
        assert page.texts(".detail li")


def test_the_plots_count_what_they_say(write_run, tmp_path):
    rows = occurrences(("but", "aber", 6), ("but", "doch", 1), ("but", None, 3), ("yet", "doch", 2))
    unsure = rows["pairs"][7] | {"status": "unresolved", "side": "uncertain"}
    unsure |= {"source_connective": "yet", "source_form": "yet"}
    run = Run(write_run(tmp_path, **rows | {"correspondences": [*rows["pairs"], unsure, unsure]}))
    alone = [(r["connective"], r["share"], r["up_to"]) for r in translations.alone(run, "source")]
    assert alone == [("but", 30, 30), ("yet", 0, 50)]
    assert translations.outcomes(run) == {
        "source": {"kept": 9, "English only": 3, "unresolved": 2},
        "target": {"kept": 9},
    }


@pytest.mark.parametrize(
    ("room", "claim"), [(plots._POINTS, "the 1,980"), (500, "500 of the 1,980")]
)
def test_the_dice_plot_draws_as_many_as_it_says(render, show, monkeypatch, room, claim):
    monkeypatch.setattr(plots, "_POINTS", room)
    stats = [candidate(f"w{number}", aligned=15 if number < 1980 else 14) for number in range(2000)]
    page = show(render(candidate_stats=stats))
    assert page.text("#plotted").startswith(f"The plot shows {claim} candidates")
    assert len(page.texts("#dice circle")) == min(room, 1980)


def test_the_shaded_region_holds_what_passes_the_papers_thresholds(render, show):
    cases = [(n, dice) for n in (20, 37, 40, 45, 52, 56, 900) for dice in (0.69, 0.71, 0.85, 0.99)]
    stats = [
        candidate(f"{n} {dice}", None, total=1000, aligned=n, mean_dice=dice) for n, dice in cases
    ]
    inside = show(render(candidate_stats=stats)).run("""
        return [...document.querySelectorAll("#dice circle")]
            .filter((c) => document.querySelector(".region").isPointInFill(
                new DOMPoint(c.cx.baseVal.value, c.cy.baseVal.value)))
            .map((c) => c.textContent.split(":")[0])
    """)
    passing = {f"{n} {dice}" for n, dice in cases if dice >= 0.7 and dice * n / (1000 - n) >= 0.04}
    assert set(inside) == passing


@pytest.mark.parametrize(
    ("rival", "statements"),
    [
        (60, ["best has the highest F1, 70.0", "It is also the recommended"]),
        (70, ["best has the highest F1, 70.0", "It is also the recommended"]),
        (73, ["list-all has the highest F1, 73.0", "is best, with 70.0", "intervals overlap"]),
        (80, ["do not overlap", "it gives senses", "--model RUN/models/list-all"]),
    ],
)
def test_scores_name_the_best_system_and_explain_the_recommended(render, show, rival, statements):
    page = show(render(scores=[scores("best", 70, sense=80), scores("list-all", rival)]))
    for statement in [*statements, "fixed order"]:
        assert statement in page.text("#verdict")
    assert page.texts("#measures b") == ["Precision", "recall", "F1", "Sense"]
    assert SYSTEMS["best"].summary in page.text(".scores")


def test_the_samples_report_agrees_with_its_tables(sample_run, sample_report, show, ask):
    run, page = Run(sample_run), show(sample_report)
    assert "smoke test" in page.text(".notice")
    assert sorted(shown(page)) == sorted(run.column("SELECT connective FROM lexicon"))
    for form in run.column("SELECT form FROM lexicon"):
        assert f'["target {form}",[[' in sample_report  # It has examples.
    (f1,) = run.column("SELECT f1 FROM scores WHERE system = 'list-classifier'")
    (row,) = [row for row in page.texts(".scores tr") if row.startswith("list-classifier")]
    assert f"{f1:.1f}" in row
    assert "62.3 / 76.5 / 68.7" in row
    assert len(page.texts("#stages tbody tr")) == len(run.description["stages"])

    page.choose("#system", "list-all")
    (alarms,) = run.column(
        "SELECT count(*) FROM errors WHERE system = 'list-all' AND kind[1] = 'f'"
    )
    assert f"False alarms: {alarms}" in page.text(".errors")

    page.choose("#show", "new")
    assert set(shown(page)) == set(run.column("SELECT connective FROM lexicon WHERE NOT in_list"))
    page.click("#matrix a", "wenn")
    page.until(lambda: page.text(".detail mark").lower().startswith("wenn"))
    assert_counts_agree(page, ".detail", sample_run, ask)


def test_the_same_run_gives_the_same_page_from_another_file_system(sample_run, sample_report):
    store = fs.SubTreeFileSystem(str(sample_run.parent), fs.LocalFileSystem())
    elsewhere = Location(store, sample_run.name)
    assert render_report(elsewhere, Run(elsewhere).description) == sample_report


def test_a_run_of_format_1_has_a_report(show, tmp_path):
    unpack(Path(__file__).parents[1] / "released" / "format-1.tar.xz", tmp_path / "old", EXPANSION)
    run = Run(tmp_path / "old" / "run")
    page = show(render_report(run.folder, run.description))
    assert sorted(shown(page)) == sorted(run.column("SELECT connective FROM lexicon"))
    page.click("#matrix a", "weil")
    page.until(lambda: page.text(".detail mark").lower().startswith("weil"))
    assert set(saved(page, "confidence").values()) == {""}
