"""Corpora with a pair a row."""

import logging
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path

from discproj_spark.errors import InputError
from discproj_spark.formats.parallel.columns import is_header, text_columns
from discproj_spark.formats.parallel.foreign import MARKUP, refuse_foreign
from discproj_spark.formats.parallel.moses import after_markup
from discproj_spark.formats.parallel.records import CorpusRow, Pair, Reason, Rejection
from discproj_spark.formats.parallel.settings import ENCODING, Corpus, Limits
from discproj_spark.formats.tables import ABSENT, Fault, NotText, RawRow, read_table
from discproj_spark.text.languages import language_code

_EUROPARL = ["document", "chapter", "speaker_id", "speaker", "original_language", "affiliation"]
_KEYS = {
    **dict.fromkeys(["doc", "doc_id", "docid", "document_id", "file", "file_id"], "document"),
    **dict.fromkeys(["origlang", "orig_lang", "original_lang", "original"], "original_language"),
    "speaker_name": "speaker",
}
_REASONS = {Fault.BLANK: Reason.EMPTY, Fault.LONG: Reason.LONG_LINE}

log = logging.getLogger(__name__)


def read_tabular(corpus: Corpus, lang: str, limits: Limits, told: set[str]) -> Iterator[CorpusRow]:
    """A record for each row below the header. The layout is logged, unless it is among `told`."""
    path = Path(str(corpus.path))
    table = read_table(
        path,
        partial(is_header, lang=lang, corpus=corpus),
        format=corpus.format,
        delimiter={"tsv": "\t", "fast_align": "|||"}.get(corpus.format or ""),
        encoding=corpus.encoding,
        longest=12 * limits.characters,  # two sides, in JSON's six characters a letter
        expansion=limits.expansion,
        advice=ENCODING,
    )
    names, sample = table.names, [cells for cells in table.sample if not MARKUP.match(cells[0])]
    if not (head := list(islice(table.rows, 20))):
        return iter(())
    if not names:
        refuse_foreign(str(path), [" ".join(row.cells) for row in head])
    if not names and (not sample or len(sample[0]) == 1):
        raise InputError(
            f"{path} is not JSON Lines, and has one column or none. Separate the two sides by a "
            "tab or by |||, or give a file for each side as `source` and `target`."
        )
    if not names and re.match(r"(.*/)?ep-\d\d-", "".join(sample[0][2:3])):
        names, sample = ["", "", *_EUROPARL], [cells[:2] for cells in sample]
    sides = text_columns(table.names, sample, lang, corpus)
    for side in sides:
        refuse_foreign(f"{path}, column {side + 1},", [" ".join(c[side].split()) for c in sample])
    english, other = ("".join(names[i : i + 1]) or f"column {i + 1}" for i in sides)
    layout = f"English is in {english}, and {lang} in {other}"
    if table.header_line:
        layout += f"; line {table.header_line} is the header, and the pairs stand below it"
    if layout not in told:
        told.add(layout)
        log.info("%s: %s", path.name, layout)
    return _records(chain(head, table.rows), names, *sides)


def metadata_of(fields: Iterable[tuple[str, str | None]]) -> dict[str, str]:
    """The fields that have a value, under the keys that the tables use."""
    metadata = {
        _key(name): text.encode(errors="replace").decode()  # JSON can hold half a character.
        for name, value in fields
        if value and (text := value.strip()[:1000])
    }
    if original := metadata.get("original_language"):
        metadata["original_language"] = language_code(original) or original.lower()
    return metadata


@lru_cache(maxsize=1024)
def _key(name: str) -> str:
    key = re.sub(r"\W+", "_", name.strip().lower())
    return _KEYS.get(key, key)


def _records(
    rows: Iterable[RawRow], names: list[str], english: int, other: int
) -> Iterator[CorpusRow]:
    # A nested field goes by its own name where no other has that.
    own = [re.sub(r".*\w\.(?=\w)", "", name) for name in names]
    keys = {i: own[i] if own.count(own[i]) == 1 else name for i, name in enumerate(names)}
    context: dict[str, str] = {}
    metadata, previous = context, None  # Neighbours mostly have the same, and then share it.
    for row in rows:
        cells, fault = row.cells, row.fault
        source, target = cells[english], cells[other]
        if fault in _REASONS:
            yield Rejection(row.line, _REASONS[fault])
        elif cells == names or (cells[0][:1] == "<" and MARKUP.match(cells[0])):
            context, previous = after_markup(context, *cells), None
            yield Rejection(row.line, Reason.MARKUP)
        elif fault in (None, Fault.NARROW) and (source is ABSENT or target is ABSENT):
            yield Rejection(row.line, Reason.MISSING)
        elif _is_malformed(source, fault) or _is_malformed(target, fault):
            yield Rejection(row.line, Reason.MALFORMED)
        else:
            further = cells.copy()
            further[english] = further[other] = ""
            if further != previous or row.extra:
                fields = [(keys.get(i) or f"column_{i + 1}", c) for i, c in enumerate(further) if c]
                metadata = context | metadata_of([*fields, *(row.extra or {}).items()])
                previous = None if row.extra else further
            yield Pair(row.line, source, target, metadata)


def _is_malformed(side: str, fault: Fault | None) -> bool:
    if fault is Fault.NARROW:  # Editors strip empty cells from a row's end, which moves nothing.
        return not any(map(str.isalpha, side))
    # A tab and a line break in one cell are what a stray quotation mark makes of several rows.
    return bool(fault) or isinstance(side, NotText) or ("\n" in side and "\t" in side)
