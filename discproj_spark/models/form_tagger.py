"""Tagging by a list of forms: the frame of the linear classifier, the network and the transformer.

A kind of model supplies `score`. Matching, rules, overlaps and senses happen here.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from functools import cache, cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import TypeAdapter

from discproj_spark.models.protocol import FormRule, Model
from discproj_spark.text.batch import Batch
from discproj_spark.text.matcher import Matcher, without_overlaps
from discproj_spark.text.phrase import as_form
from discproj_spark.text.ragged import Bools, Floats, Ints, Ragged, Strings
from discproj_spark.text.senses import at_level
from discproj_spark.text.spelling import Speller
from discproj_spark.text.verdicts import Verdicts


@dataclass(frozen=True)
class Candidates:
    """Occurrences of forms in a batch. They may overlap."""

    batch: Batch
    tokens: Ragged
    form_ids: Ints
    """Each one's index into `rules`."""
    rules: Mapping[str, FormRule]

    @classmethod
    def of(
        cls, batch: Batch, tokens: Ragged, forms: Iterable[str], rules: Mapping[str, FormRule]
    ) -> "Candidates":
        """From each one's form, listed or not. Another spelling of an entry becomes that entry."""
        forms = [(form in rules and rules[form].entry) or form for form in forms]
        own = {form: rules.get(form) or FormRule(form) for form in sorted(set(forms))}
        ids = {form: number for number, form in enumerate(own)}
        return cls(batch, tokens, np.fromiter(map(ids.__getitem__, forms), np.int64), own)

    def __len__(self) -> int:
        return len(self.tokens)

    @property
    def forms(self) -> Strings:
        """Each one's form."""
        return np.array(list(self.rules), object)[self.form_ids]

    def each(self, function: Callable[[FormRule], object], dtype: type = float) -> np.ndarray:
        """A function of each candidate's rule, called once for each form."""
        return np.array(list(map(function, self.rules.values())), dtype)[self.form_ids]

    def means(self, values: Floats | Bools) -> Floats:
        """For each of `rules`, the mean value of its candidates: 0 if it has none."""
        counts = np.bincount(self.form_ids, minlength=len(self.rules))
        return np.bincount(self.form_ids, values, len(self.rules)) / np.maximum(counts, 1)

    def take(self, chosen: Ints | Bools) -> "Candidates":
        """The candidates at these indices."""
        return replace(self, tokens=self.tokens.take(chosen), form_ids=self.form_ids[chosen])

    def sense_priors(self, labels: Sequence[str], floor: float = 1e-3) -> Floats:
        """For each candidate, its form's share of each sense. Even, if it has none of them.

        The floor lets training take logarithms.
        """
        shares = [dict(rule.senses) for rule in self.rules.values()]
        table = np.array([[own.get(sense, 0.0) for sense in labels] for own in shares])
        table = table.reshape(len(shares), len(labels))
        table[~table.any(axis=1)] = 1.0
        return np.maximum(table, floor)[self.form_ids]


class Scores(NamedTuple):
    """What the context says of some candidates, before their forms' rules apply."""

    use: Floats
    """The probability that each is a connective."""
    senses: Callable[[Ints], Floats]
    """For the candidates of these indices, a likelihood for each of `sense_labels`."""


@dataclass
class FormTagger(Model):
    """Finds listed forms, has each occurrence scored, and settles those that overlap."""

    forms: dict[str, FormRule]
    _: KW_ONLY
    argument_parser: str = "auto"
    threshold: float = 0.5
    overlapping: bool = True
    """Whether a rejected match gives way to the shorter ones in it. The paper's does not."""
    closed: bool = False
    """Whether the transformer may propose no span beside the matches of `forms`."""
    barred: tuple[str, ...] = ()
    """Forms that it may not propose, since a curator took them out."""

    @abstractmethod
    def score(self, candidates: Candidates) -> Scores:
        """The evidence of the context. A candidate's must not depend on the other candidates."""

    @property
    @abstractmethod
    def sense_labels(self) -> Sequence[str]:
        """The senses that `score` tells apart. There may be none."""

    def speller(self) -> Speller:
        """What restores the accents of its forms' words."""
        return Speller(self.forms)

    def headword(self, form: str) -> str:
        """The form's readable spelling: "außerdem" for "ausserdem"."""
        return self.forms[form].headword if form in self.forms else form

    def extended(self, rules: Iterable[FormRule]) -> Self:
        """A copy that also finds these headwords. What it knew of one of them is replaced."""
        return replace(self, forms=self.forms | {as_form(each.headword): each for each in rules})

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(form for form, rule in self.forms.items() if rule.matched)

    def candidates(self, batch: Batch) -> Candidates:
        """The matches to classify, in order of their first token."""
        found = matches_in(batch, self._matcher, self.forms)
        return found if self.overlapping else found.take(without_overlaps(found.tokens))

    def ruled_out(self, candidates: Candidates) -> Bools:
        """Which candidates are no connective, and keep the matches inside them from being one."""
        return candidates.each(lambda rule: rule.shields, bool)

    def probabilities(self, candidates: Candidates, scores: Scores) -> Floats:
        """The scores of use, moved by each form's bias or replaced by its fixed value."""
        bias, use = candidates.each(lambda rule: rule.bias), scores.use
        odds = np.exp(bias) * use
        moved = np.where(bias == 0, use, odds / (odds + 1 - use))
        fixed = candidates.each(lambda rule: rule.probability)
        return np.where(np.isnan(fixed), moved, fixed)

    def sense_shares(self, candidates: Candidates, likelihoods: Floats) -> Floats:
        """Candidates × senses, by Bayes' rule: the prior is the form's own senses."""
        posterior = candidates.sense_priors(self.sense_labels, floor=0) * likelihoods
        return posterior / posterior.sum(axis=1, keepdims=True)

    def senses(self, candidates: Candidates, likelihoods: Floats) -> tuple[Strings, Floats]:
        """The likeliest sense in the likeliest class of level 2, and that class's probability."""
        fixed = candidates.each(lambda rule: rule.sense, object)
        is_fixed = fixed.astype(bool)
        if not (labels := self.sense_labels):
            return fixed, np.where(is_fixed, 1.0, np.nan)
        posterior = self.sense_shares(candidates, likelihoods)
        classes = np.array([at_level(label, 2) for label in labels])
        totals = np.empty_like(posterior)
        for name in set(classes):
            totals[:, classes == name] = posterior[:, classes == name].sum(axis=1, keepdims=True)
        best = np.lexsort((posterior, totals))[:, -1]
        guesses, sure = np.array(labels, object)[best], np.minimum(totals.max(axis=1), 1.0)
        allowed = [rule.allowed for rule in candidates.rules.values()]
        guesses[:] = list(map(nearest_sense, guesses, (allowed[n] for n in candidates.form_ids)))
        return np.where(is_fixed, fixed, guesses), np.where(is_fixed, 1.0, sure)

    def tag(self, batch: Batch) -> Verdicts:
        """The candidates from left to right, rejected ones too. None overlap."""
        candidates = self.candidates(batch)
        return self.verdicts(candidates, self.score(candidates))

    def verdicts(self, candidates: Candidates, scores: Scores) -> Verdicts:
        """Of overlapping candidates, the longest accepted one wins."""
        ruled_out = self.ruled_out(candidates)
        probabilities = np.where(ruled_out, 0.0, self.probabilities(candidates, scores))
        is_marker = candidates.each(lambda rule: rule.marker, bool)
        accepted = (probabilities >= self.threshold) & ~is_marker
        kept = without_overlaps(candidates.tokens, accepted | ruled_out)
        winners = kept[(accepted | is_marker)[kept]]
        senses, sure = np.full(len(candidates), None), np.full(len(candidates), np.nan)
        senses[winners], sure[winners] = self.senses(
            candidates.take(winners), scores.senses(winners)
        )
        filed = [rule.filed_under or form for form, rule in candidates.rules.items()]
        tokens, forms = candidates.tokens, np.array(filed, object)[candidates.form_ids]
        categories = candidates.each(lambda rule: rule.category, object)
        return Verdicts(tokens, forms, probabilities, accepted, senses, sure, categories).take(kept)

    def senses_at(self, batch: Batch, connectives: Ragged) -> list[str | None]:
        """The sense of each of these, whether or not its form is listed."""
        given = Candidates.of(batch, connectives, batch.forms(connectives), self.forms)
        return self.senses(given, self.score(given).senses(np.arange(len(given))))[0].tolist()

    def description(self) -> dict[str, Any]:
        """The shared fields as JSON data, for `to_files`. A rule's defaults are left out."""
        defaults, stored = FormRule._field_defaults.items(), {"family": "kind"}
        forms = {
            form: {stored.get(n, n): v for n, v in rule._asdict().items() if (n, v) not in defaults}
            for form, rule in self.forms.items()
        }
        shared = {each.name: getattr(self, each.name) for each in fields(FormTagger)}
        return shared | {"forms": forms}

    @staticmethod
    def shared_fields(description: Mapping[str, Any]) -> dict[str, Any]:
        """The constructor's arguments that `description` stored, for `from_files`."""
        at_first = {"tokeniser": None, "argument_parser": "none", "closed": False, "barred": ()}
        stored = {**at_first, **description}  # The earliest models lack those fields.
        types: dict[str, Any] = {each.name: each.type for each in fields(FormTagger)}
        return {name: TypeAdapter(types[name]).validate_python(stored[name]) for name in types}


def matches_in(batch: Batch, matcher: Matcher, rules: Mapping[str, FormRule]) -> Candidates:
    """Every match, in order of its first token."""
    found = matcher.find(batch)
    seen, which = np.unique(found.forms, return_inverse=True)
    distinct = Candidates.of(batch, found.tokens, [matcher.forms[each] for each in seen], rules)
    return replace(distinct, form_ids=distinct.form_ids[which])


@cache
def nearest_sense(sense: str, allowed: tuple[str, ...]) -> str:
    """The first allowed sense that shares the most levels with this one. Itself, if any will do."""
    return max(
        allowed,
        key=lambda other: sum(at_level(other, n) == at_level(sense, n) for n in (1, 2, 3)),
        default=sense,
    )
