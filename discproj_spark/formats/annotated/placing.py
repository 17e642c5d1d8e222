"""Putting corrected records back on the texts that were tagged, by their spans or their words."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, PositiveInt

from discproj_spark.errors import InputError
from discproj_spark.files.streams import read_text
from discproj_spark.formats.annotated.by_words import FARTHEST, WordFinder, nearest
from discproj_spark.formats.annotated.conllu import Line, conllu_texts, spans_of
from discproj_spark.formats.annotated.offsets import Place, as_annotated, covered, letters
from discproj_spark.formats.annotated.rows import ColumnReader, TextRow, line_rows
from discproj_spark.formats.annotated.texts import open_text
from discproj_spark.formats.tables import read_table, table_format
from discproj_spark.text.connective import AnnotatedText, Annotation
from discproj_spark.text.document import overlapping
from discproj_spark.text.senses import known_sense

_Spans = Annotated[
    Place,
    AfterValidator(lambda spans: tuple(sorted(spans))),
    Field(description="is no span. Write spans as [[start, end], …]"),
]
_Words = Annotated[str | None, Field(description="must be a string")]

log = logging.getLogger(__name__)


class Correction(BaseModel):
    """A connective by its `spans`, its `text` or both. With neither, it only names a text."""

    line: str
    """Where the record stands, for messages."""
    doc: str = Field(description="must name the text's file, as `tag` writes it. Fill it in")
    row: PositiveInt | None = Field(None, description="must be the number of a line or row")
    sense: str | list[str] = Field([], description="must be a string, or a list of two")
    lang: _Words = None
    text: _Words = None
    arg1_text: _Words = None
    arg2_text: _Words = None
    spans: _Spans = ()
    arg1: _Spans = ()
    arg2: _Spans = ()

    @property
    def wording(self) -> tuple[object, ...]:
        """All that places a record which has no spans."""
        return self.row, *(letters(t or "") for t in (self.text, self.arg1_text, self.arg2_text))

    def error(self, message: str) -> InputError:
        """The error that names its line."""
        return InputError(f"{self.line}: {message}.")


class _Target:
    """A text that records may point into. In CoNLL-U, they point at the FORMs of its `words`."""

    def __init__(self, document: AnnotatedText, words: Sequence[Line] = ()) -> None:
        self.document, self.words = document, words
        self.finder = WordFinder(document.text)

    def in_text(self, spans: Place) -> Place:
        """The same place in the running text, or none if the spans lie outside it."""
        if self.words:
            indices = overlapping(self.words, spans, lambda w: w.form[0], lambda w: w.form[1])
            return spans_of(self.words, indices)
        return spans if all(0 <= a < b <= len(self.document.text) for a, b in spans) else ()

    def is_marked(self, spans: Place) -> bool:
        marked = (span for each in self.document.annotations for span in each.spans)
        return any(start < b and a < end for a, b in marked for start, end in spans)


def corrected_texts(path: Path, corrections: Sequence[Correction]) -> list[AnnotatedText]:
    """One text, the documents of CoNLL-U, or the lines or cells up to the last that is named."""
    by_row = _targets(path, corrections)
    unplaced = Counter(each.wording for each in corrections if not each.spans)
    for each in sorted(corrections, key=lambda each: not each.spans):
        if not (targets := by_row.get(each.row)):
            raise each.error(f'"row" must be the number of a line or row that {each.doc} has')
        for target in targets:
            target.document.lang = target.document.lang or each.lang
        if each.spans:
            target, spans = _by_spans(each, targets)
        elif each.text:
            target, spans = _by_words(each, targets, unplaced[each.wording])
            unplaced[each.wording] -= 1
        else:
            continue
        senses = filter(None, [each.sense] if isinstance(each.sense, str) else each.sense)
        arg1, arg2 = (_argument(each, name, target, spans) for name in ("arg1", "arg2"))
        annotation = Annotation(spans, tuple(map(known_sense, senses)), arg1, arg2)
        target.document.annotations.append(annotation)
    return [target.document for targets in by_row.values() for target in targets]


def _targets(path: Path, corrections: Sequence[Correction]) -> dict[int | None, list[_Target]]:
    """The file's texts by their row."""
    name = corrections[0].doc
    if any(each.row for each in corrections):
        texts = _row_texts(path, corrections)
        return {row: [_Target(AnnotatedText(f"{name}-{row}", texts[row]))] for row in texts}
    if open_text(str(path)).is_conllu:
        return {None: [_Target(*each) for each in conllu_texts(path)]}
    spans = [span for each in corrections for span in each.spans + each.arg1 + each.arg2]
    return {None: [_Target(AnnotatedText(name, as_annotated(read_text(path), spans)))]}


def _by_spans(record: Correction, targets: Sequence[_Target]) -> tuple[_Target, Place]:
    """Where the spans point. `text` may have grown or shrunk at one end: "even though"."""
    if not (target := next((each for each in targets if each.in_text(record.spans)), None)):
        raise record.error(f"{list(record.spans[-1])} is no span of {record.doc}. Correct it")
    spans = target.in_text(record.spans)
    found = covered(target.document.text, spans)
    if not record.text or letters(record.text) == letters(found):
        return target, spans
    for other in target.finder.connectives(record.text):
        if other[0][0] == spans[0][0] or other[-1][1] == spans[-1][1]:
            return target, other
    if target.words and letters(record.text) in letters(found):  # part of a token of CoNLL-U
        return target, spans
    raise record.error(
        f"the spans point at {found[:40]!r}, not at {record.text!r}. For another connective, "
        "empty the spans and the arguments. Otherwise check that the text has not changed"
    )


def _by_words(record: Correction, targets: Sequence[_Target], alike: int) -> tuple[_Target, Place]:
    """The unmarked occurrence nearest to the arguments' words. Records `alike` may take several."""
    found = []
    for target in targets:
        arg1, arg2 = (target.finder.places(t or "") for t in (record.arg1_text, record.arg2_text))
        for spans in target.finder.connectives(record.text or ""):
            distance = nearest(arg1, spans, "arg1")[0] + nearest(arg2, spans, "arg2")[0]
            found.append((distance, target, spans))
    if not found:
        raise record.error(f"{record.doc} does not have the words {record.text!r}. Correct them")
    least = min(distance for distance, _, _ in found)
    free = [(t, spans) for distance, t, spans in found if distance == least]
    if not (free := [(target, spans) for target, spans in free if not target.is_marked(spans)]):
        raise record.error(f"another line marks {record.text!r} already. Delete one of the two")
    if len(free) > alike:
        first, second = (target.finder.in_context(spans) for target, spans in free[:2])
        raise record.error(
            f"{record.text!r} stands {len(free)} times in {record.doc}. Say which, by words "
            f"round it, as in {first!r} or {second!r}"
        )
    return free[0]


def _argument(record: Correction, name: str, target: _Target, connective: Place) -> Place:
    """Where the spans of `arg1` or `arg2` point, unless its words were changed."""
    given, typed = getattr(record, name), getattr(record, f"{name}_text")
    if not (spans := target.in_text(given)) and given:
        raise record.error(f"{list(given[-1])} is no span of {record.doc}. Correct it")
    if typed is None or letters(typed) == letters(covered(target.document.text, spans)):
        return spans
    distance, spans = nearest(target.finder.places(typed), connective, name)
    if typed and distance > FARTHEST:
        raise record.error(
            f"the words {typed[:40]!r} do not stand near {record.text!r}. Correct or empty "
            f"{name}_text"
        )
    return spans


def _row_texts(path: Path, corrections: Sequence[Correction]) -> dict[int, str]:
    """The lines, or the cells of the one column that the spans fit, up to the last row named."""
    last = max(each.row or 0 for each in corrections)

    def texts(rows: Iterable[TextRow]) -> dict[int, str]:
        return {row.number: row.text for row in takewhile(lambda row: row.number <= last, rows)}

    def fits(rows: dict[int, str]) -> int:
        found = ((covered(rows.get(c.row or 0, ""), c.spans), c.text) for c in corrections)
        return sum(letters(at_spans) == letters(typed) for at_spans, typed in found if typed)

    is_text = table_format(path) not in ("parquet", "workbook")
    choices = [texts(line_rows(open_text(str(path))))] if is_text else []
    for name in filter(None, read_table(path, lambda *_: True).names) if table_format(path) else ():
        with suppress(InputError):  # a column of lists
            choices.append(texts(ColumnReader(name, None, "utf-8").rows(str(path))))
    best = max(choices, key=fits, default={})
    if any(fits(rows) == fits(best) and rows != best for rows in choices):
        raise corrections[0].error(
            f"the spans do not tell which column of {path.name} was tagged. Put a table with only "
            "that column in its place"
        )
    log.info("Rows 1 to %d of %s count as corrected", last, path.name)
    return best
