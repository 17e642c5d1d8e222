"""From the evidence on each occurrence of a form to training targets, in the light of the rest."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from discproj_spark.models.form_tagger import Candidates, nearest_sense
from discproj_spark.text.batch import Batch
from discproj_spark.text.punctuation import positions
from discproj_spark.text.ragged import Bools, Floats
from discproj_spark.training.labels import Labels, incidence

_ADDITIVE = "Expansion.Conjunction"
_CONJUNCTIONS = ("coordinator", "subordinator")


class Weighing(NamedTuple):
    """How much each kind of evidence counts against a candidate, where a link for it counts 1."""

    linked: float = 0.5
    """A link to no connective. Translators rephrase connectives, and the tagger misses some."""
    coordinator: float = 0.85
    """The same from a coordinator. It is seldom rephrased, so the English verdict holds for it."""
    unlinked: float = 0.0
    """The lack of a link, which is as common for a true connective as for a modal particle."""
    unlisted: float = 0.2
    """A factor on the links for a form that a given list omits. Conjunctions are spared it."""
    particles: bool = True
    """Whether an additive particle is no connective inside a clause."""
    parts: bool = True
    """Whether a part of a longer connective is left out: "por" in "por exemplo"."""

    def scales(self, labels: Labels, batch: Batch) -> Floats:
        """A factor for all of a candidate's weights: the chance that it is no mere part."""
        longer = np.zeros(len(labels))
        if self.parts:
            phrases, lengths = incidence(labels.tokens, batch), labels.tokens.lengths
            shared = (phrases @ phrases.T).tocoo()
            inside = (shared.data == lengths[shared.row]) & (shared.data < lengths[shared.col])
            np.maximum.at(longer, shared.row[inside], labels.positive[shared.col[inside]])
        return 1 - longer

    def weights(
        self, candidates: Candidates, labels: Labels, given: Collection[str]
    ) -> tuple[Floats, Floats]:
        """The weights for and against each candidate. `given` is empty if there is no list."""
        is_medial = positions(candidates.batch, candidates.tokens) == "medial"
        category = candidates.each(lambda rule: rule.category, object)
        linked = np.where(category == "coordinator", self.coordinator, self.linked)
        silent = np.maximum(1 - labels.positive - labels.negative, 0)
        against = linked * labels.negative + self.unlinked * silent
        omitted = [
            bool(given) and form not in given and rule.category not in _CONJUNCTIONS
            for form, rule in candidates.rules.items()
        ]
        positive = labels.positive * np.where(omitted, self.unlisted, 1)[candidates.form_ids]
        focuses = self.particles & is_medial & (category == "adverbial")
        focuses &= _is_particle(candidates, labels, is_medial)
        return np.where(focuses, 0.0, positive), np.where(focuses, 1.0, against)


def _is_particle(candidates: Candidates, labels: Labels, is_medial: Bools) -> Bools:
    """Whether a form means "also", stands mostly within its clause, and is mostly untranslated."""
    additive = labels.positive * (labels.senses == _ADDITIVE)
    medial, translated, adds = (
        candidates.means(values) for values in (is_medial, labels.positive, additive)
    )
    return ((medial > 0.7) & (translated < 0.4) & (adds > translated / 2))[candidates.form_ids]


def sense_weights(
    candidates: Candidates, labels: Labels, listed: Mapping[str, Sequence[str]]
) -> tuple[Floats, list[str]]:
    """Each candidate's weight for each sense, and the senses. A list's senses bind its forms."""
    forms, rows = list(candidates.rules), np.flatnonzero(labels.senses.astype(bool))
    pairs = list(zip(candidates.form_ids[rows].tolist(), labels.senses[rows], strict=True))
    nearest = {
        (form, sense): nearest_sense(sense, tuple(listed.get(forms[form], ())))
        for form, sense in set(pairs)
    }
    names = sorted({*nearest.values(), *(sense for own in listed.values() for sense in own)})
    columns = {pair: names.index(sense) for pair, sense in nearest.items()}
    weights = np.zeros((len(candidates), len(names)), np.float32)
    weights[rows, np.array([columns[pair] for pair in pairs], int)] = labels.positive[rows]
    return weights, names
