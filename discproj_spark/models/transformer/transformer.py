"""The transformer in either size, behind one call."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from discproj_spark.models.transformer.base import base_folder
from discproj_spark.models.transformer.labels import LEAF_SENSES, SENSE_COLUMNS, distributions
from discproj_spark.models.transformer.windows import Windows, windows_of
from discproj_spark.resources import resource
from discproj_spark.text.batch import Batch
from discproj_spark.text.ragged import Bools, Floats, Ints

LANGUAGES = (  # noqa: SIM905
    "ar bg bn ca cs da de el en es et fa fi fr gu he hi hr hu id is it ja ko lt "
    "lv mk mr ms nb nl pa pl pt ro ru sk sl sr sv sw ta te th tl tr uk ur vi zh"
).split()
"""Those of which it has learnt from text."""

Size = Literal["small", "large"]

WEIGHTS = {"small": "layers.onnx", "large": "adapter.safetensors"}
"""The file of each size's trained weights, in the package and in an adapted model's folder."""

_READINGS: WeakKeyDictionary[Batch, tuple["Transformer", Floats]] = WeakKeyDictionary()
"""The last whole reading of each batch that is still in use. `evaluate` asks for it twice."""


@dataclass(frozen=True)
class Transformer:
    """Plain data, which pickles without the shipped weights. They are loaded on first use."""

    size: Size = "small"
    senses: tuple[str, ...] = LEAF_SENSES
    weights: bytes | None = field(default=None, repr=False)
    """If it was fine-tuned, the small size's layers or the large one's adapter."""
    sent: Callable[[], str] | None = field(default=None, compare=False)
    """On an executor, gives the folder of XLM-R that the driver sent."""
    threads: int = field(default=min(os.cpu_count() or 1, 8), compare=False)
    """How many windows the small size reads at a time. They do not change the result."""

    @property
    def columns(self) -> int:
        """The number of its outputs for a word."""
        return SENSE_COLUMNS.start + len(self.senses)

    def base_folder(self) -> Path:
        """Where the large size's pretrained weights are."""
        return base_folder(self.sent() if self.sent else None)

    def read(self, batch: Batch, sentences: Bools | None = None) -> Floats:
        """The distributions of each token's tag, class and sense: tokens × columns.

        If only some `sentences` are to be read, the tokens of the others get NaN.
        """
        if sentences is None and batch in _READINGS and _READINGS[batch][0] is self:
            return _READINGS[batch][1]
        found = np.full((len(batch.starts), self.columns), np.nan, np.float32)
        tokens = np.arange(len(found))
        if sentences is not None:
            tokens = tokens[sentences[np.cumsum(batch.sentence_starts) - 1]]
        if len(tokens):
            found[tokens] = distributions(self._logits(windows_in(batch, tokens)))
        if sentences is None:
            _READINGS[batch] = (self, found)
        return found

    def stored_weights(self) -> bytes:
        """Its own weights, or else the shipped ones."""
        return self.weights or resource("transformer", WEIGHTS[self.size]).read_bytes()

    def _logits(self, windows: Windows) -> Floats:
        if self.size == "small":
            from discproj_spark.models.transformer import small

            layers = small.session(self.weights or str(resource("transformer", WEIGHTS["small"])))
            return small.logits(layers, small.embeddings(), windows, self.threads)
        self.base_folder()  # It says so if PyTorch is missing.
        from discproj_spark.models.transformer import large

        return large.logits(large.with_adapter(self), windows)


def windows_in(batch: Batch, tokens: Ints) -> Windows:
    """The windows on some whole sentences of a batch. Their words count within `tokens`."""
    from discproj_spark.models.transformer.subwords import subwords_of

    used, words = np.unique(batch.words.values[tokens], return_inverse=True)
    subwords = subwords_of([batch.vocabulary[each] for each in used]).take(words)
    return windows_of(subwords, np.flatnonzero(np.append(batch.sentence_starts[tokens], True)))
