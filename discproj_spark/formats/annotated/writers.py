"""Connectives and their counts as tables, and the texts themselves for a terminal."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import IO, Any

from discproj_spark.formats.annotated.conllu import words_at
from discproj_spark.formats.annotated.passages import TaggedText
from discproj_spark.formats.spreadsheet import escape_cell
from discproj_spark.text.connective import Annotation, TaggedConnective

Values = tuple[object, ...]

PLACES = ("spans", "arg1", "arg2")
_NUMBERS = ("probability", "sense_probability")
_COLUMNS = ("text", "sense", "arg1_text", "arg2_text", *_NUMBERS, *PLACES, "lang")
_ROW_GROUP = 10_000
_json = json.JSONEncoder(ensure_ascii=False).encode

_COLOURS = {"Temporal": 36, "Contingency": 32, "Comparison": 35, "Expansion": 34}
_CONTROL = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\ufeff]")  # A terminal would obey these.


def _records(texts: Iterable[TaggedText], *, argument_texts: bool) -> Iterator[dict[str, Any]]:
    """Each connective with the name of its file, and its spans in that file, line or cell."""
    for text in texts:
        for passage in text.passages:
            for each in passage.block.annotations:
                fields = vars(TaggedConnective.of(each, passage.block.text, passage.block.offset))
                record = {"doc": text.doc, **text.row, **fields, "lang": text.lang}
                if argument_texts:
                    record["arg1_text"] = passage.text_at(each.arg1)
                    record["arg2_text"] = passage.text_at(each.arg2)
                if passage.words:  # In a file of CoNLL-U, each token's FORM has a span.
                    for key in PLACES:
                        record[key] = sorted({w.form for w in words_at(passage.words, fields[key])})
                yield record


def json_lines(texts: Iterable[TaggedText]) -> Iterator[str]:
    """A line for each connective."""
    return (_json(record) + "\n" for record in _records(texts, argument_texts=False))


def csv_lines(texts: Iterable[TaggedText], keys: Sequence[str]) -> Iterator[str]:
    """The table for a spreadsheet: with a byte order mark, and no cell that it takes for a formula.

    `keys` are the columns that name the text: `doc`, and perhaps `row` and `id`.
    """
    columns = [*keys, *_COLUMNS]
    yield "\ufeff" + ",".join(columns) + "\r\n"
    for record in _records(texts, argument_texts=True):
        yield ",".join(_cell(record[column], quoted=True) for column in columns) + "\r\n"


def count_lines(
    texts: Iterable[tuple[Values, Iterable[Values]]], columns: tuple[str, ...], format: str
) -> Iterator[str]:
    """TSV, CSV or JSON Lines, from each text's own cells and the last three of each of its rows.

    A line of chat may have 22 rows, nearly all of zeros, so what repeats is spelt only once.
    """
    separator = "\t" if format == "tsv" else ","
    start, end = ("{", "}\n") if format == "jsonl" else ("", "\n")

    @lru_cache(maxsize=256)
    def spelt(names: tuple[str, ...], cells: Values) -> str:
        if format == "jsonl":
            return _json(dict(zip(names, cells, strict=True)))[1:-1]
        return separator.join(_cell(cell, quoted=format == "csv") for cell in cells)

    if format != "jsonl":
        yield separator.join(columns) + end
    first, last = columns[:-3], columns[-3:]
    for cells, rows in texts:
        shared = start + spelt(first, cells) + separator
        yield "".join([shared + spelt(last, row) + end for row in rows])


def _cell(value: object, *, quoted: bool) -> str:
    if value is None or isinstance(value, int | float):
        return "" if value is None else str(value)
    cell = escape_cell(_CONTROL.sub(" ", value) if isinstance(value, str) else _json(value))
    return f'"{cell}"' if quoted and not cell.startswith('"') else cell


def write_parquet(texts: Iterable[TaggedText], keys: Sequence[str], file: IO[bytes]) -> None:
    """The CSV's columns with their types and their exact text, a row group at a time."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = {name: pa.int64() if name == "row" else pa.string() for name in (*keys, *_COLUMNS)}
    types |= dict.fromkeys(_NUMBERS, pa.float64())
    types |= dict.fromkeys(PLACES, pa.list_(pa.list_(pa.int64())))
    schema, records = pa.schema(types), _records(texts, argument_texts=True)
    with pq.ParquetWriter(file, schema) as writer:
        while group := list(islice(records, _ROW_GROUP)):
            writer.write_table(pa.Table.from_pylist(group, schema))


def highlighted(texts: Iterable[TaggedText], *, colour: bool, headings: bool) -> Iterator[str]:
    """The texts for reading, each connective marked with its sense."""
    doc = None
    for text in texts:
        if text.doc == doc and not text.row:
            yield "\n"  # between the documents of a CoNLL-U file
        elif text.doc != doc and headings:
            yield f"\n==> {_CONTROL.sub('', text.doc)} <==\n"
        doc, last = text.doc, "\n"
        for passage in text.passages:
            for words, annotation in passage.pieces():
                last = _CONTROL.sub("", words)
                yield _highlight(last, annotation, colour) if annotation else last
        if not last.endswith("\n"):
            yield "\n"


def _highlight(words: str, annotation: Annotation, colour: bool) -> str:
    levels = "".join(annotation.senses[:1]).split(".")
    label = f"[{'.'.join(levels[1:]) or levels[0]}]" if annotation.senses else ""
    if not colour:
        return f"*{words}*{label}"
    return f"\x1b[1;{_COLOURS.get(levels[0], 33)}m{words}\x1b[0;2m{label}\x1b[0m"
