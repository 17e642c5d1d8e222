"""The sequence tagger of Versley (2010, §3.1), which needs no list of connectives."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from typing import Any, ClassVar

import pycrfsuite

from discproj_spark.errors import InputError
from discproj_spark.models.protocol import Files, FormRule, Needs
from discproj_spark.text.batch import Batch
from discproj_spark.text.bio import bio_spans
from discproj_spark.text.connective import Connective
from discproj_spark.text.document import Document
from discproj_spark.text.phrase import phrase_at
from discproj_spark.text.ragged import Ragged
from discproj_spark.text.spelling import Speller
from discproj_spark.text.trees import heads_clause
from discproj_spark.text.verdicts import Verdicts

_WEIGHTS = "weights.crfsuite"


@dataclass
class CrfTagger:
    """Labels each token. It gives no senses, and takes the parts of "if … then" for two."""

    kind: ClassVar[str] = "crf"
    format: ClassVar[int] = 2

    lang: str
    parser: str | None
    weights: bytes
    """CRFsuite's model file. Its tagger object does not pickle, so each process opens its own."""
    tokeniser: str | None = None
    """None in a model that was stored without one, which then takes its language's rules."""

    @property
    def needs(self) -> Needs:
        """The language's tokens, and the parse if it learnt from one."""
        return Needs(self.tokeniser or self.lang, self.parser)

    def headword(self, form: str) -> str:
        """The form itself: with no list there is no other spelling."""
        return form

    def tag(self, batch: Batch) -> Verdicts:
        """The connectives from left to right."""
        self.needs.check(batch)
        return Verdicts.of(batch, [list(self._connectives(each)) for each in batch.documents])

    def speller(self) -> Speller:
        """It has no forms whose accents could be restored."""
        return Speller()

    def senses_at(self, batch: Batch, connectives: Ragged) -> list[str | None]:
        """It knows no senses."""
        return [None] * len(connectives)

    def extended(self, rules: Iterable[FormRule]) -> "CrfTagger":
        """It has no list to add to."""
        raise InputError("A CRF takes no list of connectives. Name another model.")

    def _connectives(self, document: Document) -> Iterable[Connective]:
        crf = _opened(self.weights)
        features = token_features(document)
        for sentence in document.sentences:
            labels = crf.tag(features[sentence.start : sentence.stop])
            for places in bio_spans(labels):
                tokens = tuple(sentence[place] for place in places)
                probability = min(crf.marginal(labels[place], place) for place in places)
                yield Connective(tokens, phrase_at(document.norms, tokens), probability, True)

    def to_files(self) -> tuple[dict[str, Any], Files]:
        """Its description as JSON data, and its weights."""
        description = {"lang": self.lang, "parser": self.parser, "tokeniser": self.tokeniser}
        return description | {"sha256": _digest(self.weights)}, {_WEIGHTS: self.weights}

    @classmethod
    def from_files(cls, description: Mapping[str, Any], files: Files) -> "CrfTagger":
        """The tagger that `to_files` gave."""
        if _digest(files[_WEIGHTS]) != description["sha256"]:  # CRFsuite would crash on it.
            raise ValueError(f"{_WEIGHTS} does not match its checksum")
        lang, parser = description["lang"], description["parser"]
        return cls(lang, parser, files[_WEIGHTS], description.get("tokeniser"))


def token_features(document: Document) -> list[list[str]]:
    """For each token: the words around it, and the types of clause that start and end there."""
    features: list[list[str]] = []
    for sentence in document.sentences:
        words = ["", *document.norms[sentence.start : sentence.stop], ""]
        features += [
            ["bias", f"w={word}", f"w-1={before}", f"w+1={after}"]
            for before, word, after in zip(words, words[1:], words[2:], strict=False)
        ]
    if parse := document.parse:
        for head, label in enumerate(parse.labels):
            if heads_clause(parse, head):
                clause = parse.subtree(head)
                first, last = clause[0], clause[-1]
                features[first] += [f"start={label}", f"start={label}|{document.norms[first]}"]
                features[last].append(f"end={label}")
    return features


@lru_cache(maxsize=8)
def _opened(weights: bytes) -> Any:
    """CRFsuite reads the bytes in place; as the cache's key they live as long as the tagger."""
    crf = pycrfsuite.Tagger()
    crf.open_inmemory(weights)
    return crf


def _digest(weights: bytes) -> str:
    return sha256(weights).hexdigest()
