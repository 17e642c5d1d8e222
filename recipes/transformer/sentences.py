"""The one file that training reads: tokenised sentences with their labels, and their subwords."""

import csv
import gzip
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

import numpy as np

from discproj_spark.files.streams import plain_name, read_lines
from discproj_spark.formats.annotated.gold import read_gold
from discproj_spark.models.linear.candidate import Candidate
from discproj_spark.models.transformer.labels import LEAF_SENSES, TaggedSpan
from discproj_spark.models.transformer.subwords import subwords_of
from discproj_spark.models.transformer.tagger import JoinedTagger
from discproj_spark.models.transformer.transformer import LANGUAGES
from discproj_spark.tagging.loading import shipped_model
from discproj_spark.text.analyser import Analyser
from discproj_spark.text.batch import Batch
from discproj_spark.text.document import Document, Tokens, runs
from discproj_spark.text.languages import language_code
from discproj_spark.text.parser_models import DEFAULT_PARSERS
from discproj_spark.text.tokenise import tokeniser_name
from discproj_spark.training.gold import gold_documents, gold_sentences, syntactic_class

Record = dict[str, Any]
"""`source`, `lang` and `words`; perhaps `english`, `labels`, and the words that those `cover`."""

_HERE = Path(__file__).parent
_HELD_OUT = 0.1
"""The last tenth of NTREX, on which the two sizes are compared."""
_REGIONAL = ("ref.eng-GB", "ref.eng-IN", "ref.eng-US", "ref.fra-CA", "ref.spa-MX", "ref-2.spa")
_LONGEST = 450
"""Characters. A longer line of Europarl joins several sentences."""
_MOST_PAIRED = 4_000
_MARK = re.compile(r"\[([^]]+)\]\(([^)]+)\)")
_SENSES = {sense.rpartition(".")[2]: sense for sense in LEAF_SENSES}


def write_sentences(gum: Path, ntrex: Path, europarl: Path, lines: int, file: Path) -> None:
    """At most so many `lines` are read of each file of Europarl, and of NTREX."""
    records = [*_gold(gum), *_written(), *_europarl(europarl, lines), *_ntrex(ntrex, lines)]
    records += _everyday(lines)
    words = sorted(
        {word for each in records for word in (*each["words"], *each.get("english", ()))}
    )
    content = {
        "vocabulary": words,
        "subwords": subwords_of(words).tuples(),
        "unaccented": subwords_of(list(map(_unaccented, words))).tuples(),
        "sentences": [each for each in records if each["words"]],
    }
    draft = file.with_suffix(".new")
    draft.write_bytes(gzip.compress(json.dumps(content, ensure_ascii=False).encode(), 3))
    draft.replace(file)


def _unaccented(word: str) -> str:
    """As it is typed without its language's keyboard, or in capitals."""
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word.upper()))
    return unicodedata.normalize("NFC", letters.replace("Ł", "L").replace("Đ", "D"))


def _gold(gum: Path) -> Iterator[Record]:
    """GDTB's training split. The class of each connective is read off a parse."""
    parsed = gold_documents(read_gold(gum, "train"), Analyser.load("en", DEFAULT_PARSERS["en"]))
    for block in parsed:
        document = block.document
        classes = {
            document.starts[tokens[0]]: syntactic_class(
                Candidate(document, (*runs(tokens)[0],), "")
            )
            for tokens in block.connectives
        }
        unparsed = block._replace(document=document.excerpt(range(len(document))))
        for sentence, connectives in gold_sentences([unparsed]):
            labels = [
                TaggedSpan(
                    own, 1, classes[sentence.starts[own[0]]], {s: 1 / len(senses) for s in senses}
                )
                for own, senses in connectives.items()
            ]
            yield {"source": "gold", "lang": "en", "words": sentence.words, "labels": labels}


def written_english() -> Iterator[tuple[Document, Tokens, str | None]]:
    """Model-written sentences, each with one candidate and its sense. None is no connective."""
    lines = (line for line in read_lines(_HERE / "english_sentences.tsv") if line[0] != "#")
    for row in csv.DictReader(lines, delimiter="\t"):
        stretches = re.split(r"[\[\]]", row["sentence"])
        bounds = list(accumulate(map(len, stretches)))
        (document,) = Analyser("en")(["".join(stretches)])
        tokens = document.tokens(zip(bounds[::2], bounds[1::2], strict=False))
        yield document, tokens, None if row["sense"] == "none" else row["sense"]


def _written() -> Iterator[Record]:
    for document, tokens, sense in written_english():
        labels = [TaggedSpan(tokens, 1, None, {sense: 1})] if sense else []
        record = {"source": "gold", "lang": "en", "words": document.words}
        yield record | {"labels": labels, "cover": tokens}


def _europarl(folder: Path, lines: int) -> Iterator[Record]:
    """Each `europarl*.xx-en`. Some lines keep their English, which is also text of its own."""
    files = {plain_name(file).name: file for file in sorted(folder.glob("europarl[.-v]*-en.*"))}
    english: list[str] = []
    for lang in LANGUAGES:
        names = [name for name in files if name.endswith(f".{lang}-en.{lang}")]
        if name := min(names, key=len, default=None):
            sides = read_lines(files[name.removesuffix(lang) + "en"]), read_lines(files[name])
            pairs = islice(zip(*sides, strict=True), lines)
            pairs = [pair for pair in pairs if all(0 < len(side) < _LONGEST for side in pair)]
            step = -(-len(pairs) // _MOST_PAIRED)
            yield from _parallel("europarl", lang, pairs[::step])
            yield from _plain("europarl", lang, [p[1] for n, p in enumerate(pairs) if n % step])
            english += [pair[0] for pair in pairs]
    english = list(dict.fromkeys(english))
    yield from _plain("europarl", "en", english[:: -(-len(english) // lines) or 1])


def _ntrex(folder: Path, lines: int) -> Iterator[Record]:
    files = {f.stem.partition("-")[2]: f for f in sorted(folder.rglob("newstest2019-*.txt"))}
    english = list(islice(read_lines(files["src.eng"]), lines))
    cut = len(english) - max(round(_HELD_OUT * len(english)), 1)
    for name, file in files.items():
        lang = language_code(name.partition(".")[2])
        if lang in LANGUAGES and name not in _REGIONAL:
            own = list(islice(read_lines(file), lines))
            pairs = list(zip(english, own, strict=True))[:cut]
            if lang == "en":
                yield from _plain("ntrex", lang, own[:cut])
            else:
                yield from _parallel("ntrex", lang, pairs)
            yield from _plain("held out", lang, own[cut:])


def _everyday(lines: int) -> Iterator[Record]:
    """Model-written sentences in every language, with all their connectives marked."""
    rows = [line.split("\t") for line in read_lines(_HERE / "everyday.tsv")]
    for lang in LANGUAGES:
        texts = [row[1] for row in rows if row[0] == lang][:lines]
        documents = Analyser(tokeniser_name(lang))([_MARK.sub(r"\1", text) for text in texts])
        for text, document in zip(texts, documents, strict=True):
            labels = [
                TaggedSpan(document.tokens(spans), 1, None, {sense: 1})
                for sense, spans in marked(text)
            ]
            yield {"source": "everyday", "lang": lang, "words": document.words, "labels": labels}


def marked(text: str) -> list[tuple[str, list[tuple[int, int]]]]:
    """The sense and the parts of each `[connective](Sense)`, by offsets into the bare text.

    The sense is named by its last level. `(+)` marks a later part of the connective before it.
    """
    found: list[tuple[str, list[tuple[int, int]]]] = []
    removed = 0
    for mark in _MARK.finditer(text):
        start = mark.start() - removed
        removed += len(mark[0]) - len(mark[1])
        if mark[2] != "+":
            found.append((_SENSES[mark[2]], []))
        found[-1][1].append((start, start + len(mark[1])))
    return found


def _plain(source: str, lang: str, lines: Sequence[str]) -> list[Record]:
    documents = Analyser(tokeniser_name(lang))(lines)
    return [{"source": source, "lang": lang, "words": each.words} for each in documents]


def _parallel(source: str, lang: str, pairs: Sequence[tuple[str, str]]) -> Iterator[Record]:
    """With their English, and with the labels of the language's network if one is shipped."""
    english = Analyser("en")([pair[0] for pair in pairs])
    batch = Analyser(tokeniser_name(lang)).batch([pair[1] for pair in pairs])
    labels = _network_labels(shipped_model(lang), batch)
    for row, (document, translation) in enumerate(zip(batch.documents, english, strict=True)):
        record = {"source": source, "lang": lang, "words": document.words}
        if translation.words:
            yield (
                record
                | {"english": translation.words}
                | ({"labels": labels[row]} if labels else {})
            )


def _network_labels(model: object, batch: Batch) -> list[list[TaggedSpan]]:
    if not (isinstance(model, JoinedTagger) and (tagger := model.network_alone)):
        return []
    candidates = tagger.candidates(batch)
    scores = tagger.score(candidates)
    shares = tagger.sense_shares(candidates, scores.senses(np.arange(len(candidates)))).round(2)
    senses = dict(zip(candidates.tokens.tuples(), shares.tolist(), strict=True))
    verdicts = tagger.verdicts(candidates, scores)
    found: list[list[TaggedSpan]] = [[] for _ in range(len(batch))]
    for tokens, row, own, probability in zip(
        verdicts.tokens.tuples(),
        batch.rows(verdicts.tokens),
        batch.within_text(verdicts.tokens).tuples(),
        verdicts.probabilities.round(3).tolist(),
        strict=True,
    ):
        named = {s: n for s, n in zip(tagger.sense_labels, senses[tokens], strict=True) if n}
        found[row].append(TaggedSpan(own, probability, None, named))
    return found
