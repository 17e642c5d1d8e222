"""Opening files, compressed or not, with errors that name the file and the line."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import IO, Any

from lxml import etree

from discproj_spark.errors import InputError

LONGEST_LINE = 1 << 20
LARGEST_FILE = 64 << 20
"""The most bytes of a file that is read whole: a lexicon, or one document of gold."""

SAFE_XML: dict[str, Any] = {"resolve_entities": False, "no_network": True, "load_dtd": False}

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
SAVE_AS_UTF8 = "Save the file as UTF-8."


def plain_name(path: Path) -> Path:
    """The path without the suffix of its compression."""
    return path.with_suffix("") if path.suffix.lower() in _OPENERS else path


def suffix(path: Path) -> str:
    """The suffix that tells the format: ".tsv" for "a.TSV.gz"."""
    return plain_name(path).suffix.lower()


def files_in(folder: Path) -> list[Path]:
    """Every file at any depth, in order of name, but for hidden ones and those of macOS' zip."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
    ]


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The file's content, decompressed as its suffix says."""
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as stream:
            yield stream
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        if cause := getattr(error, "strerror", None):
            raise InputError(f"Cannot read {path}: {cause}. Check the path.") from error
        raise InputError(
            f"{path} is not a whole {path.suffix} file ({error}). Fetch it again or, "
            f"if it is plain text, take {path.suffix} off its name."
        ) from error


def read_lines(
    path: Path, encoding: str = "utf-8", longest: int = LONGEST_LINE, advice: str = SAVE_AS_UTF8
) -> Iterator[str]:
    """The lines without their ends. Only a line feed ends a line.

    A line above `longest` characters is cut to `longest + 1`, so that memory stays bounded and
    the caller can tell.
    """
    with open_bytes(path) as stream:
        text = TextIOWrapper(stream, encoding, newline="\n")
        number = 0
        try:
            while line := text.readline(longest + 2):
                if len(line) > longest:
                    rest = line
                    while rest and rest[-1] != "\n":
                        rest = text.readline(LONGEST_LINE)
                if not number:
                    line = line.removeprefix("\ufeff")
                    if "\0" in line[:2]:
                        raise InputError(f"{path} looks like UTF-16, not {encoding}. {advice}")
                number += 1
                yield line.rstrip("\r\n")
        except UnicodeError as error:
            raise undecodable(str(path), number, error, advice) from error


def undecodable(name: str, lines_read: int, error: UnicodeError, advice: str) -> InputError:
    """The message for bytes that a text stream could not decode in the block it was reading."""
    if not isinstance(error, UnicodeDecodeError):
        return InputError(f"{name} is not in the encoding that it is read in: {error}. {advice}")
    line = lines_read + error.object.count(b"\n", 0, error.start) + 1
    byte = error.object[error.start]
    return InputError(f"{name}, line {line}: byte 0x{byte:02x} is not {error.encoding}. {advice}")


def read_bytes(path: Path) -> bytes:
    """The whole content of a small file."""
    with open_bytes(path) as stream:
        content = stream.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise InputError(
            f"{path} holds more than {LARGEST_FILE >> 20} MB, the limit for a lexicon or "
            "a document of gold. Check that it is the right file, or split it."
        )
    return content


def read_text(path: Path, encoding: str = "utf-8") -> str:
    """The whole text as saved, line ends and byte order mark included, so that offsets hold."""
    try:
        return read_bytes(path).decode(encoding)
    except UnicodeError as error:
        raise undecodable(str(path), 0, error, SAVE_AS_UTF8) from error


def read_xml(path: Path) -> Any:
    """The root element. No DTD or entity is fetched."""
    try:
        return etree.fromstring(read_bytes(path), etree.XMLParser(remove_comments=True, **SAFE_XML))
    except etree.XMLSyntaxError as error:
        raise malformed_xml(path, error) from error


def malformed_xml(path: Path, error: Any) -> InputError:
    """The message for XML that does not parse."""
    return InputError(f"{path} is not well-formed XML: {error.msg}. Repair it or fetch it again.")
