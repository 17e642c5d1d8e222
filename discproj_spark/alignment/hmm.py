"""The numba kernels: forward-backward in one direction, and both directions over a chunk.

A chunk is flat. Sentence pair `n` owns `starts[n]:starts[n + 1]` of each array over words, and
a source-by-target block of each array over cells.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np
from numba import njit

from discproj_spark.text.ragged import Floats, Ints

MAX_JUMP = 15
"""Longer jumps share one weight."""

NULL = 0.2
"""The prior probability that a word translates nothing."""

Function = TypeVar("Function", bound=Callable[..., Any])

_NEGLIGIBLE = 1e-7  # A link this unlikely is not worth a write to memory.


def kernel(function: Function) -> Function:
    """The function compiled, and cached on disk unless there is nowhere to write.

    With `fastmath`, freshly compiled and cached code would add in different orders.
    """
    compiled: Any = njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):
        compiled.enable_caching()
    return compiled


@kernel
def _bucket(jump: int) -> int:
    return min(max(jump, -MAX_JUMP), MAX_JUMP) + MAX_JUMP


@kernel
def transitions(jumps: Floats, length: int) -> Floats:
    """P(link to word i | last link), where row 0 is the start and row k follows word k - 1."""
    moves = np.empty((length + 1, length))
    for last in range(length + 1):
        total = 0.0
        for word in range(length):
            jump = word - last + 1
            sharers = 1
            if abs(jump) >= MAX_JUMP:
                sharers = length - last + 1 - MAX_JUMP if jump > 0 else last - MAX_JUMP
            moves[last, word] = jumps[_bucket(jump)] / sharers
            total += moves[last, word]
        for word in range(length):
            moves[last, word] *= (1 - NULL) / total
    return moves


@kernel
def posteriors(emit: Floats, emit_null: Floats, moves: Floats, jump_counts: Floats) -> Floats:
    """P(word j translates word i), given `emit[j, i]`. Adds the expected jumps to `jump_counts`.

    The state is the position of the last link, which a word that translates nothing keeps.
    """
    steps, length = emit.shape
    state = np.zeros((steps + 1, length + 1))
    state[0, 0] = 1.0
    linked, scale = np.empty((steps, length)), np.empty(steps)
    for j in range(steps):
        np.dot(state[j], moves, linked[j])
        stay = NULL * emit_null[j]
        total = stay
        for i in range(length):
            linked[j, i] *= emit[j, i]
            total += linked[j, i]
        scale[j] = 1 / total
        state[j + 1, 0] = state[j, 0] * stay * scale[j]
        for i in range(length):
            state[j + 1, i + 1] = (state[j, i + 1] * stay + linked[j, i]) * scale[j]

    future, moved = np.ones(length + 1), np.empty(length + 1)
    ahead = np.empty((steps, length))
    for j in range(steps - 1, -1, -1):
        for i in range(length):
            linked[j, i] *= future[i + 1] * scale[j]
            ahead[j, i] = emit[j, i] * future[i + 1] * scale[j]
        np.dot(moves, ahead[j], moved)
        for last in range(length + 1):
            future[last] = future[last] * NULL * emit_null[j] * scale[j] + moved[last]

    taken = np.dot(state[:steps].T, ahead)
    for last in range(length + 1):
        for i in range(length):
            jump_counts[_bucket(i - last + 1)] += taken[last, i] * moves[last, i]
    return linked


@kernel
def _ibm1_posteriors(emit: Floats, emit_null: Floats) -> Floats:
    """The same where every position is equally likely."""
    steps, length = emit.shape
    linked = np.empty((steps, length))
    for j in range(steps):
        total = emit_null[j] * length * NULL / (1 - NULL)
        for i in range(length):
            total += emit[j, i]
        share = 1 / total
        for i in range(length):
            linked[j, i] = emit[j, i] * share
    return linked


@kernel
def both_directions(
    table_rows: Ints,
    starts: tuple[Ints, ...],
    table: Floats,
    nulls: tuple[Floats, Floats],
    jumps: Floats,
    use_jumps: bool,
) -> tuple[Floats, Floats]:
    """The posterior of each cell by side, and the expected jumps by side.

    Side 0 explains the source words by the target words, and side 1 the other way round.
    """
    found = np.empty((2, len(table_rows)), np.float32)
    jump_counts = np.zeros(jumps.shape)
    moves = {(0, 1): transitions(jumps[0], 1)}  # The entry tells numba the types.
    first = 0
    for pair in range(len(starts[0]) - 1):
        rows = starts[0][pair + 1] - starts[0][pair]
        columns = starts[1][pair + 1] - starts[1][pair]
        block = table_rows[first : first + rows * columns].reshape(rows, columns)
        emits = np.empty((rows, columns)), np.empty((columns, rows))
        for s in range(rows):
            for t in range(columns):
                row = np.uint32(block[s, t])
                emits[0][s, t], emits[1][t, s] = table[row, 0], table[row, 1]
        for side in range(2):
            emit, length = emits[side], emits[side].shape[1]
            emit_null = nulls[side][starts[side][pair] : starts[side][pair + 1]]
            if use_jumps:
                if (side, length) not in moves:
                    moves[side, length] = transitions(jumps[side], length)
                linked = posteriors(emit, emit_null, moves[side, length], jump_counts[side])
            else:
                linked = _ibm1_posteriors(emit, emit_null)
            into = found[side, first : first + rows * columns]
            for s in range(rows):
                for t in range(columns):
                    into[np.uint32(s * columns + t)] = linked[t, s] if side else linked[s, t]
        first += rows * columns
    return found, jump_counts


@kernel
def table_rows(
    words: tuple[Ints, ...], starts: tuple[Ints, ...], firsts: Ints, partners: Ints
) -> Ints:
    """Each cell's row in the table, or the last row for two words that the table does not pair.

    Source word `w` has the rows `firsts[w]:firsts[w + 1]`, sorted by their target `partners`.
    """
    size = 0
    for n in range(len(starts[0]) - 1):
        size += (starts[0][n + 1] - starts[0][n]) * (starts[1][n + 1] - starts[1][n])
    table_rows = np.empty(size, np.int32)
    cell = 0
    for n in range(len(starts[0]) - 1):
        targets = words[1][starts[1][n] : starts[1][n + 1]]
        for source in words[0][starts[0][n] : starts[0][n + 1]]:
            # One binary search for each target, in lockstep, so that their cache misses overlap.
            rows = table_rows[cell : cell + len(targets)]
            rows[:] = firsts[source]
            left = firsts[source + 1] - firsts[source]
            while left > 1:
                half = left // 2
                for j in range(len(targets)):
                    rows[j] += half * (partners[np.uint32(rows[j] + half)] <= targets[j])
                left -= half
            for j in range(len(targets)):
                if not left or partners[rows[j]] != targets[j]:
                    rows[j] = len(partners)
            cell += len(targets)
    return table_rows


@kernel
def add_counts(
    table_rows: Ints,
    words: tuple[Ints, ...],
    starts: tuple[Ints, ...],
    found: Floats,
    counts: Floats,
    unlinked: tuple[Floats, Floats],
) -> None:
    """Count each link by the product of its posteriors, and each word's chance of having none."""
    cell = 0
    for n in range(len(starts[0]) - 1):
        targets = words[1][starts[1][n] : starts[1][n + 1]]
        for target in targets:
            unlinked[1][target] += 1
        for source in words[0][starts[0][n] : starts[0][n + 1]]:
            left = 1.0
            for target in targets:
                agreed = np.float64(found[0, cell]) * np.float64(found[1, cell])
                if agreed > _NEGLIGIBLE:
                    counts[table_rows[cell]] += agreed
                left -= found[0, cell]
                unlinked[1][target] -= found[1, cell]
                cell += 1
            unlinked[0][source] += left
