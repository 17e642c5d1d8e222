"""Which spaCy pipeline parses a language, and installing the ones that we default to."""

import asyncio
import importlib
import logging
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock

from discproj_spark.errors import DiscprojError, InputError

DEFAULT_PARSERS = {"en": "en_core_web_sm", "de": "de_core_news_sm"}
"""spaCy's models are not on PyPI. These are the ones that conda-forge carries."""

_VERSION = "3.8.0"

log = logging.getLogger(__name__)


def ensure_installed(name: str) -> None:
    """Install a default pipeline on first use. Any other must be there already."""
    if Path(name, "config.cfg").is_file() or (name.isidentifier() and find_spec(name)):
        return
    advice = f"Install it with `python -m spacy download {name}`"
    if name not in DEFAULT_PARSERS.values():
        raise InputError(f"The spaCy pipeline {name} is not installed. {advice}, or fix its path.")
    from rattler.exceptions import GatewayError

    log.info("Installing the spaCy pipeline %s from conda-forge (15 MB, once)", name)
    try:
        _install(name, Path(sysconfig.get_path("purelib")))
    except (OSError, GatewayError) as error:
        raise DiscprojError(f"Could not install {name}: {error}. {advice}.") from error
    importlib.invalidate_caches()


def _install(name: str, packages: Path) -> None:
    with FileLock(packages / f".{name}.lock"), tempfile.TemporaryDirectory(dir=packages) as scratch:
        if (packages / name).exists():
            return
        with ThreadPoolExecutor(1) as thread:  # A notebook's own thread already runs an event loop.
            thread.submit(asyncio.run, _download(name, Path(scratch))).result()
        for folder in sorted(Path(scratch, "site-packages").iterdir(), reverse=True):
            folder.rename(packages / folder.name)


async def _download(name: str, folder: Path) -> None:
    import rattler
    from rattler.package_streaming import download_and_extract

    wanted = [f"spacy-model-{name} =={_VERSION}"]
    found = await rattler.Gateway().query(["conda-forge"], ["noarch"], wanted, recursive=False)
    record = next(record for records in found for record in records)
    await download_and_extract(rattler.Client(), record.url, folder, record.sha256)


if __name__ == "__main__":
    for default in DEFAULT_PARSERS.values():
        ensure_installed(default)
