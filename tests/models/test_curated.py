"""A lexicon laid over a tagger whose verdicts follow from its rules alone."""

from dataclasses import dataclass

import numpy as np
import pytest

from discproj_spark.errors import InputError
from discproj_spark.lexicon.counts import Counts
from discproj_spark.models.crf import CrfTagger
from discproj_spark.models.curated import curated, with_lexicon
from discproj_spark.models.form_tagger import Scores
from discproj_spark.models.protocol import FormRule
from discproj_spark.models.storage import load_model, save_model
from discproj_spark.models.tagger import Tagger
from discproj_spark.text.batch import Batch
from discproj_spark.text.entry import Entry, entry_id
from discproj_spark.text.phrase import phrase_at
from support import analyse, by_text

REASON, RESULT = "Contingency.Cause.Reason", "Contingency.Cause.Result"
WHEN, CONTRAST = "Temporal.Synchronous", "Comparison.Contrast"


@dataclass
class Knowing(Tagger):
    """Its weights know some forms, and say nothing of any other, or of senses."""

    sense_labels = (CONTRAST, REASON, RESULT, WHEN)

    def score(self, candidates):
        known = {"weil": 0.9, "da": 0.1, "als ob": 0.9, "und": 0.9, "doch": 0.9}
        use = np.array([known.get(form, 0.3) for form in candidates.forms])
        return Scores(use, lambda chosen: np.ones((len(chosen), 4)))


TAGGER = Knowing(
    "de",
    None,
    {
        "weil": FormRule("weil", senses=((REASON, 0.9), (WHEN, 0.1))),
        "dieweil": FormRule("weil", entry="weil"),
        "da": FormRule("da", senses=((REASON, 1.0),)),
        "als ob": FormRule("als ob", senses=((CONTRAST, 1.0),)),
        "und": FormRule("und", senses=((WHEN, 1.0),)),
        "doch": FormRule("doch", senses=((CONTRAST, 1.0),)),
        "und doch": FormRule("und doch", senses=((CONTRAST, 1.0),), matched=False),
    },
    overlapping=True,
)


def tags(tagger, text):
    """The words, the entry's form and the sense of each connective."""
    document = analyse(text, "de")
    (found,) = by_text(tagger.tag(batch := Batch.of([document])), batch)
    return [
        (phrase_at(document.norms, c.tokens), c.form, c.sense) for c in found if c.is_connective
    ]


def test_only_the_tables_entries_are_tagged_and_no_spellings_means_the_learnt_ones():
    tagger = curated(TAGGER, [Entry("weil")])
    assert tags(tagger, "und dieweil") == [("dieweil", "weil", REASON)]
    assert "und" in tagger.barred
    assert not tags(curated(TAGGER, [Entry("weil", {"weil": 3})]), "und dieweil")
    assert tags(curated(TAGGER, [Entry("weil")], spared={"und"}), "und")


@pytest.mark.parametrize(
    ("senses", "expected"),
    [
        ([CONTRAST, WHEN], CONTRAST),
        ([WHEN], WHEN),
        ([WHEN, "Contingency.Cause"], "Contingency.Cause"),
        (["Expansion.Manner", "Expansion.Conjunction"], "Expansion.Manner"),
    ],
)
def test_a_tag_has_one_of_its_entrys_senses(senses, expected):
    tagger = curated(TAGGER, [Entry("weil", senses=dict.fromkeys(senses), edited=("senses",))])
    assert tags(tagger, "weil") == [("weil", "weil", expected)]


def test_a_sense_that_the_run_listed_and_the_tagger_never_gave_is_still_not_given():
    tagger = curated(TAGGER, [Entry("weil", senses={CONTRAST: 0.95, REASON: 0.05})])
    assert tags(tagger, "weil") == [("weil", "weil", REASON)]


def test_ambiguous_binds_only_where_it_was_edited():
    assert not tags(curated(TAGGER, [Entry("da", ambiguous=False)]), "da")
    assert tags(curated(TAGGER, [Entry("da", ambiguous=False, edited=("ambiguous",))]), "da")


def test_an_added_word_is_believed_until_many_links_speak_against_it():
    def is_tagged(linked, to_signal):
        counts = {"eben": Counts("eben", linked=linked, to_signal=to_signal)}
        return bool(tags(curated(TAGGER, [Entry("eben")], counts=counts), "eben"))

    assert [is_tagged(0, 0), is_tagged(3, 0), is_tagged(100, 80)] == [True] * 3
    assert not is_tagged(100, 5)


def test_a_completed_headword_keeps_its_weights_and_the_old_one_is_not_tagged():
    completed = Entry("so als ob", id=entry_id("als ob"))
    tagger = curated(TAGGER, [completed])
    assert tags(tagger, "als ob, so als ob") == [("so als ob", "so als ob", CONTRAST)]
    both = curated(TAGGER, [completed, Entry("als ob")])
    assert tags(both, "als ob") == [("als ob", "als ob", CONTRAST)]


def test_a_merged_spelling_is_judged_as_it_was_and_reported_under_its_new_headword():
    tagger = curated(TAGGER, [Entry("da", {"weil": None})])
    assert tags(tagger, "da weil") == [("weil", "da", REASON)]


def test_a_phrase_that_is_tagged_in_its_parts_stays_so_until_a_curator_rules_on_it():
    parts = [Entry("und"), Entry("doch")]
    assert len(tags(curated(TAGGER, [*parts, Entry("und doch")]), "und doch")) == 2
    whole = Entry("und doch", ambiguous=False, edited=("ambiguous",))
    assert tags(curated(TAGGER, [*parts, whole]), "und doch") == [
        ("und doch", "und doch", CONTRAST)
    ]


def test_a_list_adds_forms_and_a_table_is_the_lexicon(tmp_path):
    (tmp_path / "list").write_text("connective\tsenses\nergo\tresult\nweil\tcontrast\n")
    found = tags(with_lexicon(TAGGER, tmp_path / "list"), "ergo und weil")
    assert found == [("ergo", "ergo", RESULT), ("und", "und", WHEN), ("weil", "weil", REASON)]
    (tmp_path / "table").write_text("connective\tstatus\nweil\t\nund\trejected\n")
    assert tags(with_lexicon(TAGGER, tmp_path / "table"), "und weil") == found[2:]
    with pytest.raises(InputError, match="A CRF takes no list"):
        with_lexicon(CrfTagger("de", None, b""), tmp_path / "list")


def test_a_curated_tagger_is_stored_whole(tmp_path):
    entries = [Entry("so als ob", senses={CONTRAST: None}, id=entry_id("als ob"))]
    tagger = curated(TAGGER, entries)
    save_model(tagger, tmp_path, "")
    stored = load_model(tmp_path)
    assert "weil" in stored.barred
    assert (stored.forms, stored.barred) == (tagger.forms, tagger.barred)
