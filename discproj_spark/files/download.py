"""Downloading a file from the web into the cache."""

import logging
import shutil
import zipfile
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from discproj_spark.errors import DiscprojError, InputError
from discproj_spark.files.addresses import redact
from discproj_spark.files.cache import cached
from discproj_spark.files.streams import open_bytes

_BUSY = (408, 429, 500, 502, 503, 504)
_TRIES = 5
_GZIP_MAGIC = b"\x1f\x8b"

log = logging.getLogger(__name__)


def download(address: str) -> Path:
    """The cached copy of the file at an http(s) address."""
    shown = redact(address)
    name = PurePosixPath(unquote(shown.partition("#")[0])).name.strip(".") or "download"

    def write(path: Path) -> None:
        log.info("Fetching %s", shown)
        try:
            is_whole = _save(address, path)
        except (OSError, ValueError) as error:  # Its text would repeat the address in full.
            status = getattr(getattr(error, "response", None), "status_code", 0)
            is_refused = 400 <= status < 500 and status not in _BUSY
            cause = f"HTTP {status}" if status else type(error).__name__
            raise (InputError if is_refused else DiscprojError)(
                f"Could not fetch {shown} ({cause}). Check the address and the network and try "
                "again, or download the file and give its path."
            ) from None
        if not is_whole:
            raise DiscprojError(f"{shown} arrived cut off or damaged {_TRIES} times. Try again.")

    return cached((shown, urlsplit(address).query), name, write)


def _save(address: str, path: Path) -> bool:
    """Whether the file arrived whole. A transfer that breaks goes on from there, if it can."""
    import requests
    from urllib3 import Retry, exceptions

    retry = Retry(_TRIES - 1, backoff_factor=0.5, status_forcelist=_BUSY, raise_on_status=False)
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
        session.headers["Accept-Encoding"] = "identity"
        rest: dict[str, str] = {}
        for _ in range(_TRIES):
            with session.get(address, headers=rest, stream=True, timeout=60) as response:
                response.raise_for_status()
                try:
                    _receive(response, path)
                except exceptions.HTTPError:
                    rest = _request_for_the_rest(response.headers, path)
                    continue
            if _is_whole(path):
                return True
            rest = {}
    return False


def _receive(response: Any, path: Path) -> None:
    """A `.gz` file's `Content-Encoding: gzip` mostly names its own compression, and no second."""
    is_gzip = path.suffix.lower() in (".gz", ".tgz")
    is_doubtful = is_gzip and "gzip" in response.headers.get("Content-Encoding", "")
    with path.open("ab" if response.status_code == 206 else "wb") as file:
        blocks = response.raw.stream(1 << 16, decode_content=not is_doubtful)
        for number, block in enumerate(blocks, 1):
            file.write(block)
            if number % 800 == 0:
                log.info("%s: %d MB", path.name, file.tell() >> 20)
    if is_doubtful and _is_whole(path):
        outer = path.rename(path.with_name("encoded.gz"))
        with open_bytes(outer) as inner, path.open("wb") as file:
            start = inner.read(len(_GZIP_MAGIC))
            if start == _GZIP_MAGIC:
                file.write(start)
                shutil.copyfileobj(inner, file)
                return
        outer.replace(path)


def _request_for_the_rest(answer: Any, path: Path) -> dict[str, str]:
    """The headers that ask for the missing bytes, provided that the file has not changed."""
    version = answer.get("ETag") or answer.get("Last-Modified")
    if not version or "Content-Encoding" in answer:
        return {}
    return {"Range": f"bytes={path.stat().st_size}-", "If-Range": version}


def _is_whole(path: Path) -> bool:
    """A server that announces no length can break off unnoticed, but a packed file shows it."""
    if path.suffix.lower() == ".zip":
        return zipfile.is_zipfile(path)
    try:
        with open_bytes(path) as stream:
            while stream.read(1 << 20):
                pass
    except InputError as error:
        if error.__cause__ is None:  # It unpacks to too much.
            raise
        return False
    return True
