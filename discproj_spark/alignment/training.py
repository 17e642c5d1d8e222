"""Training by agreement (Liang, Taskar & Klein 2006): EM in which both directions count a link
by the product of their posteriors. It has no randomness, and any number of threads gives the
same result.
"""

from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace
from itertools import repeat

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from discproj_spark.alignment import collocations, hmm
from discproj_spark.alignment.aligner import CHOSEN, Aligner
from discproj_spark.alignment.bitext import Bitext, Vocabulary
from discproj_spark.alignment.settings import AlignmentSettings
from discproj_spark.text.ragged import Floats, Ints

_WINDOW = 16  # Chunks in hand at once, which bounds the memory for posteriors.
_LEAST_COUNT = 1e-4
_FLOOR = 1e-7  # The least probability of any word, so that no sentence is impossible.


def train_aligner(pairs: pa.Table, settings: AlignmentSettings, threads: int = 1) -> Aligner:
    """An aligner fitted to the sentence pairs."""
    vocabulary = Vocabulary.of(pairs, settings.prefix)
    bitext = vocabulary.encode(pairs)
    aligner, chunks = _first_round(vocabulary, bitext), list(bitext.chunks())
    with ThreadPoolExecutor(threads) as pool:
        rows = list(pool.map(aligner.rows, chunks))
        for use_jumps in [False] * (settings.ibm1_rounds - 1) + [True] * settings.hmm_rounds:
            aligner, links = _em_round(aligner, chunks, rows, use_jumps, pool)
    aligned = list(zip(chunks, links, map(np.take, rows, links), strict=True))
    return replace(aligner, collocations=collocations.learn(vocabulary, aligned))


def _first_round(vocabulary: Vocabulary, bitext: Bitext) -> Aligner:
    """From a uniform table, a word's posteriors are 1 / the other sentence's length.

    The expected counts are then a product of two sparse matrices of pairs × stems.
    """
    sides, unlinked = [], []
    for side, stems in enumerate(vocabulary.stems):
        words, lengths = bitext.words[side], bitext.lengths[side]
        shares = np.repeat(1 / lengths.astype(np.float32), lengths)
        sides.append(
            csr_array((shares, words, bitext.starts[side]), (len(lengths), len(stems) + 1))
        )
        unlinked.append(np.bincount(words, minlength=len(stems) + 1))
    counts = (sides[0].T @ sides[1]).tocsr()
    counts.sort_indices()
    firsts, partners = counts.indptr.astype(np.int64), counts.indices.astype(np.int32)
    jumps = 1 / (1 + abs(np.arange(-hmm.MAX_JUMP, hmm.MAX_JUMP + 1) - 1))
    table = _table(firsts, partners, counts.data)
    return Aligner(vocabulary, firsts, partners, table, _nulls(*unlinked), np.stack([jumps, jumps]))


def _em_round(
    aligner: Aligner, chunks: list[Bitext], rows: list[Ints], use_jumps: bool, pool: Executor
) -> tuple[Aligner, list[Ints]]:
    """The next parameters, and each chunk's cells that both directions chose under the last.

    Word pairs that have lost all weight leave the table, and `rows` is renumbered in place.
    """
    counts = np.zeros(len(aligner.table), np.float32)
    unlinked = np.zeros_like(aligner.nulls[0]), np.zeros_like(aligner.nulls[1])
    jumps = np.ones_like(aligner.jumps)
    links: list[Ints] = []
    for first in range(0, len(chunks), _WINDOW):
        window = chunks[first : first + _WINDOW], rows[first : first + _WINDOW]
        expected = pool.map(aligner.posteriors, *window, repeat(use_jumps))
        for chunk, by_cell, (found, jump_counts) in zip(*window, expected, strict=True):
            hmm.add_counts(by_cell, chunk.words, chunk.starts, found, counts, unlinked)
            links.append(np.flatnonzero(np.minimum(*found) > CHOSEN))
            jumps += jump_counts

    kept = np.flatnonzero(counts[:-1] > _LEAST_COUNT)
    renumbered = np.full(len(counts), len(kept), np.int32)
    renumbered[kept] = np.arange(len(kept))
    list(pool.map(lambda by_cell: renumbered.take(by_cell, out=by_cell, mode="clip"), rows))

    firsts, partners = np.searchsorted(kept, aligner.firsts), aligner.partners[kept]
    table, jumps = _table(firsts, partners, counts[kept]), jumps if use_jumps else aligner.jumps
    return Aligner(aligner.vocabulary, firsts, partners, table, _nulls(*unlinked), jumps), links


def _table(firsts: Ints, partners: Ints, counts: Floats) -> Floats:
    """The translation probabilities, from each row's expected count."""
    sources = np.repeat(np.arange(len(firsts) - 1), np.diff(firsts))
    table = np.zeros((len(counts) + 1, 2), np.float32)
    for side, given in enumerate([partners, sources]):
        table[:-1, side] = counts / np.bincount(given, counts)[given]
    return np.maximum(table, _FLOOR, out=table)


def _nulls(*unlinked: Floats | Ints) -> tuple[Floats, ...]:
    return tuple(np.maximum(counts / max(counts.sum(), 1), _FLOOR) for counts in unlinked)
