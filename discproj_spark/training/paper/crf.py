"""Training the CRF of Versley (2010, §3.1) with CRFsuite."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import pycrfsuite

from discproj_spark.models.crf import CrfTagger, token_features
from discproj_spark.text.bio import bio_labels
from discproj_spark.text.document import Document, Tokens
from discproj_spark.text.tokenise import tokeniser_name

_LBFGS = {"c2": 0.5, "feature.minfreq": 2, "max_iterations": 50, "num_memories": 30}
"""With CRFsuite's memory of 6 it is far from converged here, and recall jumps with the sample."""


def train_crf(
    marked: Iterable[tuple[Document, Sequence[Tokens]]], lang: str, parser: str | None
) -> CrfTagger | None:
    """Learn from documents and their connectives. With no connective there is no tagger."""
    # L-BFGS, because CRFsuite's SGD shuffles with a generator that cannot be seeded.
    trainer = pycrfsuite.Trainer("lbfgs", _LBFGS, verbose=False)
    learnable = False
    for document, connectives in marked:
        features, labels = token_features(document), bio_labels(len(document), connectives)
        learnable = learnable or "B" in labels
        for sentence in document.sentences:
            stretch = slice(sentence.start, sentence.stop)
            trainer.append(features[stretch], labels[stretch])
    if not learnable:
        return None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "weights")  # CRFsuite trains only into a file.
        trainer.train(str(path))
        return CrfTagger(lang, parser, path.read_bytes(), tokeniser_name(lang))
