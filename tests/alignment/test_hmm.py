from itertools import product

import numpy as np
import pytest

from discproj_spark.alignment import hmm


def jump_probability(jumps, last, word, length):
    """Words beyond the longest jump share its weight. `last` is -1 at the start."""

    def weight(to):
        clipped = max(-hmm.MAX_JUMP, min(hmm.MAX_JUMP, to - last))
        sharers = [i for i in range(length) if np.clip(i - last, -15, 15) == clipped]
        return jumps[clipped + hmm.MAX_JUMP] / len(sharers)

    return weight(word) / sum(map(weight, range(length)))


def sum_over_all_paths(emit, emit_null, jumps):
    steps, length = emit.shape
    moves = {
        (last, word): jump_probability(jumps, last, word, length)
        for last, word in product(range(-1, length), range(length))
    }
    links, jump_counts, total = np.zeros(emit.shape), np.zeros(len(jumps)), 0
    for path in product([None, *range(length)], repeat=steps):
        probability, last, taken = 1.0, -1, []
        for j, word in enumerate(path):
            if word is None:
                probability *= hmm.NULL * emit_null[j]
            else:
                probability *= (1 - hmm.NULL) * moves[last, word] * emit[j, word]
                taken.append((j, word, np.clip(word - last, -15, 15)))
                last = word
        total += probability
        for j, word, jump in taken:
            links[j, word] += probability
            jump_counts[jump + hmm.MAX_JUMP] += probability
    return links / total, jump_counts / total


@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (4, 1), (3, 3), (5, 4), (2, 19)])
def test_posteriors_equal_a_sum_over_all_paths(shape):
    random = np.random.default_rng(shape)
    emit, emit_null, jumps = random.random(shape), random.random(shape[0]), random.random(31)
    jump_counts = np.zeros(31)
    found = hmm.posteriors(emit, emit_null, hmm.transitions(jumps, shape[1]), jump_counts)
    links, expected_jumps = sum_over_all_paths(emit, emit_null, jumps)
    np.testing.assert_allclose(found, links, rtol=1e-9)
    np.testing.assert_allclose(jump_counts, expected_jumps, rtol=1e-9)
