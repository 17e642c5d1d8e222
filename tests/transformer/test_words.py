"""From words to windows, and from tags to spans and back."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from discproj_spark.models.transformer.labels import LEAF_SENSES, TaggedSpan, targets_of
from discproj_spark.models.transformer.spans import proposals, span_probabilities, span_senses
from discproj_spark.models.transformer.subwords import subwords_of
from discproj_spark.models.transformer.windows import BEGIN, END, UNKNOWN, windows_of
from discproj_spark.text.ragged import Ragged, offsets_of

SENTENCES = st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=30), min_size=1, max_size=4)


@given(SENTENCES, st.sampled_from([8, 16]))
def test_each_word_is_read_once_within_its_sentence_and_with_context(sentences, size):
    offsets = offsets_of([length for sentence in sentences for length in sentence])
    subwords = Ragged(np.arange(offsets[-1]) + 10, offsets)  # Each id tells its place.
    bounds = offsets_of(list(map(len, sentences)))
    windows = windows_of(subwords, bounds, size)
    assert windows.read.tolist() == list(range(bounds[-1]))
    for ids, words in zip(windows.subwords.tuples(), windows.words.tuples(), strict=True):
        assert (ids[0], ids[-1]) == (BEGIN, END)
        left, right = ids[1] - 10, ids[-2] - 9
        ((first, stop),) = [(a, b) for a, b in pairwise(offsets[bounds]) if a <= left < b]
        assert right - left == len(ids) - 2 == min(size, stop - first)
        for place, word in ((i - 10, w) for i, w in zip(ids, words, strict=True) if w >= 0):
            assert place == offsets[word]
            assert left <= max(first, place - size // 4)
            assert min(stop, place + 1 + size // 4) <= right <= stop


def test_capitals_give_the_same_subwords_and_every_word_has_some():
    capitals, small = ["WEIL", "İÇİN", "ΌΜΩΣ"], ["weil", "için", "όμως"]
    assert subwords_of(capitals).tuples() == subwords_of(small).tuples()
    assert subwords_of(["\u200d", "\U000f0000"]).tuples() == [(UNKNOWN,), (UNKNOWN,)]
    assert subwords_of(["xq7" * 500]).lengths.tolist() == [8]


def test_targets_by_hand():
    label = TaggedSpan([0, 1, 3], 0.8, "subordinator", {"Contingency.Condition": 1})
    targets = targets_of([label], 4)
    assert targets[:, :4].round(2) == pytest.approx(
        np.array([[0.2, 0.8, 0, 0], [0.2, 0, 0.8, 0], [1, 0, 0, 0], [0.2, 0, 0, 0.8]])
    )
    assert targets[0, 4:8] == pytest.approx([0, 0.8, 0, 0])
    senses = {name: share for name, share in zip(LEAF_SENSES, targets[0, 8:], strict=True) if share}
    leaves = [f"Contingency.Condition.Arg{n}-as-cond" for n in (1, 2)]
    assert senses == pytest.approx(dict.fromkeys(leaves, 0.4))
    assert not targets[2, 4:].any()


def test_a_spans_probability_by_hand():
    words = np.array([[0.1, 0.9, 0, 0], [0.4, 0, 0.6, 0], [0.9, 0, 0.1, 0], [0.2, 0.1, 0, 0.7]])
    spans = Ragged.of([[0], [0, 1], [0, 1, 3], [3]])
    one, two = np.array([1, 0, 0, 0], bool), np.array([1, 0, 1, 0], bool)
    expected = [0.9 * 0.4, 0.6 * 0.9, 0.6 * 0.9, 0.8]
    assert span_probabilities(words, one, spans) == pytest.approx(expected)
    assert span_probabilities(words, two, spans)[1] == pytest.approx(0.6)


def test_a_later_part_joins_the_span_of_its_own_sense_and_sentence():
    contrast, cause = {"Comparison.Contrast": 1}, {"Contingency.Cause.Reason": 1}
    words = targets_of(
        [TaggedSpan([0, 4, 5], 1, None, contrast), TaggedSpan([2], 1, None, cause)], 7
    )
    starts = np.arange(7) == 0
    assert set(proposals(words, starts)) == {(0,), (2,), (4, 5), (0, 4, 5)}
    assert set(proposals(words, starts | (np.arange(7) == 3))) == {(0,), (2,), (4, 5)}


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 3)), max_size=8))
def test_sure_tags_give_back_their_spans(layout):
    spans, end = [], 0
    for gap, length in layout:
        spans.append(tuple(range(end + gap, end := end + gap + length)))
    words = targets_of([TaggedSpan(span, 1, None, {}) for span in spans], end + 1)
    starts = np.arange(end + 1) == 0
    assert proposals(words, starts) == spans
    assert span_probabilities(words, starts, Ragged.of(spans)).tolist() == [1] * len(spans)


def test_a_spans_senses_are_those_of_its_words_that_are_connectives():
    words = np.zeros((2, 10))
    words[:, 0], words[:, 8:] = [0.9, 0], [[1, 0], [0, 1]]
    expected = np.array([[0.1 / 1.1, 1 / 1.1], [0.1, 0]])
    assert span_senses(words, Ragged.of([[0, 1], [0]])) == pytest.approx(expected)
