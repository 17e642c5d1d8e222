"""The English tagger, widened by connectives that GDTB lacks or shows too rarely."""

from collections.abc import Mapping
from statistics import fmean

from discproj_spark.errors import InputError
from discproj_spark.lexicon.english import EnglishPhrase, english_phrases
from discproj_spark.models.form_tagger import FormTagger
from discproj_spark.models.protocol import FormRule, Model
from discproj_spark.text.phrase import GAP, as_form

_ALWAYS = 0.95


def inventory() -> dict[str, FormRule]:
    """The rules that the shipped list gives the tagger, by form."""
    return {form: _rule(row) for form, row in english_phrases().items() if row.use}


def with_inventory(model: Model, extra: Mapping[str, str | None] | None = None) -> Model:
    """The English model with the shipped list, which `en` has already, and with `extra` phrases.

    An extra phrase that the model knows is still judged by it. Any other counts wherever it
    occurs, with the given sense, or else with the model's guess.
    """
    if not isinstance(model, FormTagger):
        raise InputError("A CRF takes no list of connectives. Name another model.")
    rules = {form: _merged(form, rule, model.forms) for form, rule in inventory().items()}
    for phrase, sense in (extra or {}).items():
        if not (form := as_form(phrase)):
            raise InputError(f"The added English connective {phrase!r} has no words. Remove it.")
        if form not in model.forms and form not in rules:
            rules[form] = FormRule(phrase.strip(), sense=sense or None, probability=_ALWAYS)
    return model.extended(rules.values())


def _rule(row: EnglishPhrase) -> FormRule:
    if row.use == "never":
        return FormRule(row.phrase, shields=True)
    category = None if GAP in row.phrase else row.category  # A pair's parts place its arguments.
    rule = FormRule(row.phrase, sense=row.sense, category=category)
    if row.use == "always":
        return rule._replace(probability=_ALWAYS)
    return rule._replace(family=f"{row.use} {category or 'pair'}")


def _merged(form: str, listed: FormRule, known: Mapping[str, FormRule]) -> FormRule:
    """The listed rule, with the priors that the model has learnt for the form or for its family."""
    if own := known.get(form):
        return listed._replace(bias=own.bias, senses=own.senses)
    peers = [each.bias for each in known.values() if listed.family and each.family == listed.family]
    return listed._replace(bias=round(fmean(peers), 3)) if peers else listed
