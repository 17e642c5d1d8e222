"""What a user would script in place of discproj: spaCy's parser and sil-thot's aligner."""

import gzip
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Sentences = list[list[str]]


def read(path: Path) -> list[str]:
    """The lines of a gzip file."""
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as file:
        return [line.strip() for line in file]


def chunks(items: list[Any], size: int) -> Iterator[list[Any]]:
    return (items[first : first + size] for first in range(0, len(items), size))


def tuned_parser() -> Any:
    """The English pipeline with discproj's BLAS, and without the components that it drops."""
    import spacy
    from thinc.api import NumpyOps, set_current_ops

    set_current_ops(NumpyOps(use_blis=False))
    return spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer", "attribute_ruler", "senter"])


def stems(sentences: Sentences) -> Sentences:
    """As long as discproj's."""
    return [[word.lower()[:6] for word in words] for words in sentences]


def train_thot(given: Sentences, generated: Sentences) -> Any:
    """One direction of thot's eflomal, with one sampler and its own schedule."""
    from thot.alignment import EflomalAlignmentModel

    model = EflomalAlignmentModel()
    model.num_samplers = 1
    for pair in zip(given, generated, strict=True):
        model.add_sentence_pair(*pair)
    model.start_training()
    for _ in range(model.scheduled_iterations):
        model.train()
    model.end_training()
    return model
