"""Gold connectives, in whichever format they come."""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from discproj_spark.errors import InputError
from discproj_spark.formats.gold.pcc import read_pcc
from discproj_spark.formats.gold.pdtb import RELATION, read_pipes
from discproj_spark.formats.streams import files_in, open_bytes, read_text, suffix
from discproj_spark.text.connective import AnnotatedText, Annotation
from discproj_spark.text.document import Span

log = logging.getLogger(__name__)


def read_gold(path: Path | str, split: str | None = None) -> list[AnnotatedText]:
    """The documents of a file or folder, each with its explicit connectives in order."""
    path = Path(path)
    documents = list(_documents(path))
    if split:
        names = _splits(path)[split]
        documents = [document for document in documents if document.name in names]
    readable = [_merged(document) for document in documents if not _masked(document.text)]
    if masked := len(documents) - len(readable):
        log.warning("Skipped %d documents of %s whose text is masked as ____", masked, path)
    return readable


def _documents(path: Path) -> Iterator[AnnotatedText]:
    files = files_in(path) if path.is_dir() else [path]
    if pipes := [file for file in files if RELATION.match(_head(file))]:
        yield from read_pipes(pipes, path)
    else:
        yield from (read_pcc(file) for file in files if b"<discourse" in _head(file))


def _head(path: Path) -> bytes:
    with open_bytes(path) as stream:
        return stream.read(1024)


def _splits(path: Path) -> dict[str, set[str]]:
    sections = re.split(r"^## +(\S+)", read_text(path / "splits.md"), flags=re.MULTILINE)[1:]
    return {
        split: set(re.findall(r"\* +(\S+)", listed))
        for split, listed in zip(sections[::2], sections[1::2], strict=True)
    }


def _masked(text: str) -> bool:
    return text.count("_") > sum(map(str.isalpha, text))


def _merged(document: AnnotatedText) -> AnnotatedText:
    """One annotation a connective: a second row on the same words adds its sense."""
    by_place: dict[tuple[Span, ...], Annotation] = {}
    for annotation in document.annotations:
        first = by_place.get(annotation.spans, annotation)
        senses = tuple(dict.fromkeys(first.senses + annotation.senses))
        by_place[annotation.spans] = replace(first, senses=senses)
    return replace(document, annotations=[by_place[spans] for spans in sorted(by_place)])
