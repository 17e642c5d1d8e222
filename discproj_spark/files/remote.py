"""Copying files from S3 and HDFS into the cache."""

import logging
import shutil
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from discproj_spark.errors import DiscprojError, InputError
from discproj_spark.files.addresses import redact
from discproj_spark.files.cache import cached
from discproj_spark.files.location import Location

log = logging.getLogger(__name__)


def list_objects(address: str) -> tuple[Any, dict[str, Any]]:
    """The store, and the objects below an address by name. One at the address has no name."""
    location = Location.of(address)
    try:
        info = location.filesystem.get_file_info(location.path)
        objects = {"": info} if info.is_file else dict(location.files())
    except OSError as error:
        kind = InputError if isinstance(error, PermissionError) else DiscprojError
        raise kind(f"Cannot read {address}: {error}. {location.advice}") from error
    if not objects:
        raise InputError(f"There is nothing at {address}. Check the address.")
    return location.filesystem, {n: info for n, info in objects.items() if ".." not in n.split("/")}


def mirror(address: str, store: Any, objects: Mapping[str, Any]) -> Path:
    """The cached copy of listed objects. It is made anew when a size or a time has changed."""

    def write(root: Path) -> None:
        log.info("Fetching %s", redact(address))
        for name, info in objects.items():
            path = root / name.lstrip("/")
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with store.open_input_file(info.path) as source, path.open("wb") as file:
                    shutil.copyfileobj(source, file, 8 << 20)
            except OSError as error:
                raise DiscprojError(f"Could not fetch {info.path}: {error}. Try again.") from error

    stamps = [(info.path, info.size, info.mtime_ns) for info in objects.values()]
    return cached(address.rstrip("/"), PurePosixPath(address).name, write, stamps)
