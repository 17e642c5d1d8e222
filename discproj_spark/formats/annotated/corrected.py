"""Gold from the records of `discproj tag`: JSON Lines, or its CSV after a spreadsheet."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import Any

from discproj_spark.errors import InputError
from discproj_spark.files.streams import read_lines
from discproj_spark.formats.annotated.records import PLACES
from discproj_spark.formats.annotated.tagged_file import Record, TaggedFile
from discproj_spark.formats.spreadsheet import unescape_cell
from discproj_spark.formats.tables import Fault, read_table
from discproj_spark.text.connective import AnnotatedText
from discproj_spark.text.document import Span
from discproj_spark.text.senses import SENSES, canonical_sense, known_sense


def is_header(cells: Iterable[str]) -> bool:
    """Whether these are the columns of `tag`, and not those of a table of texts or of counts."""
    names = set(map(_column, cells))
    return {"doc", "text"} <= names and not names.isdisjoint({"sense", "spans"})


def _column(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().strip('"').casefold())


def read_jsonl(path: Path) -> Iterator[AnnotatedText]:
    """The texts that the lines name. A line with only `doc` names one without connectives."""
    records = []
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            with _at_line(path, number):
                records.append(_record(number, json.loads(line)))
    return _documents(path, records)


def read_corrected_table(path: Path) -> Iterator[AnnotatedText]:
    """The same from a table, in which a sense may be typed as people say it: "concession"."""
    table = read_table(path, lambda cells, _: is_header(cells))
    if not table.names:
        raise InputError(f"{path} lacks the header that `tag` writes. Keep doc, text and sense.")
    rows, names = {}, list(map(_column, table.names))
    for row in table.rows:
        if row.fault not in (None, Fault.BLANK, Fault.NARROW):
            raise InputError(f"{path}, line {row.line}: the row {row.fault}. Mend its separators.")
        if row.fault != Fault.BLANK:
            typed = (unescape_cell(cell.strip()) for cell in row.cells)
            rows[row.line] = dict(zip(names, typed, strict=True))
    docs = {cells["doc"] for cells in rows.values()} - {""}
    only_doc = {"doc": docs.pop()} if len(docs) == 1 else {}
    records = []
    for line, cells in rows.items():
        with _at_line(path, line):
            records.append(_record(line, _typed(cells | only_doc)))
    return _documents(path, records)


def _typed(cells: dict[str, str]) -> dict[str, Any]:
    """A row as JSON Lines has it. A spreadsheet rewrites decimals, so the probabilities go."""
    fields: dict[str, Any] = {key: cells[key] for key in ("doc", "text", "lang") if cells.get(key)}
    fields |= {key: cells[key] for key in ("arg1_text", "arg2_text") if key in cells}
    for key in PLACES:
        offsets = list(map(int, re.findall(r"\d{1,12}", cells.get(key, ""))))
        fields[key] = [offsets[index : index + 2] for index in range(0, len(offsets), 2)]
    if row := cells.get("row"):
        fields["row"] = int(row) if row.isdecimal() else row
    written = re.split("[,;|]", cells.get("sense", ""))
    return fields | {"sense": [_typed_sense(sense) for sense in written if sense.strip()]}


def _typed_sense(written: str) -> str:
    sense = canonical_sense(written)
    if sense not in SENSES or sense.count(".") < written.strip(" .").count("."):
        raise ValueError(
            f"{written.strip()[:60]!r} is no PDTB 3 sense. Write one such as Comparison.Contrast"
        )
    return sense


def _record(line: int, fields: Any) -> Record:
    if not isinstance(fields, dict) or not isinstance(fields.get("doc"), str):
        raise ValueError('"doc" must name the text\'s file, as `tag` writes it. Fill it in')
    senses = fields.get("sense") or []
    senses = [senses] if isinstance(senses, str) else senses
    if not isinstance(senses, list) or not all(isinstance(sense, str) for sense in senses):
        raise ValueError('"sense" must be a string, or a list of two')
    if (row := fields.get("row")) is not None and not (isinstance(row, int) and row > 0):
        raise ValueError(f'"row" must be the number of a line or row, and not {row!r:.40}')
    spans, *arguments = (_spans(fields.get(key)) for key in PLACES)
    says_more = any(fields[key] for key in set(fields) - {"doc", "row", "id", "lang"})
    if says_more and not spans and not fields.get("text"):
        raise ValueError(
            'the connective has no "spans" and no "text". Give one, or delete the line'
        )
    return Record(
        line=line,
        doc=fields["doc"],
        row=row,
        lang=str(fields.get("lang") or "") or None,
        text=str(fields.get("text") or ""),
        spans=spans,
        senses=tuple(map(known_sense, senses)),
        arguments=arguments,
        argument_texts=[fields.get(key) and str(fields[key]) for key in ("arg1_text", "arg2_text")],
    )


def _spans(written: Any) -> tuple[Span, ...]:
    spans = []
    for span in written if isinstance(written, list) else [written] if written else []:
        match span:
            case [int(start), int(end)] if 0 <= start < end:
                spans.append((start, end))
            case _:
                raise ValueError(f"{span!r:.40} is no span. Write spans as [[start, end], …]")
    return tuple(sorted(spans))


def _documents(path: Path, records: list[Record]) -> Iterator[AnnotatedText]:
    by_name: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        by_name[record.doc].append(record)
    by_file: dict[Path, list[Record]] = defaultdict(list)
    for name, own in by_name.items():
        with _at_line(path, own[0].line):
            by_file[_text_file(name, path.parent)] += own
    for text_file, own in by_file.items():
        with _at_line(path, own[0].line):
            file = TaggedFile(text_file, own)
        for record in sorted(own, key=lambda record: not record.spans):
            with _at_line(path, record.line):
                file.add(record)
        yield from file.documents


def _text_file(name: str, beside: Path) -> Path:
    for place in (beside / name, Path(name), beside / PureWindowsPath(name).name):
        if place.is_file():
            return place.absolute()
    raise ValueError(f"its text {name} is not found. Put that file in {beside}")


@contextmanager
def _at_line(path: Path, number: int) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {number}, column {error.colno}: {error.msg}. "
            "Each line must be one JSON object, with straight double quotes."
        ) from error
    except (ValueError, RecursionError, OSError) as error:
        raise InputError(f"{path}, line {number}: {error}.") from error
