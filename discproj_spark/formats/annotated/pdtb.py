"""Stand-off pipe files of PDTB 3 (also GDTB and TED-MDB) and of PDTB 2."""

import logging
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from discproj_spark.errors import InputError
from discproj_spark.files.streams import plain_name, read_bytes, read_text
from discproj_spark.formats.annotated.offsets import as_annotated
from discproj_spark.text.connective import AnnotatedText, Annotation
from discproj_spark.text.document import Span
from discproj_spark.text.senses import canonical_sense

_TYPES = ("explicit", "implicit", "altlex", "altlexc", "entrel", "norel", "hypophora")
RELATION = re.compile(rf"^ *({'|'.join(_TYPES)})\|", re.MULTILINE | re.IGNORECASE)
"""How a line of a pipe file starts."""

_PDTB3_FIELDS, _PDTB2_FIELDS = 34, 48
_SPAN = re.compile(r"(\d{1,9})\.\.(\d{1,9})")

log = logging.getLogger(__name__)


def read_pipes(path: Path) -> Iterator[AnnotatedText]:
    """A pipe file with its text."""
    if not (raw := _raw_file(path)):
        raise InputError(
            f"{path} has offsets but no text. Put the text, under the same name, "
            "in a folder called raw beside the annotations' folder."
        )
    lines = re.split(r"\r\n?|\n", _read(path).removeprefix("\ufeff"))
    places = [(int(a), int(b)) for line in lines for a, b in _SPAN.findall(line)]
    document = AnnotatedText(_name(path), as_annotated(_read(raw), places))
    for number, line in enumerate(lines, 1):
        fields = [field.strip() for field in line.split("|")]
        if len(fields) >= _PDTB3_FIELDS and fields[1] and fields[0].lower() not in _TYPES:
            log.warning("%s, line %d: left out the unknown type %.40r", path, number, fields[0])
        try:
            if fields[0].lower() == "explicit":
                document.annotations += _annotations(fields, len(document.text))
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}") from error
    yield document


def without_comments(pipes: list[Path], root: Path) -> list[Path]:
    """Without the folders whose files only look like pipes, as the PDTB Annotator's comments do."""
    kept = []
    for folder, group in groupby(pipes, key=lambda pipe: pipe.relative_to(root).parts[:-1]):
        files = list(group)
        if "comment" not in folder and any(map(_raw_file, files)):
            kept += files
        else:
            log.warning(
                "Left out %d file(s) of %s, which annotate no text", len(files), files[0].parent
            )
    return kept or pipes


def _name(path: Path) -> str:
    return re.sub(r"\.(pipe|txt)$", "", plain_name(path).name)


def _read(path: Path) -> str:
    # The Wall Street Journal's files predate UTF-8, and the PDTB's offsets count their bytes.
    return read_bytes(path).decode("latin-1") if path.name.startswith("wsj_") else read_text(path)


def _raw_file(pipe: Path) -> Path | None:
    """The text of `gold/00/x` is `raw/00/x`, `raw/wsj/00/x` or `raw/x`, in the nearest `raw`."""
    for parent in pipe.absolute().parents[:4]:
        for folder in (pipe.absolute().parent.name, f"wsj/{pipe.absolute().parent.name}", ""):
            for name in (pipe.name, _name(pipe), f"{_name(pipe)}.txt"):
                if (raw := parent / "raw" / folder / name).is_file():
                    return raw
    return None


def _annotations(fields: list[str], length: int) -> Iterator[Annotation]:
    """The line's connective, unless it is rejected or has no place."""
    if len(fields) >= _PDTB2_FIELDS and fields[1].isdigit():
        columns, head, senses = (3, 22, 32), fields[8], fields[11:13]
    elif len(fields) < _PDTB3_FIELDS:
        raise ValueError(
            f"{len(fields)} fields, where PDTB 3 has {_PDTB3_FIELDS} and PDTB 2 has "
            f"{_PDTB2_FIELDS}. Check that the line is whole."
        )
    elif fields[27] == "Rejected":
        return
    else:
        columns, head, senses = (1, 14, 20), fields[7], list(map(canonical_sense, fields[8:10]))
    spans, arg1, arg2 = (_spans(fields[column], length) for column in columns)
    if spans:
        yield Annotation(spans, tuple(filter(None, senses)), arg1, arg2, head=head.lower() or None)


def _spans(field: str, length: int) -> tuple[Span, ...]:
    spans = []
    for written in filter(None, field.split(";")):
        if not (found := _SPAN.fullmatch(written)):
            raise ValueError(f"{written[:40]!r} is no span. Write it as START..END.")
        start, end = int(found[1]), int(found[2])
        if not start <= end <= length:
            raise ValueError(
                f"the span {written} does not lie in the raw text's {length} characters. "
                "Check that the raw file is the one that was annotated."
            )
        if start < end:
            spans.append((start, end))
    return tuple(sorted(spans))
