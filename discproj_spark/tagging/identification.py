"""The language of the texts to tag: found where the user names none, and otherwise checked."""

import logging
from collections.abc import Sequence

import numpy as np

from discproj_spark.errors import InputError
from discproj_spark.models.transformer.transformer import LANGUAGES
from discproj_spark.tagging.loading import no_model_for
from discproj_spark.text import languages
from discproj_spark.text.batch import Batch
from discproj_spark.text.languages import identifier, language_name, other_language, stop_words
from discproj_spark.text.markup import without_markup
from discproj_spark.text.ragged import Floats

UNDETERMINED = "und"
"""ISO 639's code, for a text with no letters."""

_SURE = 0.6
_RARE = 0.1
"""The prior odds of a language with no model, against one with a model."""
_PASSAGES = 20
_LONG = 1000
"""Less text than this is not checked, since the identifier takes half a second to load."""
_OWN = 0.45
"""Nor is text with this share of stop words. Portuguese reaches 0.41 with the Spanish list."""

log = logging.getLogger(__name__)


def languages_of(texts: Sequence[str], file: str) -> list[str]:
    """The shipped language of each of a file's texts. It stops at one that is unclear, or has none.

    A short line says little, so the languages of the other lines are its prior. If it is still
    unclear, it is in the language of most of them.
    """
    samples = [_sample(text) for text in texts]
    rows = [row for row, sample in enumerate(samples) if any(map(str.isalpha, sample))]
    found = [UNDETERMINED] * len(texts)
    if not rows:
        return found
    labels = sorted(identifier().labels)
    codes = ["nb" if label == "no" else label for label in labels]
    is_shipped = np.isin(codes, LANGUAGES)
    # Close relatives, such as Croatian and Serbian, count together: labels × labels.
    related = np.equal.outer(*[np.array(list(map(languages.family_of, labels)))] * 2)
    ranks = (dict(identifier().rank(samples[row])) for row in rows)
    likelihoods = np.array([[rank[label] for label in labels] for rank in ranks]) + 1e-12
    prior = np.where(is_shipped, 1, _RARE) / len(labels)
    alone = _normalised(likelihoods * prior)  # texts × labels
    others = alone.sum(axis=0) - alone
    posterior = _normalised(likelihoods * (others + prior))
    is_clear = (posterior @ related).max(axis=1) >= _SURE
    has_majority = (others @ related).max(axis=1) > len(rows) / 2
    deciding = np.where((is_clear | ~has_majority)[:, None], posterior, others)
    for row, shares, is_decided in zip(rows, deciding, is_clear | has_majority, strict=True):
        where = f"{file}, at {' '.join(samples[row].split())[:40]!r}"
        if not is_decided:
            first, second = (language_name(labels[each]) for each in np.argsort(-shares)[:2])
            raise InputError(f"{where}: is this {first} or {second}? Say which with --lang.")
        members = related[(shares @ related).argmax()] & is_shipped
        if not members.any():
            name = language_name(labels[shares.argmax()])
            raise InputError(
                f"{where} seems to be {name}; if not, give --lang. {no_model_for(name)}"
            )
        found[row] = codes[(shares * members).argmax()]
    return found


def warn_of_other_language(batch: Batch, lang: str, warned_of: set[str]) -> None:
    """Warn if most of the texts are surely in another language, but of each language only once."""
    if sum(map(len, batch.texts)) < _LONG:
        return
    own = batch.each_token(lambda word: word.isalpha() and word.lower() in stop_words(lang))
    if own.sum() >= _OWN * batch.each_token(str.isalpha).sum():
        return
    if (other := other_language(batch.texts, lang)) and other not in warned_of:
        warned_of.add(other)
        log.warning(
            "The text at %r seems to be %s, but the model tags %s. Check the model's name.",
            next(filter(None, map(str.strip, batch.texts)))[:40],
            language_name(other),
            language_name(lang),
        )


def _sample(text: str) -> str:
    text = without_markup(text)
    return " ".join(languages.passages_of([text], _PASSAGES) if len(text) > 4000 else [text])


def _normalised(rows: Floats) -> Floats:
    return rows / rows.sum(axis=1, keepdims=True)
