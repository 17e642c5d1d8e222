"""Embeddings to start from, learnt from the words that stand next to each other.

A few thousand noisy labels cannot teach which words are verbs, but the unlabelled text can.
"""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array

from discproj_spark.models.network.windows import BAG, feature_rows, word_bag
from discproj_spark.text.batch import Batch, numbered
from discproj_spark.text.ragged import Floats, Ints

_WORDS, _CONTEXTS = 150, 250
"""A neighbour counts as itself if it is among the commonest words, and else by its ending."""


def distributional(batch: Batch, features: Mapping[str, int], width: int) -> Floats:
    """A vector of about unit variance for each row of features, by Hellinger PCA.

    Each feature is described by the neighbours, left and right, of the words that have it (Lebret &
    Collobert 2014). Features that no word has get zeros.
    """
    ids, size = batch.words.values, len(batch.vocabulary)
    norms, counts = batch.norms, np.bincount(ids, minlength=size)
    is_common = _ranks(counts) < _WORDS
    _, kinds = numbered(
        n if common else f"-{n[-2:]}" for n, common in zip(norms, is_common, strict=True)
    )
    contexts = np.minimum(_ranks(np.bincount(kinds, counts)), _CONTEXTS - 1)[kinds]
    left, right = np.roll(contexts[ids], 1), np.roll(contexts[ids], -1)
    cells = np.tile(ids, 2), np.append(left, right + _CONTEXTS)
    neighbours = csr_array((np.ones(2 * len(ids)), cells), (size, 2 * _CONTEXTS))

    rows = feature_rows(list(map(word_bag, batch.vocabulary, norms)), features).ravel()
    # Damped, so that an ending is not described by the one frequent word that has it.
    damping = np.repeat(np.maximum(counts, 1) ** -0.5, BAG)
    words = csr_array((damping, (rows, np.repeat(np.arange(size), BAG))), (len(features) + 1, size))
    table = (words @ neighbours).toarray()
    totals = table.sum(axis=1, keepdims=True)
    seen = totals[:, 0] > 0
    roots = np.sqrt(table[seen] / totals[seen])
    weights = totals[seen] / totals.sum()
    roots -= (roots * weights).sum(axis=0)
    variances, axes = np.linalg.eigh((roots * weights).T @ roots)
    vectors = np.zeros((len(table), width), np.float32)
    vectors[seen] = roots @ axes[:, -width:] / np.sqrt(variances[-width:].mean() + 1e-9)
    return vectors


def _ranks(counts: Floats | Ints) -> Ints:
    """0 for the greatest count."""
    return np.argsort(np.argsort(-counts, kind="stable"))
