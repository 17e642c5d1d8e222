"""The sequence tagger of Versley (2010, §3.1), which needs no list of connectives."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from typing import Any, ClassVar

import numpy as np
import pycrfsuite

from discproj_spark.models.protocol import Files, Model
from discproj_spark.text.batch import Batch
from discproj_spark.text.bio import bio_spans
from discproj_spark.text.ragged import Ragged
from discproj_spark.text.trees import heads_clause
from discproj_spark.text.verdicts import Verdicts

_WEIGHTS = "weights.crfsuite"


@dataclass
class CrfTagger(Model):
    """Labels each token. It gives no senses, and takes the parts of "if … then" for two."""

    kind: ClassVar[str] = "crf"
    format: ClassVar[int] = 2

    weights: bytes
    """CRFsuite's model file. Its tagger object does not pickle, so each process opens its own."""

    def tag(self, batch: Batch) -> Verdicts:
        """The connectives from left to right."""
        self.check_parsed(batch)
        crf, phrases, sure = _opened(self.weights), [], []
        for first, features in sentence_features(batch):
            labels = crf.tag(features)
            for places in bio_spans(labels):
                phrases.append([first + place for place in places])
                sure.append(min(crf.marginal(labels[place], place) for place in places))
        tokens, unknown = Ragged.of(phrases), np.full(len(phrases), None)
        forms, accepted = batch.forms(tokens), np.ones(len(phrases), bool)
        no_numbers = np.full(len(phrases), np.nan)
        return Verdicts(tokens, forms, np.array(sure), accepted, unknown, no_numbers, unknown)

    def to_files(self) -> tuple[dict[str, Any], Files]:
        """Its description as JSON data, and its weights."""
        description = {"lang": self.lang, "parser": self.parser, "tokeniser": self.tokeniser}
        description["sha256"] = sha256(self.weights).hexdigest()
        return description, {_WEIGHTS: self.weights}

    @classmethod
    def from_files(cls, description: Mapping[str, Any], files: Files) -> "CrfTagger":
        """The tagger that `to_files` gave."""
        if sha256(files[_WEIGHTS]).hexdigest() != description["sha256"]:  # CRFsuite would crash.
            raise ValueError(f"{_WEIGHTS} does not match its checksum")
        lang, parser = description["lang"], description["parser"]
        return cls(lang, parser, files[_WEIGHTS], tokeniser=description.get("tokeniser"))


def sentence_features(batch: Batch) -> Iterator[tuple[int, list[list[str]]]]:
    """Each sentence's first token, and the features of its tokens.

    They are the words around a token, and the types of clause that start and end there.
    """
    for document, offset in zip(batch.documents, batch.words.offsets.tolist(), strict=False):
        clauses: dict[int, list[str]] = defaultdict(list)
        if parse := document.parse:
            for head, label in enumerate(parse.labels):
                if heads_clause(parse, head):
                    clause = parse.subtree(head)
                    first, last = clause[0], clause[-1]
                    clauses[first] += [f"start={label}", f"start={label}|{document.norms[first]}"]
                    clauses[last].append(f"end={label}")
        for sentence in document.sentences:
            words = ["", *document.norms[sentence.start : sentence.stop], ""]
            around = zip(sentence, words, words[1:], words[2:], strict=False)
            features = [
                ["bias", f"w={word}", f"w-1={before}", f"w+1={after}", *clauses.get(token, ())]
                for token, before, word, after in around
            ]
            yield offset + sentence.start, features


@lru_cache(maxsize=8)
def _opened(weights: bytes) -> Any:
    """CRFsuite reads the bytes in place; as the cache's key they live as long as the tagger."""
    crf = pycrfsuite.Tagger()
    crf.open_inmemory(weights)
    return crf
