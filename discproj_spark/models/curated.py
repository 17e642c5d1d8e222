"""A lexicon laid over a finished tagger. Only the rules of its forms change, and no weight.

So an untouched table leaves the tags as they were, and an edit reaches only its own entry.
"""

import logging
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from discproj_spark.errors import InputError
from discproj_spark.formats.lexicons.lists import read_list
from discproj_spark.lexicon.counts import Counts
from discproj_spark.lexicon.curation import kept_rows
from discproj_spark.lexicon.settings import InductionSettings
from discproj_spark.models.form_tagger import FormTagger, nearest_sense
from discproj_spark.models.protocol import FormRule, Model
from discproj_spark.text.entry import Entry, entry_id

T = TypeVar("T", bound=FormTagger)

LISTED_BIAS = 2.0
"""The log odds of a form of which the tagger has learnt nothing: someone vouches for it."""

log = logging.getLogger(__name__)


def with_lexicon(model: Model, location: Path | str) -> FormTagger:
    """The model with a file's entries: a curated table is its lexicon, and a list adds to it."""
    if not isinstance(model, FormTagger):
        raise InputError("A CRF takes no list of connectives. Name another model.")
    given = read_list(location)
    entries, ignored = kept_rows(given)
    for what in ignored:
        log.warning("Ignored in the lexicon: %s", what)
    if not given.is_curated:
        return with_list(model, entries)
    return curated(model, entries, rejected=[row for row in given.rows if not row.is_kept])


def with_list(tagger: T, entries: Sequence[Entry]) -> T:
    """The tagger with those forms of a list that it lacks. What it has learnt stays as it is."""
    rules = dict(tagger.forms)
    for entry in entries:
        for form in entry.forms:
            if form in rules:
                rules[form] = rules[form]._replace(matched=True)
            elif form == entry.form:
                rules[form] = _restricted(_new_rule(entry), entry, tagger.sense_labels)
            else:
                main = rules[entry.form]
                rules[form] = FormRule(main.headword, entry=main.entry or entry.form)
    return replace(tagger, forms=rules)


def curated(
    tagger: T,
    entries: Sequence[Entry],
    spared: Collection[str] = (),
    counts: Mapping[str, Counts] | None = None,
    rejected: Sequence[Entry] = (),
    weight: int = InductionSettings().added_weight,
) -> T:
    """The tagger whose lexicon is these entries, and the `spared` forms of a given list.

    The transformer goes on proposing the rare spans that no curator has seen, unless the tagger had
    no lexicon before.

    No two entries may share a form. Each spelling is classified as the tagger learnt it, and a new
    one as the entry that it stems from. `counts` is what a corpus says of added entries, against
    which the curator's word has the given `weight`.
    """
    rules = {form: rule for form, rule in tagger.forms.items() if rule.shields or form in spared}
    learnt = {form: rule for form, rule in tagger.forms.items() if not rule.shields}
    by_id = {entry_id(form): form for form in learnt}
    owners = _owners(entries, learnt)
    borrowers: dict[str, Entry] = {}
    for form, entry in owners.items():
        stems = (form, entry.form, by_id.get(entry.id or "", ""), *entry.forms)
        stem = next((learnt[each].entry or each for each in stems if each in learnt), None)
        rule = learnt[stem] if stem else _new_rule(entry, (counts or {}).get(entry.form), weight)
        rule = _restricted(_edited(rule, entry), entry, tagger.sense_labels)
        key = stem or entry.form
        if (owners.get(key) or borrowers.setdefault(key, entry)) is not entry:
            key = form  # That rule is another entry's, and this one takes a copy.
        # An induced phrase that is tagged in its parts stays so until a curator rules on its use.
        is_whole = rule.matched or bool(rule.filed_under) or "ambiguous" in entry.edited
        rules[key] = rule._replace(
            filed_under=None if key == entry.form else entry.form,
            matched=key in owners and (is_whole or key != stem),
        )
        if form != key:
            rules[form] = FormRule(entry.connective, entry=key, category=rule.category)
    judged = {*tagger.barred, *tagger.forms, *(form for each in rejected for form in each.forms)}
    barred, closed = tuple(sorted(judged - rules.keys())), tagger.closed or not tagger.forms
    return replace(tagger, forms=rules, barred=barred, closed=closed)


def _owners(entries: Sequence[Entry], learnt: Mapping[str, FormRule]) -> dict[str, Entry]:
    """The entry of each form. One that lists no spellings has those that the tagger learnt."""
    owners = {form: entry for entry in entries for form in entry.forms}
    bare = {entry.form: entry for entry in entries if not entry.spellings}
    for form, rule in learnt.items():
        if rule.matched and (main := rule.entry or rule.filed_under) in bare:
            owners.setdefault(form, bare[main])
    return owners


def _new_rule(entry: Entry, counts: Counts | None = None, weight: int = 1) -> FormRule:
    """Its bias is the log odds of a beta posterior: the curator's word, and then the links."""
    is_doubted = entry.ambiguous and "ambiguous" in entry.edited
    share = 0.5 if is_doubted else 1 / (1 + math.exp(-LISTED_BIAS))
    yes, no = weight * share, weight * (1 - share)
    if counts:
        yes, no = yes + counts.to_signal, no + counts.linked - counts.to_signal
    category, bias = entry.category, round(math.log(yes / no), 3)
    return FormRule(entry.connective, family=category or "", category=category, bias=bias)


def _edited(rule: FormRule, entry: Entry) -> FormRule:
    """`ambiguous` binds only where a curator set it: a run's own estimate is no fact."""
    rule = rule._replace(headword=entry.connective, category=entry.category or rule.category)
    if "ambiguous" not in entry.edited:
        return rule
    return rule._replace(probability=None if entry.ambiguous else 1.0, marker=False)


def _restricted(rule: FormRule, entry: Entry, labels: Sequence[str]) -> FormRule:
    """The rule with the entry's senses alone. Those that it has learnt keep their shares."""
    if not (allowed := tuple(entry.senses)):
        return rule
    prior = {s: n for s, n in rule.senses if any(_one_is_within(s, each) for each in allowed)}
    # Any other sense of an untouched entry is the transformer's, and gets no more than a foothold.
    scale = 1 if "senses" in entry.edited or not prior else 1e-6
    for sense in allowed:
        fitting = [label for label in labels if _one_is_within(label, sense)]
        if prior.keys().isdisjoint(fitting):
            prior |= dict.fromkeys(fitting, scale * (entry.senses[sense] or 1 / len(allowed)))
    if not (prior and labels) or (rule.sense and "senses" not in entry.edited):
        return rule._replace(sense=nearest_sense(rule.sense or allowed[0], allowed))
    return rule._replace(sense=None, senses=tuple(sorted(prior.items())), allowed=allowed)


def _one_is_within(a: str, b: str) -> bool:
    return f"{a}.".startswith(f"{b}.") or f"{b}.".startswith(f"{a}.")
