"""Labels projected over word links: the paper's, and the weighed evidence beyond it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discproj_spark.projection.aligned import Aligned, Links
from discproj_spark.text.batch import Batch
from discproj_spark.text.entry import Entry
from discproj_spark.text.tokenise import split_at_spaces
from discproj_spark.training.lists import Lists
from discproj_spark.training.network.soft_labels import soft_labels
from discproj_spark.training.paper.labels import judged_matches
from discproj_spark.training.systems import SYSTEMS
from support import Verdict, verdicts_of

CAUSE = "Contingency.Cause.Reason"


def english(tokens, probability):
    accepted = probability >= 0.5
    return Verdict(tokens, "", probability, accepted, CAUSE if accepted else None)


def pair(source, target, posteriors, *candidates):
    """Links of 0.5 or more are in the intersection, and all are in grow-diag-final."""
    source, target = (Batch.of([split_at_spaces(text)]) for text in (source, target))
    links = np.zeros((len(source.starts), len(target.starts)))
    for link, posterior in posteriors.items():
        links[link] = posterior
    likely = Links(*np.nonzero(links), links[links > 0])
    both = likely.where(likely.posteriors >= 0.5)
    none = likely.where(likely.posteriors < 0)
    return Aligned(source, target, verdicts_of(source, [candidates]), both, likely, likely, none)


def entries(*forms):
    return [Entry(form) for form in forms]


def weights(labels):
    return dict(zip(labels.forms, zip(labels.positive, labels.negative, strict=True), strict=True))


BECAUSE = pair(
    "go because you and I can",
    "geh , weil du und ich doch können",
    {(1, 1): 0.1, (1, 2): 0.9, (3, 4): 1.0},
    english((1,), 0.8),
    english((3,), 0.1),
)
LISTS = Lists.of(entries("weil", "und", "doch"), entries("und"), [])


@pytest.mark.parametrize(
    ("system", "expected"),
    [
        ("crf-refined", {", weil": (1, 0)}),
        ("crf-intersect", {"weil": (1, 0)}),
        ("list-crf", {"weil": (1, 0)}),
        ("induced-crf", {}),
        ("list-classifier", {"weil": (1, 0), "und": (0, 1), "doch": (0, 1)}),
        ("induced-classifier", {"und": (0, 1)}),
        ("best", {"weil": (0.72, 0.18), "und": (0.1, 0.9), "doch": (0, 0)}),
    ],
)
def test_each_system_labels_a_pair_in_its_own_way(system, expected):
    found = SYSTEMS[system].labels(BECAUSE, LISTS.only(SYSTEMS[system].lists))
    assert weights(found) == {form: pytest.approx(both) for form, both in expected.items()}


@pytest.mark.parametrize("system", [name for name, each in SYSTEMS.items() if each.labels])
def test_our_connectives_and_collocations_reach_only_our_own_labels(system):
    texts, links = ("Firstly because", "erstens weil ja"), {(0, 0): 0.9, (1, 1): 0.9}
    firstly = english((0,), 0.9)._replace(form="firstly")
    plain = pair(*texts, links, english((1,), 0.9))
    wide = pair(*texts, links | {(1, 2): 0.2}, firstly, english((1,), 0.9))
    wide.collocations = wide.likely.where(wide.likely.targets == 2)
    lists = Lists.of(*[entries("erstens", "weil", "ja")] * 3).only(SYSTEMS[system].lists)
    before, after = (weights(SYSTEMS[system].labels(each, lists)) for each in (plain, wide))
    assert before["weil"][0] > 0.5
    assert (before == after) is (SYSTEMS[system].paper is not None)


@pytest.mark.parametrize("system", [name for name, each in SYSTEMS.items() if each.labels])
def test_a_shard_may_have_no_pair_in_the_sample(system):
    nothing, links = Batch.of([]), Links(np.zeros(0, int), np.zeros(0, int), np.zeros(0))
    pairs = Aligned(nothing, nothing, verdicts_of(nothing, []), links, links, links, links)
    assert len(SYSTEMS[system].labels(pairs, LISTS)) == 0


@pytest.mark.parametrize(("closer", "further", "expected"), [(0.9, 0.1, 1), (0.1, 0.9, 0)])
def test_the_english_candidate_with_the_best_overlap_decides(closer, further, expected):
    links = dict.fromkeys([(0, 0), (0, 1), (1, 1), (1, 2)], 1.0)  # Dice 1 against 1/2
    both = pair("x y", "als ob z", links, english((0,), closer), english((1,), further))
    found = judged_matches(both, Lists.of([], entries("als", "als ob"), []))
    assert weights(found) == {"als ob": (expected, 1 - expected)}


def test_a_link_to_another_word_counts_against_and_one_to_punctuation_does_not():
    linked = pair("there ;", "da denn", {(0, 0): 0.7, (1, 1): 1.0})
    found = soft_labels(linked, Lists.of(entries("da", "denn"), [], []))
    assert weights(found) == {"da": (0, 0.7), "denn": (0, 0)}


def test_one_linked_part_is_enough_only_for_an_induced_pair():
    linked, form = pair("but", "zwar müde aber", {(0, 2): 1.0}, english((0,), 1.0)), "zwar … aber"
    assert weights(soft_labels(linked, Lists.of([], [], entries(form)))) == {form: (1, 0)}
    assert weights(soft_labels(linked, Lists.of(entries(form), [], []))) == {form: (0, 1)}


def test_a_marker_of_purpose_speaks_like_a_connective():
    purpose = "Contingency.Purpose.Arg2-as-goal"
    linked = pair("to pay", "um zahlen", {(0, 0): 1.0}, Verdict((0,), "to", 0.75, False, purpose))
    found = soft_labels(linked, Lists.of(entries("um"), [], []))
    assert (weights(found), found.senses.tolist()) == ({"um": (0.75, 0.25)}, [purpose])


def evidence_by_loops(posteriors, candidates, parts, every_part):
    def mass(sources, targets):
        return sum(p for (s, t), p in posteriors.items() if s in sources and t in targets)

    best = max(candidates, key=lambda each: max(mass(each.tokens, part) for part in parts))
    shares = [min(mass(best.tokens, part), 1) for part in parts]
    positive = best.probability * (min if every_part else max)(shares)
    return positive, min(max(shares) + sum(mass([3], part) for part in parts), 1) - positive


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.dictionaries(
        st.tuples(st.integers(0, 3), st.integers(0, 3)), st.sampled_from([0.125, 0.25, 0.5, 1.0])
    ),
    st.floats(0, 1),
    st.booleans(),
)
def test_the_evidence_equals_a_count_by_loops(posteriors, probability, every_part):
    candidates = english((0, 2), probability), english((1,), 1 - probability)
    forms = {"w": [[0]], "x y": [[1, 2]], "w x … z": [[0, 1], [3]]}
    lists = Lists.of(entries(*forms), [], [] if every_part else entries(*forms))
    found = soft_labels(pair("a b c d", "w x y z", posteriors, *candidates), lists)
    assert weights(found) == {
        form: pytest.approx(evidence_by_loops(posteriors, candidates, parts, every_part))
        for form, parts in forms.items()
    }


def test_entries_that_share_a_form_pool_their_senses():
    entries = [Entry("da", senses={"A": None}), Entry("da", senses={"B": None})]
    assert Lists.of(entries, [], []).given == {"da": Entry("da", senses=dict.fromkeys("AB"))}
