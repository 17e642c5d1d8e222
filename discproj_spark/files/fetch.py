"""The local files of a location: a path, an address, a pattern or a member of an archive."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from discproj_spark.errors import InputError
from discproj_spark.files.addresses import STORE, WEB, is_address, redact
from discproj_spark.files.archives import ARCHIVE, unpack
from discproj_spark.files.cache import cached
from discproj_spark.files.download import download
from discproj_spark.files.remote import list_objects, mirror
from discproj_spark.files.streams import EXPANSION, files_in

_WILDCARDS = {"**/": "((?:.*/)?)", "**": "(.*)", "*": "([^/]*)", "?": "([^/])"}
_WILDCARD = re.compile(r"(\*\*/|\*\*|\*|\?)")


class Found(NamedTuple):
    """A file that a pattern matches."""

    name: str
    """Its path below the pattern's fixed folders."""
    key: tuple[str, ...]
    """What the wildcards stood for."""
    path: Path


def is_pattern(location: str) -> bool:
    """Whether it has `*` or `?` for wildcards. Brackets are always part of the name."""
    outer, member = _split_member(location)
    name = member if WEB.match(outer) else location
    return bool(_WILDCARD.search(name)) and not _exists(location)


def fetch(location: str | Path, expansion: int = EXPANSION) -> Path:
    """The local file or folder. An archive gives its folder, and `ARCHIVE#NAME` what is in it."""
    location = str(location)
    if is_pattern(location):
        first, *others = fetch_all(location, expansion)
        if others:
            raise InputError(f"{redact(location)} matches several files. Name one of them.")
        return first.path
    outer, member = _split_member(location)
    if STORE.match(outer):
        path = mirror(outer, *list_objects(outer))
    else:
        path = download(outer) if WEB.match(outer) else _local(outer)
    if not (ARCHIVE.search(path.name) and path.is_file()):
        return path
    stamp = [path.stat().st_size, path.stat().st_mtime_ns]
    root = cached(path.resolve(), "files", lambda folder: unpack(path, folder, expansion), stamp)
    inside = list(root.iterdir())
    top = inside[0] if len(inside) == 1 and inside[0].is_dir() else root
    for found in (top / member, root / member):
        if found.exists() and found.resolve().is_relative_to(root.resolve()):
            return found
    names = ", ".join(sorted(path.name for path in top.iterdir())[:8])
    raise InputError(f"{redact(outer)} has no member {member}. Name one that it has: {names}.")


def fetch_all(pattern: str, expansion: int = EXPANSION) -> list[Found]:
    """The files that a pattern matches, in order of name."""
    outer, member = _split_member(pattern)
    if member:
        found = _glob(fetch(outer, expansion), member)
    else:
        fixed = _WILDCARD.split(pattern)[0].rfind("/") + 1
        folder, rest = pattern[:fixed], pattern[fixed:]
        found = (
            _glob_store(folder, rest) if STORE.match(folder) else _glob(_local(folder or "."), rest)
        )
    if not found:
        raise InputError(f"No file matches {redact(pattern)}. Check the pattern.")
    return found


def has_files(location: str) -> bool:
    """Whether a local path, pattern or archive is there. Nothing is unpacked."""
    outer = _split_member(location)[0]
    try:
        return _exists(outer) or (is_pattern(outer) and bool(fetch_all(outer)))
    except InputError:
        return False


def _exists(location: str) -> bool:
    return os.path.exists(os.path.expanduser(location))  # noqa: PTH110, PTH111 (never raises)


def _split_member(location: str) -> tuple[str, str]:
    outer, _, member = location.rpartition("#")
    if ARCHIVE.search(redact(outer)) and not _exists(location):
        return outer, member
    return location, ""


def _local(location: str) -> Path:
    if location.startswith("file://"):
        location = unquote(urlsplit(location).path)
    elif is_address(location):
        raise InputError(
            f"Cannot read {redact(location)}. Give a path, or http(s)://, s3:// or hdfs://."
        )
    if not _exists(location):
        raise InputError(f"{location} does not exist. Check the path.")
    return Path(location).expanduser()


def _matching(names: Iterable[str], pattern: str) -> dict[str, tuple[str, ...]]:
    regex = "".join(_WILDCARDS.get(part) or re.escape(part) for part in _WILDCARD.split(pattern))
    return {name: found.groups() for name in sorted(names) if (found := re.fullmatch(regex, name))}


def _glob(folder: Path, pattern: str) -> list[Found]:
    files = files_in(folder, "**/*" if "**" in pattern else "*/" * pattern.count("/") + "*")
    names = (path.relative_to(folder).as_posix() for path in files)
    return [Found(name, key, folder / name) for name, key in _matching(names, pattern).items()]


def _glob_store(folder: str, pattern: str) -> list[Found]:
    store, objects = list_objects(folder)
    return [
        Found(name, key, mirror(folder + name, store, {"": objects[name]}))
        for name, key in _matching(objects, pattern).items()
    ]
