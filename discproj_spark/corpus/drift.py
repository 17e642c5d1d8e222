"""Finding stretches in which one side has slipped against the other.

A translation is about as long as its original; an unrelated sentence is not. Each pair gets a
score that is negative on average in parallel text and positive in shuffled text, and a running
sum (Page's CUSUM) finds the stretches whose scores add up to more than chance gives.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from discproj_spark.formats.parallel.records import CorpusRow, Pair, Reason, Rejection

_BLOCK = 5000
_WINDOW = 61
_WORST = 0.8  # No single pair counts for more than this difference of log lengths.
_EVIDENCE = 25.0


def reject_drift(rows: Iterator[CorpusRow]) -> Iterator[CorpusRow]:
    """The same rows, with the pairs of each slipped stretch turned into rejections."""
    held: list[CorpusRow] = []  # the rows since the sum was last zero, or at its peak in a stretch
    total = peak = 0.0
    for row, score in _scored(rows):
        total += score
        if total <= 0 and not held and not peak:
            total = 0.0
            yield row
            continue
        held.append(row)
        if total > max(peak, _EVIDENCE):
            peak = total
            yield from (Rejection(r.line, Reason.DRIFT) if isinstance(r, Pair) else r for r in held)
            held = []
        elif total <= max(0, peak - _EVIDENCE) or len(held) >= _BLOCK:
            yield from held
            held, total, peak = [], 0.0, 0.0
    yield from held


def _scored(rows: Iterator[CorpusRow]) -> Iterator[tuple[CorpusRow, float]]:
    while block := list(islice(rows, _BLOCK)):
        scores = iter(_scores([row for row in block if isinstance(row, Pair)]))
        for row in block:
            yield row, next(scores) if isinstance(row, Pair) else 0.0


def _scores(pairs: list[Pair]) -> list[float]:
    """How far each pair's lengths differ, against a bar between parallel and shuffled text."""
    if len(pairs) < _WINDOW:
        return [0.0] * len(pairs)
    source = np.log([len(pair.source) + 10 for pair in pairs])
    target = np.log([len(pair.target) + 10 for pair in pairs])
    target += np.median(source - target)

    def differences(shift: int) -> np.ndarray:
        return np.minimum(np.abs(source - np.roll(target, shift)), _WORST)

    def local_mean(shift: int) -> np.ndarray:
        padded = np.pad(differences(shift), _WINDOW // 2, mode="reflect")
        return np.convolve(padded, np.ones(_WINDOW) / _WINDOW, mode="valid")

    # Where all sentences are much alike in length, only a better fit a few lines off tells.
    best_fit = np.min([local_mean(shift) for shift in range(-3, 4)], axis=0)
    bar = np.maximum(0.6 * local_mean(11), np.clip(1.7 * best_fit, 0.05, 0.25))
    return np.minimum(differences(0) / bar - 1, 2).tolist()
