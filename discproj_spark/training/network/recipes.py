"""A network for the forms of a run's lists, on soft labels from the word links."""

from dataclasses import replace

import numpy as np

from discproj_spark.models.form_tagger import Candidates, FormTagger, nearest_sense
from discproj_spark.models.protocol import FormRule
from discproj_spark.text.punctuation import positions
from discproj_spark.text.ragged import Bools
from discproj_spark.training.labels import Labels, Targets, TrainingSet
from discproj_spark.training.network.forms import form_rules

_FAINT = 0.05
"""Evidence that weighs less than this is not worth the time."""
_EXAMPLES, _COORDINATOR_EXAMPLES = 3_000, 15_000
"""The most examples of a form. Whether "and" joins clauses is the hardest thing to learn."""
_AGAINST = 0.5
"""The weight of a link to no connective. Translators rephrase some, and the tagger misses some."""


def projected_network(training: TrainingSet) -> FormTagger | None:
    """A tagger for the forms of the lists, or None if none of them translates a connective."""
    from discproj_spark.training.network.fitting import Schedule, train_network  # thinc is slow.

    forms = form_rules(training.lists)
    candidates, targets = examples(training, forms)
    if not (targets.positive > _FAINT).any():
        return None
    telling = targets.positive + targets.negative > _FAINT
    schedule = Schedule(seed=training.seed, sense_weight=2)
    tagger = train_network(
        candidates.take(telling), targets.take(telling), forms, training.lang, schedule
    )
    return replace(tagger, argument_parser=training.parser or "none")


def examples(training: TrainingSet, forms: dict[str, FormRule]) -> tuple[Candidates, Targets]:
    """Each form's first occurrences, and their targets."""
    import pandas as pd  # Every command reads the table of systems.

    labels, given = training.labels, training.lists.given
    labels = labels.take(np.array([forms[form].matched for form in labels.forms], bool))
    candidates = Candidates.of(training.sample, labels.tokens, labels.forms, forms)
    is_coordinator = candidates.each(lambda rule: rule.category == "coordinator", bool)
    most = np.where(is_coordinator, _COORDINATOR_EXAMPLES, _EXAMPLES)
    first = pd.Series(most).groupby(candidates.form_ids).cumcount().to_numpy() < most
    labels, candidates = labels.take(first), candidates.take(first)

    positive, negative = labels.positive.copy(), _AGAINST * labels.negative
    focuses = _is_focus_particle(candidates, labels)
    positive[focuses], negative[focuses] = 0, 1

    listed = {form: tuple(entry.senses) for form, entry in given.items()}
    senses = [
        {nearest_sense(sense, listed.get(form, ())): weight} if sense else {}
        for form, sense, weight in zip(
            candidates.forms, labels.senses, labels.positive, strict=True
        )
    ]
    # A listed sense gets an output even if no link shows it.
    unseen = [sense for own in listed.values() for sense in own]
    return candidates, Targets.of(positive, negative, senses, unseen)


def _is_focus_particle(candidates: Candidates, labels: Labels) -> Bools:
    """In mid-clause: an adverbial for "also" that mostly stands there, and is seldom linked."""
    is_medial = positions(candidates.batch, candidates.tokens) == "medial"
    linked = candidates.means(labels.positive)
    additive = candidates.means(labels.positive * (labels.senses == "Expansion.Conjunction"))
    is_particle = (candidates.means(is_medial) > 0.7) & (linked < 0.4) & (additive > linked / 2)
    is_adverbial = candidates.each(lambda rule: rule.category == "adverbial", bool)
    return is_medial & is_adverbial & is_particle[candidates.form_ids]
