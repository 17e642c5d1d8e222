"""The thresholds on both sides, and the scorer's arithmetic."""

import json
import re
from math import exp

import pytest

from discproj_spark.errors import InputError
from discproj_spark.lexicon.counts import Counts
from discproj_spark.lexicon.entries import Evidence
from discproj_spark.lexicon.proposals import Proposal, choose
from discproj_spark.lexicon.reasons import REASONS
from discproj_spark.lexicon.scorer import Reading, Scorer, probabilities, read_scorer
from discproj_spark.lexicon.selection import Pool, why_empty
from discproj_spark.lexicon.settings import InductionSettings
from discproj_spark.schemas import tables

THRESHOLDS = InductionSettings(
    min_confidence=0, min_translations=5, min_per_million=15, min_share=0.015, min_meaning=0.1
)


def counts(form, times=100, **others):
    names = "proposed", "occurrences", "linked", "to_candidate", "to_signal", "translations"
    values = dict.fromkeys(names, times) | {"counterparts": {"because": times}}
    return Counts(form, **values | others)


def judge(candidates, pairs, settings):
    pool = Pool(candidates, pairs, settings)
    return pool.decisions(pool.scores(read_scorer().trees))


@pytest.mark.parametrize(
    ("candidate", "pairs", "rule"),
    [
        (counts("z. b."), 1000, None),
        (counts(". sie"), 1000, "punctuation"),
        (counts("jetzt,"), 1000, "punctuation"),
        (counts("wenn … ,"), 1000, "punctuation"),
        (counts("com", after={"'": 50}), 1000, None),
        (counts("com", after={"'": 51}), 1000, "punctuation"),
        (counts("weil", 5), 1000, None),
        (counts("weil", 4), 1000, "min_translations"),
        (counts("weil", 30), 2_000_000, None),
        (counts("weil", 29), 2_000_000, "min_translations"),
        (counts("weil", 150, occurrences=10_000), 1000, None),
        (counts("weil", 149, occurrences=10_000), 1000, "min_share"),
        (counts("sollte", linked=1000), 1000, None),
        (counts("sollte", linked=1001), 1000, "min_meaning"),
        (counts("и … и", to_signal=250), 1000, None),
        (counts("и … и", to_signal=251), 1000, "min_together"),
        (counts("а также", to_signal=251), 1000, None),
    ],
)
def test_thresholds(candidate, pairs, rule):
    assert [each.rule for each in judge([candidate], pairs, THRESHOLDS)] == [rule]


def test_a_spelling_points_to_its_entry_and_adds_to_its_evidence():
    head, elided = judge([counts("lorsque", 3), counts("lorsqu'", 2)], 1000, THRESHOLDS)
    assert (head.rule, head.forms, head.counts.translations) == (None, ["lorsque", "lorsqu'"], 3)
    assert (elided.rule, elided.entry) == ("spelling", "lorsque")


@pytest.mark.parametrize(
    ("every", "own", "rule"),
    [(100, 20, None), (100, 19, "fragment"), (10, 5, None), (10, 4, "fragment")],
)
def test_an_entry_needs_translations_outside_longer_entries(every, own, rule):
    longer = counts("en outre", every - own)
    pool = Pool([counts("outre", every, within={"en outre": every - own}), longer], 9, THRESHOLDS)
    outside = {"outre": counts("outre", own), "en outre": longer}
    decisions = pool.decisions(pool.scores([0.0]))
    short, long = pool.without_fragments(decisions, Evidence(outside, {}, {}, None, THRESHOLDS))
    assert (short.rule, short.entry, long.rule) == (rule, rule and "en outre", None)


def test_trees_add_their_log_odds():
    trees = [0.5, ("a", 2, ("b", 0, -1.0, 1.0), 4.0)]
    found = probabilities(trees, [{"a": 2.1}, {"a": 2, "b": 1, "unknown": 9}, {}])
    assert found == pytest.approx([1 / (1 + exp(-odds)) for odds in (4.5, 1.5, -0.5)])


def test_a_reading_multiplies_the_odds_and_without_one_the_score_stands():
    scorer = Scorer([], weights=[1, 1, -1, 0], bias=0)
    found = scorer.confidences({"a": 0.5, "b": 0.4}, {"a": Reading(0.75, 0.25, 0.1, {})})
    assert found == {"a": 0.9, "b": 0.4}


def test_the_shipped_trees_ask_only_for_features_that_exist():
    candidates = [counts(form) for form in ("so", "dass", "so dass")]
    rows = Pool(candidates, 1000, THRESHOLDS).features
    asked = set(re.findall(r'"([a-z_]+)",', json.dumps(read_scorer().trees)))
    assert "log_share" in asked
    assert asked <= rows[-1].keys()


@pytest.mark.parametrize("content", [None, "weil", "[]", '{"first": []}'])
def test_a_file_that_is_no_scorer_is_refused(tmp_path, content):
    if content:
        (tmp_path / "scorer").write_text(content)
    with pytest.raises(InputError, match="holds no scorer"):
        read_scorer(str(tmp_path / "scorer"))


def test_each_rule_is_explained_and_documented():
    documented = json.dumps(tables()["candidate_stats"].columns, default=vars)
    assert [rule for rule in REASONS if f"`{rule}`" not in documented] == []


def test_a_gap_must_be_common_beside_the_first_part_or_projected():
    proposals = [("zwar", 100, 90), ("zwar … aber", 5, 0), ("zwar … die", 4, 0), ("zwar … b", 1, 1)]
    chosen = choose([Proposal(*each, target_form=0) for each in proposals], 100)
    assert {form for form, each in chosen.items() if each.proposed} == {
        "zwar",
        "zwar … aber",
        "zwar … b",
    }
    assert chosen["aber"] == ("aber", 0, 0, 0)


def test_an_empty_lexicon_is_explained():
    message = why_empty(judge([counts("weil", 2), counts(",", 1)], 12, THRESHOLDS), 12)
    assert "1 by min_translations, 1 by punctuation" in message
    assert '"weil", has 2 translations' in message
