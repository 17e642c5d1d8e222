"""The systems beyond the paper, `best` and `best-induced`: a network on weighed projections."""

from typing import NamedTuple

import numpy as np

from discproj_spark.models.curated import LISTED_BIAS
from discproj_spark.models.form_tagger import Candidates, FormTagger
from discproj_spark.models.protocol import FormRule
from discproj_spark.text.phrase import GAP, as_form
from discproj_spark.text.ragged import Bools, Floats, Ints
from discproj_spark.training.calibration import calibrated, connective_rates, with_less_time
from discproj_spark.training.labels import Lesson
from discproj_spark.training.lists import Lists
from discproj_spark.training.targets import Targets
from discproj_spark.training.weighing import Weighing, sense_weights

_FAINT = 0.05
"""Evidence that weighs less than this is not worth the time."""
_CALIBRATION_EXAMPLES = 400


class Recipe(NamedTuple):
    """The global choices, which `benchmarks/taggers.py` undoes one by one."""

    weighing: Weighing = Weighing()
    examples: int = 3_000
    """The most examples of one form. More would cost time and teach little."""
    coordinator_examples: int = 15_000
    """The same for a coordinator: whether "and" joins clauses is the hardest thing to learn."""
    calibration: float = 0.5
    """The most log odds by which a form is moved towards its estimated rate."""
    time_in_conditionals: float = 0.1
    """How far a mainly conditional form's projected temporal sense is believed."""


RECIPE = Recipe()


class Projected(NamedTuple):
    """What projection teaches, for any kind of model."""

    candidates: Candidates
    targets: Targets
    forms: dict[str, FormRule]
    """A rule for every listed form, also for those that do not occur."""
    rates: Floats
    """The estimated share of connectives for each of `candidates.rules`."""


def projected(lesson: Lesson, recipe: Recipe = RECIPE) -> Projected:
    """The weighed targets of each form's first occurrences."""
    lists, forms = lesson.lists, _rules(lesson.lists)
    matched = {form for form, rule in forms.items() if rule.matched}
    labels = lesson.labels.take(np.fromiter(map(matched.__contains__, lesson.labels.forms), bool))
    candidates = Candidates.of(lesson.sample, labels.tokens, labels.forms, forms)
    is_coordinator = candidates.each(lambda rule: rule.category == "coordinator", bool)
    limits = np.where(is_coordinator, recipe.coordinator_examples, recipe.examples)
    chosen = _first(candidates, limits)
    scales = recipe.weighing.scales(labels, lesson.sample)[chosen]
    labels = labels.take(chosen)
    candidates = Candidates.of(lesson.sample, labels.tokens, labels.forms, forms)
    positive, negative = recipe.weighing.weights(candidates, labels, lists.given)
    listed = {form: [*entry.senses] for form, entry in lists.given.items() if entry.senses}
    senses, names = sense_weights(candidates, labels, listed)
    targets = Targets(positive * scales, negative * scales, senses * scales[:, None], names)
    rates = connective_rates(candidates, targets.positive)
    return Projected(candidates, targets, forms, rates)


def train_weighted(lesson: Lesson, recipe: Recipe = RECIPE) -> FormTagger | None:
    """A tagger for the forms of the lists, or None if none of them translates a connective."""
    from discproj_spark.training.network import Schedule, train_network  # thinc loads slowly.

    if not (lesson.labels.positive > _FAINT).any():
        return None
    candidates, targets, forms, rates = projected(lesson, recipe)
    telling = targets.positive + targets.negative > _FAINT
    if not telling.any():
        return None
    schedule = Schedule(seed=lesson.seed, sense_weight=2)
    tagger = train_network(
        candidates.take(telling), targets.take(telling), forms, lesson.lang, schedule
    )
    tagger.argument_parser = lesson.parser or "none"
    tagger = with_less_time(tagger, recipe.time_in_conditionals)
    sample = candidates.take(_first(candidates, _CALIBRATION_EXAMPLES))
    return calibrated(tagger, sample, rates[sample.form_ids], recipe.calibration)


def _rules(lists: Lists) -> dict[str, FormRule]:
    """Each form's rule, as far as the lists decide it. An entry's spellings all point to one.

    Where the given list groups spellings otherwise than the induced lexicon, the lexicon decides,
    since that is what the run publishes.
    """
    rules = {}
    for form, entry in sorted(lists.entries.items()):
        owner = lists.induced.get(form, entry)
        headword, main = owner.connective, owner.form
        if form not in lists.induced and main in lists.induced:
            headword, main = next(w for w in owner.spellings if as_form(w) == form), form
        is_alike = main.count(GAP) == form.count(GAP) and _is_unit(main, lists)
        listed = list(entry.senses) if form in lists.given else []
        rules[form] = FormRule(
            headword,
            kind=owner.main_class or "",
            category=owner.main_class,
            entry=main if main != form and is_alike else None,
            filed_under=main if main != form and not is_alike else None,
            matched=_is_unit(form, lists),
            bias=LISTED_BIAS,
            senses=tuple((sense, 1.0) for sense in listed[:1]),
        )
    return rules


def _is_unit(form: str, lists: Lists) -> bool:
    """Whether a form is tagged as a whole. Two kinds of induced phrase give way to their parts.

    The PDTB marks a coordinator apart from the entry after it: "and yet". And a list that has only
    "sondern" of "nicht … sondern" has chosen the shorter unit.
    """
    first, _, rest = form.replace(",", "").partition(" ")
    opens = first in lists.induced and lists.induced[first].main_class == "coordinator"
    listed = [part in lists.given for part in form.split(GAP)]
    is_split = (opens and rest in lists.induced) or (any(listed) and not all(listed))
    return form in lists.given or not is_split


def _first(candidates: Candidates, limit: int | Ints) -> Bools:
    """Whether each candidate is among the first of its form."""
    order = np.argsort(candidates.form_ids, kind="stable")
    ids, places = candidates.form_ids[order], np.empty_like(order)
    places[order] = np.arange(len(ids)) - np.searchsorted(ids, ids)
    return places < limit
