"""Connectives in CoNLL-U's MISC column: our own attributes, and DISRPT's BIO labels."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from discproj_spark.errors import InputError
from discproj_spark.files.streams import SAVE_AS_UTF8, open_bytes, plain_name, read_chunks
from discproj_spark.formats.annotated.conllu import Sentence, SentenceReader, Word
from discproj_spark.text.bio import bio_spans
from discproj_spark.text.connective import AnnotatedText, Annotation
from discproj_spark.text.document import Span, overlapping, runs
from discproj_spark.text.senses import known_sense

_OURS = ("Connective=", "ConnSense=", "ConnProb=", "ConnSenseProb=", "ConnArg1=", "ConnArg2=")
_DISRPT = ("Conn=", "Seg=B-Conn", "Seg=I-Conn")
_LANG = re.compile(r"^# lang = (\S+)", re.MULTILINE)
_RANGE = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")


def words_in(words: Sequence[Word], spans: Iterable[Span], kind: str = "span") -> list[int]:
    """The indices of the words that overlap spans of the running text, or of the file."""
    span_of = attrgetter(kind)
    return list(overlapping(words, spans, lambda w: span_of(w)[0], lambda w: span_of(w)[1]))


def spans_of(words: Sequence[Word], indices: Iterable[int]) -> tuple[Span, ...]:
    """The running text that some words cover."""
    return tuple((words[run[0]].span[0], words[run[-1]].span[1]) for run in runs(sorted(indices)))


def marked_lines(
    sentences: Sequence[Sentence], words: Sequence[Word], found: Iterable[Annotation], disrpt: bool
) -> Iterator[str]:
    """The sentences' lines with these connectives in place of any that they had."""
    marks: dict[int, list[str]] = defaultdict(list)
    for annotation in found:
        own = [words[i].number for i in words_in(words, annotation.spans)]
        if not (own := [number for number in own if number not in marks]):
            continue  # The file's token holds another connective already.
        for run in runs(own):
            for number in run:
                bio = "Conn=B-conn" if number == run[0] else "Conn=I-conn"
                marks[number].append(bio if disrpt else f"Connective={own[0]}")
        if not disrpt:
            marks[own[0]] += _details(annotation, words)
    stale, unmarked = (_OURS + _DISRPT, ["Conn=O"]) if disrpt else (_OURS, [])
    for sentence in sentences:
        lines = list(sentence.lines)
        for word in sentence.words:
            lines[word.row] = _with_misc(lines[word.row], marks.get(word.number, unmarked), stale)
        yield from lines


def _details(annotation: Annotation, words: Sequence[Word]) -> list[str]:
    def ranges(spans: Iterable[Span]) -> str:
        found = runs(words[index].number for index in words_in(words, spans))
        return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in found)

    values = {
        "ConnSense": ",".join(annotation.senses).replace(" ", "_"),
        "ConnProb": _decimal(annotation.probability),
        "ConnSenseProb": _decimal(annotation.sense_probability),
        "ConnArg1": ranges(annotation.arg1),
        "ConnArg2": ranges(annotation.arg2),
    }
    return [f"{key}={value}" for key, value in values.items() if value]


def _decimal(probability: float | None) -> str:
    return "" if probability is None else f"{probability:.4f}"


def _with_misc(line: str, marks: list[str], stale: tuple[str, ...]) -> str:
    content = line.rstrip("\r\n")
    columns, _, misc = content.rpartition("\t")
    kept = [item for item in misc.split("|") if not item.startswith(stale)]
    if marks:
        kept = marks + [item for item in kept if item not in ("_", "")]
    return f"{columns}\t{'|'.join(kept) if kept else '_'}{line[len(content) :]}"


def read_conllu(path: Path) -> list[AnnotatedText]:
    """Each document with our own marks or, if the file has none, with DISRPT's labels."""
    documents = conllu_documents(path)
    ours = any("Connective" in word.misc for _, words in documents for word in words)
    for document, words in documents:
        try:
            document.annotations += _our_annotations(words) if ours else _disrpt_annotations(words)
        except ValueError as error:
            raise InputError(f"{path}, document {document.name}: {error}. Correct it.") from error
    return [document for document, _ in documents]


def conllu_documents(path: Path) -> list[tuple[AnnotatedText, list[Word]]]:
    """Each document's running text, with no connectives yet, and its words."""
    documents = []
    with open_bytes(path) as stream:
        chunks = read_chunks(stream, str(path), "utf-8", SAVE_AS_UTF8)
        read = SentenceReader(str(path)).sentences(chunks)
        for number, group in groupby(read, key=attrgetter("document")):
            sentences = list(group)
            name = sentences[0].name or plain_name(path).stem + (f"-{number}" if number else "")
            text, lang = (
                "".join(s.text for s in sentences),
                _LANG.search("".join(sentences[0].lines)),
            )
            if words := [word for sentence in sentences for word in sentence.words]:
                documents.append((AnnotatedText(name, text, lang=lang[1] if lang else None), words))
    return documents


def _our_annotations(words: Sequence[Word]) -> Iterator[Annotation]:
    """The connectives of one document's words. A value that makes no sense is a ValueError."""

    def argument(written: str) -> tuple[Span, ...]:
        indices: set[int] = set()
        for part in filter(None, written.split(",")):
            found = _RANGE.fullmatch(part)
            if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]) <= len(words):
                raise ValueError(f"{part!r} is no range of its words, which count 1-{len(words)}")
            indices.update(range(int(found[1]) - 1, int(found[2] or found[1])))
        return spans_of(words, indices)

    connectives = defaultdict(list)
    for index, word in enumerate(words):
        if "Connective" in word.misc:
            connectives[word.misc["Connective"]].append(index)
    for indices in connectives.values():
        misc = {key: value for index in indices for key, value in words[index].misc.items()}
        senses = misc.get("ConnSense", "").replace("_", " ").split(",")
        yield Annotation(
            spans=spans_of(words, indices),
            senses=tuple(known_sense(sense) for sense in senses if sense),
            arg1=argument(misc.get("ConnArg1", "")),
            arg2=argument(misc.get("ConnArg2", "")),
        )


def _disrpt_annotations(words: Sequence[Word]) -> list[Annotation]:
    """One connective for each BIO span, in the labels of 2023 on or in the earlier ones."""
    written = ((word.misc.get("Conn") or word.misc.get("Seg", "")).lower() for word in words)
    labels = ({"b-conn": "B", "i-conn": "I"}.get(label, "O") for label in written)
    return [Annotation(spans_of(words, indices)) for indices in bio_spans(labels)]
