"""The small size: six layers in 8 bits, run by ONNX Runtime."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache

import numpy as np
import onnxruntime

from discproj_spark.models.transformer.windows import Windows
from discproj_spark.resources import resource
from discproj_spark.text.ragged import Floats, Ints

EMBEDDINGS = "embeddings.npy"


@cache
def embeddings() -> np.ndarray:
    """A record for each subword: its vector's 8-bit `levels`, and their `scale`.

    No training changes them, and adapted models rely on that: they store only their layers.
    """
    return np.load(resource("transformer", EMBEDDINGS), mmap_mode="r")


def vectors_of(records: np.ndarray) -> Floats:
    """Some of the `embeddings`, in 32 bits."""
    return records["levels"] * records["scale"].astype(np.float32)[:, None]


@lru_cache(maxsize=4)
def session(layers: bytes | str) -> onnxruntime.InferenceSession:
    """The ONNX graph with this content or path, ready to run."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # More gain next to nothing on one sentence's matrices.
    return onnxruntime.InferenceSession(layers, options, providers=["CPUExecutionProvider"])


def logits(
    layers: onnxruntime.InferenceSession, table: np.ndarray, windows: Windows, threads: int = 1
) -> Floats:
    """Words × columns.

    Each window runs alone. 8-bit products scale their input by its range, so in a batch a sentence
    would change the others' results.
    """

    def run(subwords: Ints) -> Floats:
        return layers.run(None, {"vectors": vectors_of(table[subwords])[None]})[0][0]

    with ThreadPoolExecutor(threads) as pool:
        found = pool.map(run, np.split(windows.subwords.values, windows.subwords.offsets[1:-1]))
        return np.concatenate(list(found))[windows.words.values >= 0]
