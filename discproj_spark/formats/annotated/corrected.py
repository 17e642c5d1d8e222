"""Gold from the records of `discproj tag`: JSON Lines, or its CSV after a spreadsheet."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

from pydantic import ValidationError

from discproj_spark.errors import InputError
from discproj_spark.files.streams import read_lines
from discproj_spark.formats.annotated.placing import Correction, corrected_texts
from discproj_spark.formats.annotated.writers import PLACES
from discproj_spark.formats.spreadsheet import unescape_cell
from discproj_spark.formats.tables import Fault, read_table
from discproj_spark.text.connective import AnnotatedText
from discproj_spark.text.senses import SENSES, canonical_sense


def is_header(cells: Iterable[str]) -> bool:
    """Whether these are the columns of `tag`, and not those of a table of texts or of counts."""
    names = set(map(_column, cells))
    return {"doc", "text"} <= names and not names.isdisjoint({"sense", "spans"})


def _column(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().strip('"').casefold())


def read_jsonl(path: Path) -> Iterator[AnnotatedText]:
    """The texts that the lines name. A line with only `doc` names one without connectives."""
    corrections = []
    for number, line in enumerate(read_lines(path), 1):
        try:
            if line.strip():
                corrections.append(_correction(f"{path}, line {number}", json.loads(line)))
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{path}, line {number}: {str(error).replace('line 1 ', '')}. "
                "Each line must be one JSON object, with straight double quotes."
            ) from error
    return _texts(corrections, path.parent)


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
            rows[f"{path}, line {row.line}"] = dict(zip(names, typed, strict=True))
    docs = {cells["doc"] for cells in rows.values()} - {""}
    only_doc = {"doc": docs.pop()} if len(docs) == 1 else {}
    return _texts((_typed(line, cells | only_doc) for line, cells in rows.items()), path.parent)


def _typed(line: str, cells: dict[str, str]) -> Correction:
    """A row of a table. Columns that `tag` does not write are the user's notes."""
    fields: dict[str, Any] = {key: cells.get(key) or None for key in ("doc", "row", "text", "lang")}
    fields |= {key: cells.get(key) for key in ("arg1_text", "arg2_text")}
    for key in PLACES:
        offsets = re.findall(r"\d+", cells.get(key, ""))
        fields[key] = [offsets[index : index + 2] for index in range(0, len(offsets), 2)]
    fields["sense"] = []
    for written in filter(str.strip, re.split("[,;|]", cells.get("sense", ""))):
        fields["sense"].append(sense := canonical_sense(written))
        if sense not in SENSES or sense.count(".") < written.strip(" .").count("."):
            raise InputError(
                f"{line}: {written.strip()[:60]!r} is no PDTB 3 sense. "
                "Write one such as Comparison.Contrast."
            )
    return _correction(line, fields)


def _correction(line: str, fields: Any) -> Correction:
    given = fields if isinstance(fields, dict) else {}
    given = {key: value for key, value in given.items() if value is not None}
    try:
        correction = Correction.model_validate(given | {"line": line})
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        raise InputError(f'{line}: "{key}" {Correction.model_fields[key].description}.') from None
    says_more = any(given[key] for key in set(given) - {"doc", "row", "id", "lang"})
    if says_more and not correction.spans and not correction.text:
        raise correction.error('it has no "spans" and no "text". Give one, or delete the line')
    return correction


def _texts(corrections: Iterable[Correction], folder: Path) -> Iterator[AnnotatedText]:
    """The texts of each file that is named, which lies beside the gold or where `doc` says."""
    by_file = defaultdict(list)
    for each in corrections:
        places = (folder / each.doc, Path(each.doc), folder / PureWindowsPath(each.doc).name)
        if not (file := next(filter(os.path.isfile, places), None)):
            raise each.error(f"its text {each.doc} is not found. Put that file beside the gold")
        by_file[file.absolute()].append(each)
    for file, own in by_file.items():
        yield from corrected_texts(file, own)
