"""Writing a command's output, so that neither its input nor an earlier output can be lost."""

import io
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

from discproj_spark.errors import InputError


@contextmanager
def open_output(output: Path | None, inputs: Iterable[str], *, for_eyes: bool) -> Iterator[TextIO]:
    """Standard output, or a file that replaces `output` only once it is whole.

    What is `for_eyes` keeps the terminal's encoding, and all else is UTF-8.
    """
    if output is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            encoding = None if for_eyes else "utf-8"
            sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace", newline="")
        yield sys.stdout
    elif output.exists() and not output.is_file():  # a device or a pipe
        with _open(output, output) as file:
            yield file
    else:
        if output.exists() and any(_is_same_file(name, output) for name in inputs):
            raise InputError(f"{output} is one of the files to tag. Name another for --output.")
        target = Path(os.path.realpath(output))  # A symbolic link stays, and its target changes.
        draft = target.with_name(f".{target.name}.{os.getpid()}")
        file = _open(draft, output)
        try:
            with file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def new_folder(output: Path | None) -> Iterator[Path]:
    """A folder whose files move into `output` once all are whole. No file is ever replaced."""
    if not output:
        raise InputError("This format has files for each text. Name a new folder with --output.")
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(f"{output} exists, and may hold corrections. Name a new or empty folder.")
    output.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=output) as draft:
        yield Path(draft)
        for path in Path(draft).iterdir():
            path.rename(output / path.name)


def _open(path: Path, shown: Path) -> TextIO:
    try:
        return path.open("w", encoding="utf-8", errors="backslashreplace", newline="")
    except OSError as error:
        raise InputError(f"Cannot write {shown}: {error.strerror}. Name another file.") from None


def _is_same_file(name: str, output: Path) -> bool:
    if name != "-":
        return output.samefile(name)
    with suppress(io.UnsupportedOperation):  # A standard input that is no file has no number.
        return os.path.samestat(os.fstat(sys.stdin.fileno()), output.stat())
    return False
