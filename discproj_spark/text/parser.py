"""Dependency parses from a spaCy pipeline, over our own tokens."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, lru_cache, partial
from threading import Lock
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Config, use_ops

from discproj_spark.errors import InputError
from discproj_spark.text.batch import batches
from discproj_spark.text.document import Document, Parse
from discproj_spark.text.normalise import HIDDEN
from discproj_spark.text.parser_models import parser_folder

_UNUSED = ["ner", "lemmatizer", "trainable_lemmatizer", "senter"]
_BATCH = 2_000
"""About how many tokens are parsed at once. Memory grows with them."""
_MOST_WORDS = 50_000
_numpy_blas = partial(use_ops, "numpy", use_blis=False)
"""NumPy's matrix product is about twice as fast as thinc's own, with the same parses."""

# English pipelines spend a third of their time in a rule component that derives the universal
# part of speech from the Penn tag. This table does the same for nearly every token.
_PENN_TAGS = {
    "ADJ": "JJ JJR JJS AFX", "ADP": "IN RP", "ADV": "RB RBR RBS", "AUX": "MD", "CCONJ": "CC",
    "DET": "DT PDT WP$", "INTJ": "UH", "NOUN": "NN NNS", "NUM": "CD", "PART": "TO POS",
    "PRON": "PRP PRP$ WP WDT EX", "PROPN": "NNP NNPS", "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
    "SCONJ": "WRB", "SYM": "$ SYM", "VERB": "VB VBD VBG VBN VBP VBZ",
}  # fmt: skip
_PENN_POS = {tag: pos for pos, tags in _PENN_TAGS.items() for tag in tags.split()}
_POS_BY_LABEL = {("VERB", "aux"): "AUX", ("VERB", "auxpass"): "AUX", ("ADP", "mark"): "SCONJ"}
_UD_RELATIONS = frozenset(
    """acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse
    dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis
    punct reparandum root vocative xcomp""".split()  # noqa: SIM905
)


class Parser:
    """Adds parses to documents. It pickles whole, so Spark can send it to executors."""

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self._lock = Lock()
        self._string: Callable[[int], Any] = lru_cache(maxsize=None)(nlp.vocab.strings.__getitem__)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.nlp.config.to_str(), self.nlp.to_bytes())

    def parse(self, documents: Iterable[Document]) -> Iterator[Document]:
        """The documents with their parses, in order."""
        for batch in batches(documents, _BATCH, len):
            # spaCy keeps each word that it meets. Past the common ones, it is told to forget them.
            is_full = len(self.nlp.vocab) > _MOST_WORDS
            with self._lock, self.nlp.memory_zone() if is_full else nullcontext(), _numpy_blas():
                parsed = self.nlp.pipe(map(self._unparsed, batch), batch_size=len(batch))
                parses = list(map(self._parse_of, parsed))
            for document, parse in zip(batch, parses, strict=True):
                yield replace(document, parse=parse)

    @property
    def has_ud_labels(self) -> bool:
        """Whether its labels are those of Universal Dependencies, and not ClearNLP's or TIGER's."""
        labels = self.nlp.pipe_labels["parser"]
        return {label.partition(":")[0].lower() for label in labels} <= _UD_RELATIONS

    def _parse_of(self, doc: Doc) -> Parse:
        columns = doc.to_array(["TAG", "POS", "MORPH", "DEP", "HEAD"]).reshape(-1, 5).T
        tags, pos, morphs, labels = (list(map(self._string, c)) for c in columns[:4].tolist())
        heads = columns[4].astype(np.int64) + np.arange(len(doc))
        if not any(pos):
            pos = list(map(_penn_pos, tags, labels))
        return Parse(tags, pos, morphs, labels, heads.tolist())

    def _unparsed(self, document: Document) -> Doc:
        gaps = zip(document.ends, document.starts[1:], strict=False)
        spaces = [bool(document.text[end:start].strip(HIDDEN)) for end, start in gaps]
        if document.words:
            spaces.append(True)
        doc = Doc(self.nlp.vocab, words=document.words, spaces=spaces)
        for token in document.paragraph_starts:
            doc[token].is_sent_start = True
        return doc


@cache
def _penn_pos(tag: str, label: str) -> str:
    pos = _PENN_POS.get(tag, "X")
    return _POS_BY_LABEL.get((pos, label), pos)


def _restore(config: str, weights: bytes) -> Parser:
    with _numpy_blas():
        nlp = spacy.util.load_model_from_config(Config().from_str(config))
        return Parser(nlp.from_bytes(weights))


@cache
def load_parser(name: str) -> Parser:
    """A spaCy pipeline by package name or folder, loaded once a process."""
    with _numpy_blas():
        nlp = spacy.load(parser_folder(name), exclude=_UNUSED)
    if "parser" not in nlp.pipe_names:
        raise InputError(f"The spaCy pipeline {name} has no dependency parser. Name one that has.")
    if nlp.lang == "en" and "attribute_ruler" in nlp.pipe_names:
        nlp.remove_pipe("attribute_ruler")
    return Parser(nlp)
