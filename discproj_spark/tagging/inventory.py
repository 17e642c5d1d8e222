"""English connectives that GDTB lacks or shows too rarely, for tagging a corpus.

Each row of the shipped list has a phrase, a sense, and how an occurrence is decided: `always`,
`never`, or by the classifier, with the weights of a kind such as `usual adverbial`.
"""

import csv
from collections.abc import Mapping
from importlib import resources

from discproj_spark.errors import InputError
from discproj_spark.tagging.tagger import Listed, Tagger
from discproj_spark.text.phrase import as_form

_PROBABILITIES = {"always": 0.95, "never": 0.0}


def widened(tagger: Tagger, extra: Mapping[str, str | None] | None = None) -> Tagger:
    """The English tagger with the shipped list, and with `extra` phrases and their senses.

    An extra phrase counts wherever it occurs. If it has no sense, the classifier picks one.
    """
    table = resources.files("discproj_spark.resources") / "english_connectives.tsv"
    rows = csv.DictReader(table.read_text("utf-8").splitlines(), delimiter="\t")
    listed = [_listed(**row) for row in rows]
    listed += [_listed(phrase, "always", sense) for phrase, sense in (extra or {}).items()]
    return tagger.extended(listed)


def _listed(phrase: str, decided_as: str, sense: str | None) -> Listed:
    if not as_form(phrase):
        raise InputError(f"The added English connective {phrase!r} has no words. Remove it.")
    probability = _PROBABILITIES.get(decided_as)
    kind = decided_as if probability is None else ""
    return Listed(phrase.strip(), kind, probability, sense or None)
