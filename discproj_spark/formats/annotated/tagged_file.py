"""A file that was tagged, with the corrected records put back on its texts."""

import logging
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from discproj_spark.errors import InputError
from discproj_spark.files.streams import read_text
from discproj_spark.formats.annotated.by_words import FARTHEST, Place, WordFinder, nearest
from discproj_spark.formats.annotated.conllu import LOOKS_LIKE, Word
from discproj_spark.formats.annotated.conllu_marks import conllu_documents, spans_of, words_in
from discproj_spark.formats.annotated.offsets import as_annotated, letters
from discproj_spark.formats.annotated.rows import ColumnReader, line_rows
from discproj_spark.formats.annotated.texts import open_text
from discproj_spark.formats.tables import read_table, table_format
from discproj_spark.text.connective import AnnotatedText, Annotation

_OF_LINES = (None, "csv", "tsv", "jsonl")

log = logging.getLogger(__name__)


class Record(NamedTuple):
    """A connective by its `spans`, its `text` or both. With neither, it only names a text."""

    line: int
    doc: str
    row: int | None
    lang: str | None
    text: str
    spans: Place
    senses: tuple[str, ...]
    arguments: Sequence[Place]
    argument_texts: Sequence[str | None]
    """None where the record has no such field."""

    @property
    def wording(self) -> tuple[object, ...]:
        """All that places a record which has no spans."""
        return self.row, letters(self.text), *(letters(t or "") for t in self.argument_texts)


class _Target(NamedTuple):
    """A text that records may point into. In CoNLL-U, they point at the FORMs of its `words`."""

    document: AnnotatedText
    finder: WordFinder
    words: Sequence[Word]

    @classmethod
    def of(cls, document: AnnotatedText, words: Sequence[Word] = ()) -> "_Target":
        return cls(document, WordFinder(document.text), words)

    def in_text(self, spans: Place) -> Place:
        return spans_of(self.words, words_in(self.words, spans, "saved")) if self.words else spans


class TaggedFile:
    """One text, the documents of CoNLL-U, or the lines or cells up to the last that is named."""

    def __init__(self, path: Path, records: Sequence[Record]) -> None:
        name = records[0].doc
        self._unplaced = Counter(record.wording for record in records if not record.spans)
        self._targets: dict[int | None, list[_Target]]  # by row
        if any(record.row for record in records):
            texts = _row_texts(path, records).items()
            self._targets = {n: [_Target.of(AnnotatedText(f"{name}-{n}", t))] for n, t in texts}
        elif LOOKS_LIKE.match(saved := read_text(path)):
            self._targets = {None: [_Target.of(*each) for each in conllu_documents(path)]}
        else:
            spans = [
                s for each in records for place in (each.spans, *each.arguments) for s in place
            ]
            self._targets = {None: [_Target.of(AnnotatedText(name, as_annotated(saved, spans)))]}

    @property
    def documents(self) -> list[AnnotatedText]:
        """The texts, with the connectives that were added."""
        return [target.document for own in self._targets.values() for target in own]

    def add(self, record: Record) -> None:
        """Mark the record's connective. Add those with spans first. A misfit is a ValueError."""
        if not (targets := self._targets.get(record.row)):
            raise ValueError(f'"row" must be the number of a line or row that {record.doc} has')
        for target in targets:
            target.document.lang = target.document.lang or record.lang
        if record.spans or record.text:
            target, spans = (_by_spans if record.spans else self._by_words)(record, targets)
            arg1, arg2 = (_argument(record, number, target, spans) for number in (1, 2))
            target.document.annotations.append(Annotation(spans, record.senses, arg1, arg2))

    def _by_words(self, record: Record, targets: Sequence[_Target]) -> tuple[_Target, Place]:
        """The one occurrence that is nearest to the arguments' words, and not yet marked."""
        found = []
        for target in targets:
            typed = enumerate(record.argument_texts, 1)
            arguments = {n: target.finder.places(words) for n, words in typed if words}
            for spans in target.finder.connectives(record.text):
                distances = (nearest(own, spans, is_arg2=n == 2)[0] for n, own in arguments.items())
                found.append((sum(distances), target, spans))
        if not found:
            raise ValueError(f"{record.doc} does not have the words {record.text!r}. Correct them")
        least = min(distance for distance, _, _ in found)
        free = [(t, s) for distance, t, s in found if distance == least and not _is_marked(t, s)]
        if not free:
            raise ValueError(f"another line marks {record.text!r} already. Delete one of the two")
        if len(free) > self._unplaced[record.wording]:
            raise ValueError(
                f"{record.text!r} stands {len(free)} times in {record.doc}. Say which, by words "
                f"round it, as in {_in_context(*free[0])!r} or {_in_context(*free[1])!r}"
            )
        self._unplaced[record.wording] -= 1
        return free[0]


def _by_spans(record: Record, targets: Sequence[_Target]) -> tuple[_Target, Place]:
    """Where the spans point. `text` may have grown or shrunk at one end: "even though"."""
    target = next((each for each in targets if each.in_text(record.spans)), targets[0])
    spans = target.in_text(record.spans)
    if not spans or spans[-1][1] > len(target.document.text):
        raise ValueError(f"{list(record.spans[-1])} is no span of {record.doc}. Correct it")
    found = _words_at(target.document.text, spans)
    if letters(record.text or found) == letters(found):
        return target, spans
    for other in target.finder.connectives(record.text):
        if other[0][0] == spans[0][0] or other[-1][1] == spans[-1][1]:
            return target, other
    if target.words and letters(record.text) in letters(found):  # part of a token of CoNLL-U
        return target, spans
    raise ValueError(
        f"the spans point at {found[:40]!r}, not at {record.text!r}. For another connective, "
        "empty the spans and the arguments. Otherwise check that the text has not changed"
    )


def _argument(record: Record, number: int, target: _Target, connective: Place) -> Place:
    """Where the argument's spans point, unless its words were changed."""
    spans, typed = target.in_text(record.arguments[number - 1]), record.argument_texts[number - 1]
    if spans and spans[-1][1] > len(target.document.text):
        raise ValueError(f"{list(spans[-1])} is no span of {record.doc}. Correct it")
    if typed is None or letters(typed) == letters(_words_at(target.document.text, spans)):
        return spans
    distance, spans = nearest(target.finder.places(typed), connective, is_arg2=number == 2)
    if typed and distance > FARTHEST:
        raise ValueError(
            f"the words {typed[:40]!r} do not stand near {record.text!r}. Correct or empty "
            f"arg{number}_text"
        )
    return spans


def _words_at(text: str, spans: Place) -> str:
    return " ".join(text[start:end] for start, end in spans)


def _is_marked(target: _Target, spans: Place) -> bool:
    marked = (span for each in target.document.annotations for span in each.spans)
    return any(start < b and a < end for a, b in marked for start, end in spans)


def _in_context(target: _Target, spans: Place) -> str:
    """The place with some words on either side, as `WordFinder.connectives` takes it."""
    text, done = target.document.text, spans[0][0]
    shown = text[max(done - 20, 0) : done]
    shown = shown.partition(" ")[2] if done > 20 and " " in shown else shown
    for start, end in spans:
        shown, done = f"{shown}{text[done:start]}[{text[start:end]}]", end
    after = text[done : done + 20]
    return " ".join((shown + (after.rpartition(" ")[0] or after)).split())


def _row_texts(path: Path, records: Sequence[Record]) -> dict[int, str]:
    """The lines, or the cells of the one column that the spans fit, up to the last row named."""
    last = max(record.row or 0 for record in records)
    readings = [line_rows(open_text(str(path)))] if table_format(path) in _OF_LINES else []
    if table_format(path):
        names = filter(None, read_table(path, lambda *_: True).names)
        readings += [ColumnReader(name, None, "utf-8").rows(str(path)) for name in names]
    choices = []
    for rows in readings:
        with suppress(InputError) if table_format(path) else nullcontext():  # a column of lists
            choices.append({r.number: r.text for r in takewhile(lambda r: r.number <= last, rows)})

    def fits(texts: dict[int, str]) -> int:
        found = (_words_at(texts.get(each.row or 0, ""), each.spans) for each in records)
        return sum(letters(a) == letters(b.text) != "" for a, b in zip(found, records, strict=True))

    best = max(choices, key=fits, default={})
    if any(fits(texts) == fits(best) and texts != best for texts in choices):
        raise ValueError(
            f"the spans do not tell which column of {path.name} was tagged. Put a table with only "
            "that column in its place"
        )
    log.info("Rows 1 to %d of %s count as corrected", last, path.name)
    return best
