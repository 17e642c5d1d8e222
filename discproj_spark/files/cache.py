"""Where downloads and unpacked archives are kept. Each is there whole or not at all."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_dir

from discproj_spark.errors import InputError


def cached(key: object, name: str, make: Callable[[Path], object], version: object = "") -> Path:
    """The cache's file or folder for the key, which `make` writes if it is not there yet.

    A new version takes the place of the old one.
    """
    root = Path(os.environ.get("DISCPROJ_CACHE") or user_cache_dir("discproj")).expanduser()
    path = root.absolute() / _digest(key) / name
    mark = path.parent / f".{_digest(version)}.version"
    if mark.exists() and path.exists():
        return path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write to {root}: {error.strerror}. Set DISCPROJ_CACHE to another folder."
        ) from error
    with FileLock(path.parent / ".lock"), tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        if not (mark.exists() and path.exists()):
            make(Path(scratch, name))
            for old in filter(Path.exists, [*path.parent.glob(".*.version"), path]):
                old.rename(Path(scratch, f"old-{old.name}"))
            Path(scratch, name).rename(path)
            mark.touch()
    return path


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:20]
