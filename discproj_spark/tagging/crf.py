"""The sequence tagger of Versley (2010, §3.1), which needs no list of connectives."""

import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, ClassVar

import pycrfsuite

from discproj_spark.tagging.arguments import with_arguments
from discproj_spark.tagging.syntax import heads_clause
from discproj_spark.text.connective import Connective
from discproj_spark.text.document import Document, Tokens, runs
from discproj_spark.text.phrase import phrase_at

_BEGIN, _INSIDE, _OUTSIDE = "B", "I", "O"
_WEIGHTS = "weights.crfsuite"


@dataclass
class CrfTagger:
    """Labels each token. It gives no senses, and takes the parts of "if … then" for two."""

    kind: ClassVar[str] = "crf"

    lang: str
    parser: str | None
    weights: bytes
    """CRFsuite's model file. Its tagger object does not pickle, so each process opens its own."""

    def headword(self, form: str) -> str:
        """The form itself: with no list there is no other spelling."""
        return form

    def tag(
        self, documents: Sequence[Document], *, arguments: bool = True
    ) -> list[list[Connective]]:
        """Each document's connectives from left to right."""
        tagged = [list(self._connectives(document)) for document in documents]
        return list(map(with_arguments, documents, tagged)) if arguments else tagged

    def _connectives(self, document: Document) -> Iterable[Connective]:
        crf = _opened(self.weights)
        features = token_features(document)
        for sentence in document.sentences:
            labels = crf.tag(features[sentence.start : sentence.stop])
            for places in _phrases(labels):
                tokens = tuple(sentence[place] for place in places)
                probability = min(crf.marginal(labels[place], place) for place in places)
                yield Connective(tokens, phrase_at(document.norms, tokens), probability, True)

    def write(self, folder: Path) -> dict[str, Any]:
        """Store the weights in the folder, and return the rest as JSON data."""
        (folder / _WEIGHTS).write_bytes(self.weights)
        return {"lang": self.lang, "parser": self.parser, "sha256": _digest(self.weights)}

    @classmethod
    def read(cls, folder: Path, description: dict[str, Any]) -> "CrfTagger":
        """The tagger that `write` stored and described."""
        weights = (folder / _WEIGHTS).read_bytes()
        if _digest(weights) != description["sha256"]:  # CRFsuite would crash on a damaged file.
            raise ValueError(f"{_WEIGHTS} does not match its checksum")
        return cls(description["lang"], description["parser"], weights)


def train_crf(
    marked: Iterable[tuple[Document, Sequence[Tokens]]], lang: str, parser: str | None, rounds: int
) -> CrfTagger | None:
    """Learn from documents and their connectives. With no connective there is no tagger."""
    # L-BFGS, because CRFsuite's SGD shuffles with a generator that cannot be seeded.
    settings = {"c2": 0.5, "max_iterations": rounds, "feature.minfreq": 2}
    trainer = pycrfsuite.Trainer("lbfgs", settings, verbose=False)
    learnable = False
    for document, connectives in marked:
        features, labels = token_features(document), _labels(len(document), connectives)
        learnable = learnable or _BEGIN in labels
        for sentence in document.sentences:
            stretch = slice(sentence.start, sentence.stop)
            trainer.append(features[stretch], labels[stretch])
    if not learnable:
        return None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, _WEIGHTS)
        trainer.train(str(path))
        return CrfTagger(lang, parser, path.read_bytes())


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


def _labels(length: int, connectives: Sequence[Tokens]) -> list[str]:
    labels = [_OUTSIDE] * length
    for tokens in connectives:
        for run in runs(tokens):
            labels[run[0] : run[-1] + 1] = [_BEGIN] + [_INSIDE] * (len(run) - 1)
    return labels


def _phrases(labels: Sequence[str]) -> list[list[int]]:
    phrases: list[list[int]] = []
    for place, label in enumerate(labels):
        if label == _INSIDE and phrases and phrases[-1][-1] == place - 1:
            phrases[-1].append(place)
        elif label != _OUTSIDE:
            phrases.append([place])
    return phrases


@lru_cache(maxsize=8)
def _opened(weights: bytes) -> Any:
    """CRFsuite reads the bytes in place; as the cache's key they live as long as the tagger."""
    crf = pycrfsuite.Tagger()
    crf.open_inmemory(weights)
    return crf


def _digest(weights: bytes) -> str:
    return sha256(weights).hexdigest()
