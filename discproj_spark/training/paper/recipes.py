"""The recipes of Versley (2010, Figure 1)."""

from discproj_spark.models.form_tagger import Candidates
from discproj_spark.models.linear.features import Features
from discproj_spark.models.linear.weights import NO, YES
from discproj_spark.models.protocol import FormRule, Model
from discproj_spark.models.tagger import Tagger, one_by_one
from discproj_spark.text.tokenise import tokeniser_name
from discproj_spark.training.labels import TrainingSet
from discproj_spark.training.paper.crf import train_crf
from discproj_spark.training.paper.regression import train_classifier


def every_match(training: TrainingSet) -> Tagger:
    """The baseline, which takes each occurrence of a listed form for a connective."""
    forms = {
        form: FormRule(entry.connective, category=entry.main_class)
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
        [{YES: yes, NO: 1 - yes} for yes in labels.positive.tolist()],
    )
    return tagger


def crf(training: TrainingSet) -> Model | None:
    """A sequence tagger (§3.1)."""
    sample, tokens = training.sample, training.labels.tokens
    marked: list[list[tuple[int, ...]]] = [[] for _ in range(len(sample))]
    for row, phrase in zip(sample.rows(tokens), sample.within_text(tokens).tuples(), strict=True):
        marked[row].append(phrase)
    sentences = zip(sample.documents, map(sorted, marked), strict=True)
    return train_crf(sentences, training.lang, training.parser)
