"""The recipes of Versley (2010, Figure 1)."""

import tempfile
from pathlib import Path

import numpy as np
import pycrfsuite

from discproj_spark.models.crf import CrfTagger, sentence_features
from discproj_spark.models.form_tagger import Candidates
from discproj_spark.models.linear.classifier import USES
from discproj_spark.models.linear.features import Features
from discproj_spark.models.protocol import FormRule, Model
from discproj_spark.models.tagger import Tagger, one_by_one
from discproj_spark.text.bio import bio_labels
from discproj_spark.text.tokenise import tokeniser_name
from discproj_spark.training.labels import TrainingSet
from discproj_spark.training.paper.regression import train_classifier

_LBFGS = {"c2": 0.25, "feature.minfreq": 2, "max_iterations": 60, "num_memories": 30}
"""With CRFsuite's memory of 6 it is far from converged here, and recall jumps with the sample."""


def every_match(training: TrainingSet) -> Tagger:
    """The baseline, which takes each occurrence of a listed form for a connective."""
    forms = {
        form: FormRule(entry.connective, category=entry.category)
        for form, entry in training.lists.entries.items()
    }
    return Tagger(training.lang, training.parser, forms, tokeniser=tokeniser_name(training.lang))


def classifier(training: TrainingSet) -> Model | None:
    """A maximum entropy classifier of the listed forms' occurrences (§3.2)."""
    labels = training.labels
    if not labels.positive.any():
        return None
    tagger = every_match(training)
    tagger.use = train_classifier(
        Features(plain=("string", "tree" if training.parser else "words")),
        one_by_one(Candidates.of(training.sample, labels.tokens, labels.forms, tagger.forms)),
        USES,
        np.column_stack([1 - labels.positive, labels.positive]),
    )
    return tagger


def crf(training: TrainingSet) -> Model | None:
    """A sequence tagger (§3.1)."""
    if not training.labels:
        return None
    labels = bio_labels(len(training.sample.starts), sorted(training.labels.tokens.tuples()))
    # L-BFGS, because CRFsuite's SGD shuffles with a generator that cannot be seeded.
    trainer = pycrfsuite.Trainer("lbfgs", _LBFGS, verbose=False)
    for first, features in sentence_features(training.sample):
        # Without "bias", which earlier models have, L-BFGS needs half the rounds.
        trainer.append([each[1:] for each in features], labels[first : first + len(features)])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "weights")  # CRFsuite trains only into a file.
        trainer.train(str(path))
        tokeniser = tokeniser_name(training.lang)
        return CrfTagger(training.lang, training.parser, path.read_bytes(), tokeniser=tokeniser)
