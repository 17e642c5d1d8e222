"""The paper's English tagger (§2), learnt from gold in any language."""

from collections.abc import Sequence

import numpy as np

from discproj_spark.models.linear.classifier import USES
from discproj_spark.models.linear.features import Features
from discproj_spark.models.tagger import Tagger, one_by_one
from discproj_spark.text.analyser import Analyser
from discproj_spark.text.connective import AnnotatedText
from discproj_spark.text.tokenise import tokeniser_name
from discproj_spark.training.gold import gold_documents, gold_forms, gold_targets
from discproj_spark.training.paper.regression import train_classifier

USE = Features(
    plain=("string", "right-vp"),
    crossed=("tree", "words", "tags", "dependencies", "next-verb", "gap"),
)
SENSE = Features(
    crossed=("words", "tags", "dependencies", "subjects", "pos/md", "negation", "verb")
)


def train_supervised(texts: Sequence[AnnotatedText], lang: str, parser: str | None) -> Tagger:
    """A classifier of use, and one of senses if the texts give any."""
    gold = gold_documents(texts, Analyser.load(tokeniser_name(lang), parser))
    tagger = Tagger(
        lang, parser, gold_forms(gold), overlapping=True, tokeniser=tokeniser_name(lang)
    )
    candidates, targets = gold_targets(gold, tagger.forms)
    uses = np.column_stack([targets.negative, targets.positive])
    tagger.use = train_classifier(USE, one_by_one(candidates), USES, uses, c=0.1, form_scale=3)
    if len(rows := np.flatnonzero(targets.senses.any(axis=1))):
        marked, senses = one_by_one(candidates.take(rows)), targets.senses[rows]
        labels = targets.sense_labels
        tagger.sense = train_classifier(SENSE, marked, labels, senses, c=0.05, form_scale=8)
    return tagger
