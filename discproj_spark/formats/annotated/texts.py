"""Text to tag: files, folders and standard input, plain or in CoNLL-U."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

from discproj_spark.errors import InputError
from discproj_spark.files.streams import files_in, open_bytes, read_chunks, suffix
from discproj_spark.formats.tables import table_format

STDIN = "-"

_TEXT_SUFFIXES = {"", ".txt", ".text", ".md", ".srt", ".vtt", ".tok", ".conllu"}
_CONLLU = re.compile(r"\ufeff?(\s*#.*\n)*+\s*\d+(-\d+)?(\t[^\t\n]*){9}$", re.MULTILINE)
ENCODING_ADVICE = "Save the file as UTF-8, or name its encoding, as in --encoding cp1252."

log = logging.getLogger(__name__)


class Text(NamedTuple):
    """A text whose chunks are read as they are asked for."""

    name: str
    chunks: Iterator[str]
    is_conllu: bool

    def lines(self) -> Iterator[str]:
        """Each line with its end, however long. A return ends one only where no line feed does."""
        end = ""
        pieces: list[str] = []
        for chunk in self.chunks:
            if not end and ("\n" in chunk or "\r" in chunk[:-1]):
                end = "\n" if "\n" in chunk else "\r"
            *whole, rest = chunk.split(end or "\n")
            for piece in whole:
                yield "".join([*pieces, piece, end])
                pieces = []
            pieces.append(rest)
        if last := "".join(pieces):
            yield last


def list_texts(
    arguments: Iterable[str], langs: Sequence[str], *, tables: bool = False, lines: bool = False
) -> list[str]:
    """The names of the files to tag. A folder stands for its texts or tables, at any depth."""
    names = []
    for argument in arguments:
        path = Path(argument)
        if argument != STDIN and not path.exists():
            raise InputError(
                f"{argument[:200]} does not exist. Name a file or a folder, or pipe text in."
            )
        if argument != STDIN and path.is_dir():
            names += _in_folder(path, langs, tables)
        elif table_format(path) and not (tables or lines):
            raise InputError(
                f"{argument} is a table. Name its column of text with --column NAME, or take each "
                "whole line as a text with --lines."
            )
        else:
            names.append(argument)
    return names


def _in_folder(folder: Path, langs: Sequence[str], tables: bool) -> list[str]:
    files, endings = files_in(folder), {*_TEXT_SUFFIXES, *(f".{lang}" for lang in langs)}
    wanted = [str(f) for f in files if (table_format(f) if tables else suffix(f) in endings)]
    kind = "table" if tables else "text"
    if not wanted:
        raise InputError(
            f"{folder} holds no file that is named as a {kind} is. Name the files themselves. "
            "Tables need --column, and texts do not."
        )
    if others := len(files) - len(wanted):
        log.info("Left out %d files of %s that are not named as a %s is", others, folder, kind)
    return wanted


def open_text(name: str, encoding: str = "utf-8") -> Text:
    """A file or standard input."""
    chunks = _chunks(name, encoding)
    first = next(chunks, "")
    return Text(name, chain([first], chunks), is_conllu(Path(name), first))


def is_conllu(path: Path, start: str) -> bool:
    """Whether a file's suffix or its first rows say so."""
    return suffix(path) == ".conllu" or bool(_CONLLU.match(start))


def open_input(name: str) -> AbstractContextManager[IO[bytes]]:
    """The bytes of a file or of standard input."""
    return nullcontext(sys.stdin.buffer) if name == STDIN else open_bytes(Path(name))


def _chunks(name: str, encoding: str) -> Iterator[str]:
    with open_input(name) as stream:
        yield from read_chunks(stream, name, encoding, ENCODING_ADVICE)
