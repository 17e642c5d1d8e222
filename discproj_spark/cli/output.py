"""Writing a command's output, so that neither its input nor an earlier output can be lost."""

import io
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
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
        with _drafted(output) as draft, _open(draft, output) as file:
            if output.exists():
                shutil.copymode(output, draft)
            yield file


@contextmanager
def new_folder(output: Path | None) -> Iterator[Path]:
    """A folder that becomes `output` once it is whole. One that has files is never replaced."""
    if not output:
        raise InputError("This format has files for each text. Name a new folder with --output.")
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(f"{output} exists, and may hold corrections. Name a new or empty folder.")
    with _drafted(output) as draft:
        draft.mkdir(parents=True)
        yield draft


@contextmanager
def _drafted(output: Path) -> Iterator[Path]:
    """A free name for a file or folder, which becomes `output` if the block ends well.

    A symbolic link stays, and its target is replaced.
    """
    target = Path(os.path.realpath(output))
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        yield draft
        draft.replace(target)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        elif draft.exists():
            draft.unlink()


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
