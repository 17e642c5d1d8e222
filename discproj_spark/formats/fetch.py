"""Turning a location into local files: a path, an address, a pattern or a member of an archive.

Whatever is downloaded or unpacked enters the cache by one rename, so it is there whole or not
at all.
"""

import hashlib
import logging
import os
import re
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from filelock import FileLock

from discproj_spark.errors import DiscprojError, InputError
from discproj_spark.formats.archives import ARCHIVE, unpack
from discproj_spark.formats.streams import EXPANSION, files_in, open_bytes, plain_name

_WILDCARDS = {"**/": "((?:.*/)?)", "**": "(.*)", "*": "([^/]*)", "?": "([^/])"}
_WILDCARD = re.compile(r"(\*\*/|\*\*|\*|\?)")

log = logging.getLogger(__name__)


class Found(NamedTuple):
    """A file that a pattern matches."""

    name: str
    """Its path below the pattern's fixed folders."""
    key: tuple[str, ...]
    """What the wildcards stood for."""
    path: Path


def redact(location: str) -> str:
    """The location without the password or signed query that an address may carry."""
    if "://" not in location:
        return location
    return re.sub(r"(?<=://)[^?#]*@", "", re.sub(r"^(https?://[^?]*)\?[^#]*", r"\1", location))


def is_pattern(location: str) -> bool:
    """Whether it has `*` or `?` for wildcards. Brackets are always part of the name."""
    outer, member = _split_member(location)
    return bool(_WILDCARD.search(member if _is_web(outer) else location)) and not _exists(location)


def fetch(location: str | Path, expansion: int = EXPANSION) -> Path:
    """The local file or folder. An archive gives its folder, and `ARCHIVE#NAME` what is in it."""
    location = str(location)
    if is_pattern(location):
        first, *others = fetch_all(location, expansion)
        if others:
            raise InputError(f"{redact(location)} matches several files. Name one of them.")
        return first.path
    outer, member = _split_member(location)
    path = _download(outer) if _is_web(outer) else _copy(outer) if _is_s3(outer) else _local(outer)
    if not (ARCHIVE.search(path.name) and path.is_file()):
        return path
    stamp = [path.resolve(), path.stat().st_size, path.stat().st_mtime_ns]
    root = _cached(stamp, "files", lambda folder: unpack(path, folder, expansion))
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
        fixed = _WILDCARD.split(pattern)[0].rpartition("/")
        folder, rest = fixed[0] + fixed[1], pattern[len(fixed[0] + fixed[1]) :]
        found = _glob_s3(folder, rest) if _is_s3(folder) else _glob(_local(folder or "."), rest)
    if not found:
        raise InputError(f"No file matches {redact(pattern)}. Check the pattern.")
    return found


def cache_folder() -> Path:
    """Where downloads and unpacked archives are kept."""
    import pooch

    return Path(os.environ.get("DISCPROJ_CACHE") or pooch.os_cache("discproj")).expanduser()


def _is_web(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def _is_s3(location: str) -> bool:
    return location.lower().startswith(("s3://", "s3a://"))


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
    elif "://" in location:
        raise InputError(f"Cannot read {redact(location)}. Give a path, or http(s):// or s3://.")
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


def _cached(key: object, name: str, make: Callable[[Path], object]) -> Path:
    """The cache's file or folder for the key, which `make` writes if it is not there yet."""
    path = cache_folder().absolute() / hashlib.sha256(repr(key).encode()).hexdigest()[:20] / name
    if path.exists():
        return path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write to {cache_folder()}: {error.strerror}. Set DISCPROJ_CACHE to a folder "
            "for downloads."
        ) from error
    with FileLock(path.parent / ".lock"), tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        if not path.exists():
            make(Path(scratch, name))
            Path(scratch, name).rename(path)
    return path


class _Progress:
    """A progress bar as pooch expects one, which logs a line every few seconds."""

    def __init__(self, name: str) -> None:
        self._name, self._logged = name, time.monotonic()
        self.total = self._done = 0

    def update(self, size: int) -> None:
        self._done += size
        if time.monotonic() > self._logged + 5:
            self._logged = time.monotonic()
            whole = f" of {self.total >> 20}" if self.total else ""
            log.info("%s: %d%s MB", self._name, self._done >> 20, whole)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        log.info("Fetched %s", self._name)


def _download(address: str) -> Path:
    shown = redact(address)
    name = PurePosixPath(unquote(shown.partition("#")[0])).name.strip(".") or "download"

    def download(path: Path) -> None:
        import pooch

        log.info("Fetching %s", shown)
        as_stored = {"Accept-Encoding": "identity"}
        downloader = pooch.HTTPDownloader(_Progress(name), 1 << 16, timeout=60, headers=as_stored)
        try:
            downloader(address, str(path), None)
        except (OSError, ValueError) as error:  # Its text would repeat the address in full.
            response = getattr(error, "response", None)
            refused = response is not None and 400 <= response.status_code < 500
            cause = type(error).__name__ if response is None else f"HTTP {response.status_code}"
            raise (InputError if refused else DiscprojError)(
                f"Could not fetch {shown} ({cause}). Check the address and the network and try "
                "again, or download the file and give its path."
            ) from None
        if not _is_whole(path):
            raise DiscprojError(f"{shown} arrived cut off or damaged. Try again.")

    return _cached(re.sub(r"(?<=://)[^/]*@", "", address), name, download)


def _is_whole(path: Path) -> bool:
    """A server that announces no length can break off unnoticed, but a packed file shows it."""
    import zipfile

    if path.suffix.lower() == ".zip":
        return zipfile.is_zipfile(path)
    packed = path.with_suffix(".gz") if path.suffix.lower() == ".tgz" else path
    if plain_name(packed) == packed:
        return True
    try:
        with open_bytes(path.rename(packed)) as stream:
            while stream.read(1 << 20):
                pass
    except InputError as error:
        if error.__cause__ is None:
            raise
        return False
    packed.rename(path)
    return True


def _bucket(address: str) -> tuple[Any, str]:
    """The file system, set up from the standard AWS_* variables, and the path in it."""
    from pyarrow.fs import FileSystem

    bucket, _, key = address.partition("://")[2].partition("/")
    filesystem, name = FileSystem.from_uri(f"s3://{bucket}")
    return filesystem, f"{name}/{key}".rstrip("/")


def _listing(address: str) -> tuple[Any, dict[str, Any]]:
    """The objects below an address by name; the name is empty if the address is one itself."""
    from pyarrow.fs import FileSelector

    try:
        filesystem, path = _bucket(address)
        if (info := filesystem.get_file_info(path)).is_file:
            return filesystem, {"": info}
        infos = filesystem.get_file_info(FileSelector(path, recursive=True))
    except (OSError, ValueError) as error:
        cause = type(error).__name__ if redact(address) != address else error
        raise InputError(
            f"Cannot read {redact(address)} ({cause}). Check the address and the AWS_* variables."
        ) from None
    files = {info.path[len(path) + 1 :]: info for info in infos if info.is_file}
    return filesystem, {name: files[name] for name in sorted(files) if ".." not in name.split("/")}


def _mirror(filesystem: Any, objects: dict[str, Any], address: str) -> Path:
    def copy(root: Path) -> None:
        log.info("Fetching %s", redact(address))
        for name, info in objects.items():
            path = root / name.lstrip("/")
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with filesystem.open_input_file(info.path) as source, path.open("wb") as file:
                    source.download(file, buffer_size=8 << 20)
            except OSError as error:
                raise DiscprojError(f"Could not fetch {info.path}: {error}. Try again.") from error

    stamps = [(info.path, info.size, info.mtime_ns) for info in objects.values()]
    return _cached(stamps, PurePosixPath(redact(address)).name, copy)


def _copy(address: str) -> Path:
    return _mirror(*_listing(address), address)


def _glob_s3(folder: str, pattern: str) -> list[Found]:
    filesystem, objects = _listing(folder)
    return [
        Found(name, key, _mirror(filesystem, {"": objects[name]}, folder + name))
        for name, key in _matching(objects, pattern).items()
    ]
