"""From candidates to vectors: finding a transformer's weights, and reading its states."""

import logging
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from discproj_spark.errors import InputError
from discproj_spark.models.encoder.windows import windows_around
from discproj_spark.text.batch import Batch
from discproj_spark.text.ragged import Floats, Ints, Ragged

if TYPE_CHECKING:
    from discproj_spark.models.encoder.transformer import Transformer

FOLDER_VARIABLE = "DISCPROJ_ENCODER"
"""The environment variable that names a folder with the weights, in place of the hub."""

FILES = ["config.json", "model.safetensors", "tokenizer*.json", "vocab.txt", "*.model"]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Encoder:
    """Names a transformer and the layers that are read. It pickles without the weights."""

    name: str = "FacebookAI/xlm-roberta-base"
    """A model on the Hugging Face hub, or a folder."""
    layers: tuple[int, ...] = (4, 6)
    checksum: str | None = None
    """Of the weights with which a head was trained."""
    shipped: Callable[[], str] | None = field(default=None, compare=False)
    """On an executor, gives the folder that the driver sent."""

    def folder(self) -> Path:
        """Where the weights are. They are downloaded on first use."""
        if not (find_spec("torch") and find_spec("transformers")):
            raise InputError(
                "The encoder needs PyTorch and transformers. Install them with "
                "`pip install '.[encoder]'` or `make install-encoder`, on any executors too."
            )
        if named := self.shipped() if self.shipped else os.environ.get(FOLDER_VARIABLE):
            return Path(named).expanduser()
        return Path(self.name) if Path(self.name).is_dir() else _from_hub(self.name)

    def load(self) -> "Transformer":
        """The transformer, loaded once a process."""
        folder = self.folder()
        transformer = _load(folder, max(self.layers))
        if self.checksum not in (None, transformer.checksum):
            raise InputError(
                f"The weights in {folder} are not those of {self.name}, with which this model was "
                f"trained. Set {FOLDER_VARIABLE} to a folder that holds those."
            )
        return transformer

    def pinned(self) -> "Encoder":
        """The encoder as a model stores it: with the checksum of the weights at hand."""
        return replace(self, checksum=self.load().checksum)

    def vectors(self, batch: Batch, phrases: Ragged) -> Floats:
        """A row for each phrase: its tokens' mean in each layer, and the next word's top state."""
        if not len(phrases):
            return np.empty((0, 0), np.float16)
        last = phrases.lasts
        following = last + ~np.append(batch.sentence_starts, True)[last + 1]
        states = self.states(batch, np.concatenate([phrases.values, following]))
        own, after = np.split(states, [len(phrases.values)])
        sums = np.add.reduceat(own, phrases.offsets[:-1], dtype=np.float32)
        means = sums / phrases.lengths[:, None, None]
        return np.hstack([*means.swapaxes(0, 1), after[:, -1]]).astype(np.float16)

    def states(self, batch: Batch, tokens: Ints) -> Floats:
        """The states at the first subword of each token: tokens by layers by width.

        Only the sentences of these tokens are encoded.
        """
        transformer = self.load()
        used, ids = np.unique(batch.words.values, return_inverse=True)
        subwords = transformer.subwords([batch.vocabulary[each] for each in used] or [""]).take(ids)
        places = subwords.offsets[tokens]
        sentences = subwords.offsets[np.append(batch.sentence_starts, True)]
        starts, stops, chosen = windows_around(places, sentences)
        spans = Ragged.ranges(starts, stops)
        states = transformer.states(
            Ragged(subwords.values[spans.values], spans.offsets),
            Ragged.grouped(places - starts[chosen], chosen, len(starts)),
            self.layers,
        )
        return states[np.argsort(np.argsort(chosen, kind="stable"))]


@cache
def _from_hub(name: str) -> Path:
    """The model's folder in the hub's cache. The network is asked only if it is not there."""
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        cached = [try_to_load_from_cache(name, file) for file in FILES[:2]]
        if all(isinstance(path, str) for path in cached):
            return Path(str(cached[0])).parent
        log.info("Downloading the encoder %s, once", name)
        return Path(snapshot_download(name, allow_patterns=FILES))
    except Exception as error:  # The hub's errors and its HTTP client's share no narrower class.
        raise InputError(
            f"Cannot get the encoder {name} from the Hugging Face hub ({type(error).__name__}). "
            f"Check the name and the network, or set {FOLDER_VARIABLE} to a folder that holds it."
        ) from error


@cache
def _load(folder: Path, depth: int) -> "Transformer":
    from safetensors import SafetensorError

    from discproj_spark.models.encoder.transformer import Transformer

    try:
        if not (folder / FILES[0]).is_file():
            raise ValueError(f"it has no {FILES[0]}")
        return Transformer(folder, depth)
    except (OSError, ValueError, SafetensorError) as error:
        raise InputError(
            f"Cannot load the encoder in {folder}: {str(error).splitlines()[0].rstrip('.')}. "
            "The folder needs the model's config, weights and tokeniser. Download it again."
        ) from error
