"""The network's layers, in thinc: embed, convolve, and classify."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from thinc import api as thinc
from threadpoolctl import ThreadpoolController

from discproj_spark.models.network.tagger import Shape
from discproj_spark.models.network.windows import BAG, SLOTS
from discproj_spark.text.ragged import Floats, Ints

_CHUNK = 64
"""Candidates in one pass: few enough to stay in the processor's cache."""


class Layers:
    """From a window's features to logits: one for use, and then one for each sense."""

    def __init__(
        self, shape: Shape, features: int, outputs: int, dropout: float = 0.0, seed: int = 0
    ) -> None:
        width = shape.width
        with thinc.use_ops("numpy", use_blis=False), seeded(seed):
            convolutions = [
                thinc.residual(
                    thinc.chain(
                        thinc.expand_window(), thinc.with_array(thinc.Relu(width, 3 * width))
                    )
                )
                for _ in range(shape.depth)
            ]
            self._embed = thinc.chain(
                thinc.with_array(thinc.Embed(width, features)), thinc.reduce_sum()
            )
            self._classify = thinc.chain(
                *convolutions,
                thinc.Model("flatten", _flatten),
                thinc.Relu(shape.hidden, SLOTS * width),
                thinc.Dropout(dropout),
                thinc.Linear(outputs, shape.hidden, init_W=thinc.zero_init),
            )
            self.model = thinc.Model("network", _flatten, layers=[self._embed, self._classify])
            for node, _ in self._parameters():
                node.initialize()

    def _parameters(self) -> list[tuple[thinc.Model, str]]:
        return [(node, name) for node in self.model.walk() for name in node.param_names]

    @property
    def weights(self) -> list[Floats]:
        """All its parameters, in a fixed order."""
        return [node.get_param(name) for node, name in self._parameters()]

    @weights.setter
    def weights(self, arrays: Sequence[Floats]) -> None:
        for (node, name), array in zip(self._parameters(), arrays, strict=True):
            if array.shape != node.get_param(name).shape:
                raise ValueError("its weights do not fit its layers")
            node.set_param(name, array.astype(np.float32))

    @property
    def embeddings(self) -> Floats:
        """The table of the features' vectors."""
        return next(node.get_param("E") for node in self._embed.walk() if node.name == "embed")

    def predict(self, rows: Ints, slots: Ints) -> Floats:
        """The logits of windows whose `slots` index bags with these `rows` of features.

        BLAS rounds a row by its place in the matrix. Computing in 64 bits and keeping four decimals
        makes a window's logits the same in any batch.
        """
        vectors = self._embed.predict(_groups(rows.ravel(), BAG)).astype(np.float64)
        with one_thread():
            logits = [
                self._classify.predict(_groups(vectors.take(chunk.ravel(), axis=0), SLOTS))
                for chunk in np.split(slots, range(_CHUNK, len(slots), _CHUNK))
            ]
        return np.concatenate(logits).round(4)

    def begin_update(self, rows: Ints) -> tuple[Floats, Callable[[Floats], object]]:
        """The logits of windows of feature rows, and a function that backpropagates from them."""
        vectors, from_vectors = self._embed.begin_update(_groups(rows.ravel(), BAG))
        logits, from_logits = self._classify.begin_update(_groups(vectors, SLOTS))
        return logits, lambda gradient: from_vectors(from_logits(gradient).data)


def _groups(values: Any, size: int) -> thinc.Ragged:
    return thinc.Ragged(values, np.full(len(values) // size, size, np.int32))


def _flatten(_: thinc.Model, windows: thinc.Ragged, is_train: bool) -> tuple[Any, Callable]:
    """Each window's vectors side by side in one row."""
    rows = windows.data.reshape(len(windows.lengths), -1)
    return rows, lambda back: thinc.Ragged(back.reshape(windows.data.shape), windows.lengths)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed NumPy's global generator, from which thinc draws, and restore it afterwards."""
    state = np.random.get_state()
    np.random.seed(seed % 2**32)
    try:
        yield
    finally:
        np.random.set_state(state)


def one_thread() -> Any:
    """Keep BLAS to one thread: more are slower on small matrices, and round differently."""
    return _thread_pools().limit(limits=1, user_api="blas")


_thread_pools = cache(ThreadpoolController)
