import csv
import io
from dataclasses import replace

import pytest
from lxml import etree

from discproj_spark.formats.lexicons.cells import COLUMNS, cells
from discproj_spark.formats.lexicons.lists import read_list
from discproj_spark.lexicon.counts import Counts
from discproj_spark.lexicon.curated_entries import curated_entry
from discproj_spark.lexicon.curation import curation_of
from discproj_spark.lexicon.entries import Evidence
from discproj_spark.lexicon.settings import InductionSettings
from discproj_spark.publish.lexicon_files import lexicon_tsv, lexicon_xml
from discproj_spark.text.entry import Entry, Example, entry_id

REASON, CONTRAST, WHEN = "Contingency.Cause.Reason", "Comparison.Contrast", "Temporal.Synchronous"
WITHOUT_ID, WITHOUT_CHECKSUMS = COLUMNS[:17], COLUMNS[:14]


def entry(word, senses, rate=0.9):
    return Entry(
        connective=word,
        id=entry_id(word),
        total=100,
        aligned=50,
        mean_dice=0.9,
        connective_rate=rate,
        ambiguous=rate < 0.8,
        syntax=("subordinator",),
        position="medial",
        senses=senses,
        counterparts={"as": 40, "for": 10},
        spellings={word: 50},
        examples=tuple(Example(f"c:{n}", f'As, "{n}".', f"{word},\n{n} | =1") for n in range(3)),
        confidence=0.9,
    )


INDUCED = [
    entry("car", {REASON: 1.0}),
    entry("alors que", {CONTRAST: 0.75, WHEN: 0.25}, rate=0.5),
    entry("à moins", {CONTRAST: 1.0}),
    entry("époque", {WHEN: 1.0}),
]


@pytest.fixture
def copy(tmp_path):
    """Reads a copy of lexicon.tsv, with rows changed, added or (for None) deleted."""

    def read(changes=(), columns=COLUMNS, lexicon=INDUCED):
        written = lexicon_tsv(lexicon).decode("utf-8-sig")
        rows = {r["connective"]: r for r in csv.DictReader(io.StringIO(written), delimiter="\t")}
        for word, new in dict(changes).items():
            rows[word] = None if new is None else rows.get(word, {"connective": word}) | new
        with (tmp_path / "copy.csv").open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, columns, extrasaction="ignore", delimiter=";")
            writer.writeheader()
            writer.writerows(filter(None, rows.values()))
        return read_list(tmp_path / "copy.csv")

    return read


def lexicon_of(table, induced=INDUCED, counts=()):
    totals = {"puisque": 7, "à moins que": 40, "à moins qu'": 5}
    counts = [*counts, *(Counts(form, total=total) for form, total in totals.items())]
    evidence = Evidence({c.form: c for c in counts}, {}, {}, None, InductionSettings())
    return [curated_entry(*each, evidence) for each in curation_of(table, induced).kept]


@pytest.mark.parametrize("columns", [COLUMNS, WITHOUT_ID, WITHOUT_CHECKSUMS])
def test_an_untouched_copy_changes_nothing(copy, columns):
    table = copy(columns=columns)
    assert table.is_curated
    assert not list(curation_of(table, INDUCED).summary())
    assert lexicon_of(table) == INDUCED


def test_the_checksums_of_the_last_release_still_hold(tmp_path):
    row = "pero\tno\tcoordinator\tComparison.Concession.Arg2-as-denier 0.83 | Comparison.Contrast"
    row += " 0.17\tbut 687\tpero 847\tc0480c sbdcfd saa776 s9ade2 a2385d\n"
    header = "connective\tambiguous\tsyntax\tsenses\tcounterparts\tspellings\tchecksums\n"
    (tmp_path / "table").write_text(header + row + row.replace("\tno\t", "\tyes\t"))
    assert [each.edited for each in read_list(tmp_path / "table").rows] == [(), ("ambiguous",)]


@pytest.mark.parametrize("columns", [COLUMNS, WITHOUT_CHECKSUMS])
def test_a_larger_corpus_does_not_turn_estimates_into_edits(copy, columns):
    grown = [entry(e.form, e.senses | {"Expansion.Conjunction": 0.1}, 0.7) for e in INDUCED]
    curation = curation_of(copy(columns=columns), [*grown, entry("tandis que", {CONTRAST: 1.0})])
    assert [row.edited for row, _ in curation.kept] == [()] * 4
    assert [each.form for each in curation.missing] == ["tandis que"]


EDITS = {
    "car": {"senses": f"{CONTRAST} 1.00", "syntax": "CCO, adv.", "Note": "vieilli, non?"},
    "alors que": {"ambiguous": "no", "counterparts": "for | whereas", "example": "Un. | Deux."},
    "à moins": {"connective": "à moins que", "spellings": "à moins 50 | à moins qu'"},
    "époque": None,
    "puisque": {"senses": "reason"},
}


def test_each_kind_of_edit_reaches_the_lexicon(copy):
    table = copy(EDITS, [*COLUMNS, "Note"])
    car, alors, moins, _ = lexicon = lexicon_of(table)
    assert (car.senses, car.status) == ({CONTRAST: None}, None)
    assert (car.syntax, car.notes) == (("coordinator", "adverbial"), {"Note": "vieilli, non?"})
    assert (alors.ambiguous, alors.counterparts) == (False, {"for": 10, "whereas": None})
    assert (moins.forms, moins.total) == (("à moins que", "à moins qu'"), 45)
    assert (moins.senses, moins.examples, moins.counterparts) == ({CONTRAST: None}, (), {})
    assert list(curation_of(table, INDUCED).summary()) == [
        "added: puisque",
        "changed: car (senses, syntax); alors que (ambiguous, counterparts, example); "
        "à moins que (connective, spellings)",
        "removed, as the table lacks them (see suggestions.tsv): époque",
    ]
    xml = etree.fromstring(lexicon_xml(lexicon))
    assert xml.xpath("entry[1]//cat/text()") == ["cco", "adv"]
    assert xml.xpath("entry[2]//example/text()") == ["Un.", "Deux."]
    assert xml.xpath("entry[2]//synonym/text()") == ["for", "whereas"]
    assert xml.xpath("entry/@id")[:3] == [each.id for each in INDUCED[:3]]


def test_the_curated_lexicon_can_be_curated_again(copy):
    first = lexicon_of(copy(EDITS, [*COLUMNS, "Note"]))
    second = lexicon_of(copy(columns=[*COLUMNS, "Note"], lexicon=first))
    assert lexicon_tsv(second) == lexicon_tsv(first)


def test_an_emptied_example_or_counterpart_stays_removed(copy):
    first = lexicon_of(copy({"car": {"example": "", "counterparts": "", "senses": ""}}))
    for car, *_ in first, lexicon_of(copy(lexicon=first)):
        assert (car.examples, car.counterparts, car.senses) == ((), {}, {REASON: 1})


def test_an_added_word_gets_no_figure_that_the_corpus_does_not_give(copy):
    added = lexicon_of(copy({"puisque": {}}))[-1]
    filled = {name for name, cell in cells(added).items() if cell}
    assert filled == {"connective", "total", "status", "checksums", "id"}
    assert (added.total, added.status) == (7, "added")
    assert set(etree.fromstring(lexicon_xml([added])).xpath("//@freq")) == {""}


def test_an_added_candidate_has_the_figures_of_all_its_spellings(copy):
    def counts(form, sense, times):
        maps = {"senses": sense, "counterparts": "when", "spellings": form, "positions": "medial"}
        maps = {name: {key: times} for name, key in maps.items()}
        return Counts(form, total=2 * times, aligned=times, translations=times, **maps)

    counted = [counts("lorsque", WHEN, 30), counts("lorsqu'", CONTRAST, 10)]
    found = lexicon_of(copy({"lorsque": {"spellings": "lorsqu'"}}), counts=counted)[-1]
    assert (found.total, found.aligned, found.counterparts) == (80, 40, {"when": 40})
    assert (found.senses, found.confidence) == ({WHEN: 0.73, CONTRAST: 0.24}, None)  # of 40 + 1
    assert found.spellings == {"lorsque": 30, "lorsqu'": 10}


@pytest.mark.parametrize("columns", [COLUMNS, WITHOUT_ID])
@pytest.mark.parametrize(
    ("old", "new", "stays"),
    [
        ("как … и", "как … так и", False),
        ("y por eso", "por eso", False),
        ("sodass", "so dass", True),
    ],
)
def test_a_headword_that_is_completed_or_cut_is_no_spelling(copy, columns, old, new, stays):
    induced = [entry(old, {CONTRAST: 1.0})]
    table = copy({old: {"connective": new}}, columns, induced)
    (found,) = lexicon_of(table, induced)
    assert found.forms == ((new, old) if stays else (new,))
    assert (found.status, found.senses) == (None, {CONTRAST: None})
    assert not curation_of(table, induced).missing


def test_every_entry_has_an_id_of_its_own(copy):
    changes = {"car": {"id": INDUCED[1].id}, "à moins": {"connective": "à moins que"}}
    changes |= {"again": {"connective": "à moins"}, "or": {"id": "7 a"}}
    ids = {each.connective: each.id for each in lexicon_of(copy(changes))}
    assert len(set(ids.values())) == 6
    assert [ids[word] for word in ("car", "alors que", "à moins que", "or")] == [
        *(each.id for each in INDUCED[:3]),
        "c7_a",
    ]


def test_a_rejected_entry_is_not_suggested(copy):
    curation = curation_of(copy({"époque": {"status": "Rejected"}, "car": None}), INDUCED)
    assert [row.form for row, _ in curation.kept] == ["alors que", "à moins"]
    assert [each.form for each in curation.missing] == ["car"]
    assert [each.form for each in curation.rejected] == ["époque"]


def test_a_rejection_stands_until_a_table_mentions_the_entry(copy):
    curation = curation_of(copy({"époque": None}), INDUCED, [Entry("époque"), Entry("car")])
    assert [row.form for row, _ in curation.kept] == ["car", "alors que", "à moins"]
    assert list(curation.summary()) == ["removed for good: époque"]


def test_entries_can_be_merged_and_a_form_has_one_entry(copy):
    curation = curation_of(
        copy({"car": {"spellings": "car | époque | à moins"}, "époque": None}), INDUCED
    )
    assert curation.kept[0][0].forms == ("car", "époque")
    assert not curation.missing
    assert curation.ignored == ["the spelling à moins of car, which another row has"]


def test_two_rows_of_one_headword_pool_their_classes_and_senses(copy):
    again = {"connective": "Car", "syntax": "adverbial", "senses": WHEN}
    car, *others = lexicon_of(copy({"again": again}))
    assert (car.syntax, [*car.senses]) == (("subordinator", "adverbial"), [REASON, WHEN])
    assert (car.id, others) == (INDUCED[0].id, INDUCED[1:])


def test_own_columns_are_kept_whatever_their_headings(tmp_path):
    saved = "connective\tsyntax\tCategory\tnote\tnote\t\tstatus\ncar\tcco\tformal\ta\tb\tc\t\n"
    (tmp_path / "table").write_text(saved)
    (car,) = read_list(tmp_path / "table").rows
    notes = {"Category": "formal", "note": "a", "note (column 5)": "b", "column 6": "c"}
    assert replace(car, edited=()) == Entry("car", syntax=("coordinator",), notes=notes)


@pytest.mark.parametrize(
    ("saved", "expected"),
    [
        ("car\nalors que\nà moins\népoque\n", False),
        ("connective\ncar\nalors que\nà moins\népoque\n", False),
        ("connective\tsenses\tambiguous\ncar\tcause 0.9\tno\nmais\tcontrast\tno\n", False),
        ("connective\ttotal\texample\ncar\t3\tJe pars, car il pleut.\nmais\t9\t\n", False),
        ("connective\tstatus\ncar\tformal\nmais\t\n", False),
        ("connective\tstatus\nmais\t\nor\t\n", True),
        ("Konnektor\tchecksums\nmais\t\n", True),
    ],
)
def test_the_columns_tell_the_lexicon_from_a_list(tmp_path, saved, expected):
    (tmp_path / "list").write_text(saved, encoding="utf-8")
    assert read_list(tmp_path / "list").is_curated == expected
