"""Opening files, compressed or not, with errors that name the file and the line."""

import bz2
import codecs
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedReader, BytesIO, RawIOBase
from itertools import chain
from pathlib import Path
from typing import IO, Any

import webencodings
from lxml import etree

from discproj_spark.errors import InputError

LONGEST_LINE = 1 << 20
LARGEST_FILE = 64 << 20
"""The most bytes of a file that is read whole: a lexicon, or one document of gold."""

EXPANSION = 200
"""How many times its own size a compressed file may unpack to. Text makes about four."""
_ALWAYS_ALLOWED = 64 << 20
_CHUNK = 1 << 16

SAFE_XML: dict[str, Any] = {"resolve_entities": False, "no_network": True, "load_dtd": False}

DAMAGE = (EOFError, zlib.error, lzma.LZMAError)
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_WRITTEN_BY_A_RUN = (
    "delta", "parquet", "models", "previous", "run.json", "report.html",
    "lexicon.tsv", "lexicon.xml", "lexicon.meta.json", "suggestions.tsv",
)  # fmt: skip
SAVE_AS_UTF8 = "Save the file as UTF-8."


def plain_name(path: Path) -> Path:
    """The path without the suffix of its compression."""
    return path.with_suffix("") if path.suffix.lower() in _OPENERS else path


def suffix(path: Path) -> str:
    """The suffix that tells the format: ".tsv" for "a.TSV.gz"."""
    return plain_name(path).suffix.lower()


def files_in(folder: Path, pattern: str = "**/*") -> list[Path]:
    """The files in order of name, but for hidden ones, macOS' zip's and Office's locks.

    A search of all subfolders also leaves out what runs wrote, which is no input.
    """
    found = sorted(folder.glob(pattern), key=lambda path: path.parts)
    runs = {path.parent for path in found if "**" in pattern and _marks_a_run(path)}
    if folder in runs:
        runs = runs - {folder} | {folder / name for name in _WRITTEN_BY_A_RUN}
    depth = len(folder.parts)
    return [
        path
        for path in found
        if not any(part.startswith((".", "__MACOSX", "~$")) for part in path.parts[depth:])
        and not (runs and runs.intersection([path, *path.parents]))
        and path.is_file()
    ]


def _marks_a_run(path: Path) -> bool:
    return path.name == ".discproj" or (
        path.name == "run.json" and path.with_name("parquet").is_dir()
    )


class Allowance:
    """Counts what a compressed file unpacks to, and stops a decompression bomb."""

    def __init__(self, path: Path, expansion: int) -> None:
        self._path, self._expansion = path, expansion
        self._left = max(_ALWAYS_ALLOWED, expansion * path.stat().st_size)

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise InputError(
                f"{self._path} unpacks to more than {self._expansion} times its size, which text "
                "does not. If you trust it, unpack it yourself or raise limits.expansion."
            )


class _Counted(RawIOBase):
    def __init__(self, stream: Any, allowance: Allowance) -> None:
        self._stream, self._allowance = stream, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._stream.readinto(buffer)
        self._allowance.spend(size)
        return size


@contextmanager
def open_bytes(path: Path, expansion: int = EXPANSION) -> Iterator[IO[bytes]]:
    """The file's content, decompressed as its suffix says."""
    opener = _OPENERS.get(path.suffix.lower().replace(".tgz", ".gz"))
    try:
        with (opener or open)(path, "rb") as stream:
            yield BufferedReader(_Counted(stream, Allowance(path, expansion))) if opener else stream
    except (OSError, *DAMAGE) as error:
        if cause := getattr(error, "strerror", None):
            raise InputError(f"Cannot read {path}: {cause}. Check the path.") from error
        raise InputError(
            f"{path} is not a whole {path.suffix} file ({error}). Fetch it again or, "
            f"if it is plain text, take {path.suffix} off its name."
        ) from error


def read_chunks(stream: IO[bytes], name: str, encoding: str, advice: str) -> Iterator[str]:
    """The text in pieces, with its own line ends. A byte order mark overrides `encoding`.

    The mark of UTF-8 stays in the text and that of UTF-16 does not, as with Python's `open`.
    """
    try:
        "a".encode(encoding)  # "hex" and "rot13" are codecs, but not of text.
        codec = codecs.lookup(encoding)
    except LookupError:
        raise InputError(f"{name}: the encoding {encoding} is unknown. {advice}") from None
    decoder = webencodings.IncrementalDecoder(webencodings.Encoding(codec.name, codec), "strict")
    data = stream.read(_CHUNK)
    mark = "\ufeff" if data.startswith(codecs.BOM_UTF8) and codec.name == "utf-8" else ""
    lines = 0
    try:
        while True:
            if chunk := mark + decoder.decode(data, final=not data):
                if not lines and chunk.count("\0", 0, 64) > 1:
                    raise InputError(f"{name} is binary or UTF-16, not {encoding}. {advice}")
                lines += chunk.count("\n")
                yield chunk
            if not data:
                return
            data, mark = stream.read(_CHUNK), ""
    except UnicodeDecodeError as error:
        line = lines + error.object.count(b"\n", 0, error.start) + 1
        byte = error.object[error.start]
        raise InputError(
            f"{name}, line {line}: byte 0x{byte:02x} is not {error.encoding}. {advice}"
        ) from error
    except UnicodeError as error:
        raise InputError(f"{name} is not in {encoding}: {error}. {advice}") from error


def read_lines(
    path: Path,
    encoding: str = "utf-8",
    *,
    longest: int = LONGEST_LINE,
    expansion: int = EXPANSION,
    advice: str = SAVE_AS_UTF8,
    trim: str = "\r",
) -> Iterator[str]:
    """The lines without their ends. A carriage return ends a line only where no line feed does.

    A line above `longest` characters is cut, so that memory stays bounded, but stays above
    `longest`, so that the caller can tell.
    """
    with open_bytes(path, expansion) as stream:
        chunks = read_chunks(stream, str(path), encoding, advice)
        first = next(chunks, "").removeprefix("\ufeff")
        end = "\r" if "\n" not in first and "\r" in first[:-1] else "\n"
        unfinished = ""
        for chunk in chain([first], chunks):
            *lines, unfinished = (unfinished + chunk).split(end)
            unfinished = unfinished[: longest + 2]
            yield from [line[: longest + 2].rstrip(trim) for line in lines]
        if unfinished:
            yield unfinished.rstrip(trim)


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
    return "".join(read_chunks(BytesIO(read_bytes(path)), str(path), encoding, SAVE_AS_UTF8))


def read_xml(path: Path) -> Any:
    """The root element. No DTD or entity is fetched."""
    try:
        return etree.fromstring(read_bytes(path), etree.XMLParser(remove_comments=True, **SAFE_XML))
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"{path} is not well-formed XML: {error.msg}. Repair it or fetch it again."
        ) from error
