"""Which spaCy pipeline parses a language, and fetching the ones that we default to.

Run as a program, it installs those in the Python environment, for one that is packed or shipped.
"""

import asyncio
import logging
import os
import shutil
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from discproj_spark.errors import DiscprojError, InputError
from discproj_spark.files.cache import cached

DEFAULT_PARSERS = {"en": "en_core_web_sm", "de": "de_core_news_sm"}
"""spaCy's models are not on PyPI. These are the ones that conda-forge carries."""

_VERSION = "3.8.0"

log = logging.getLogger(__name__)


def choose_parser(name: str, lang: str) -> str | None:
    """The pipeline that a setting stands for: `auto`, `none`, a package, or a folder's path."""
    if name in ("auto", "none"):
        return DEFAULT_PARSERS.get(lang) if name == "auto" else None
    return str(Path(name).expanduser().resolve()) if "/" in name else name


def parser_folder(name: str) -> Path:
    """The folder of a pipeline's `config.cfg`. A default one is fetched into the cache."""
    if Path(name, "config.cfg").is_file():
        return Path(name)
    if name.isidentifier() and (installed := find_spec(name)) and installed.origin:
        package = Path(installed.origin).parent
    elif name in DEFAULT_PARSERS.values():
        package = _fetched(name) / name
    else:
        package = None
    if not package or not (config := next(package.glob("*/config.cfg"), None)):
        raise InputError(
            f"The spaCy pipeline {name} is not installed. "
            f"Install it with `python -m spacy download {name}`, or fix its path."
        )
    return config.parent


def _fetched(name: str) -> Path:
    """A cached `site-packages` that holds the pipeline."""

    def fetch(folder: Path) -> None:
        from rattler.exceptions import GatewayError

        log.info("Fetching the spaCy pipeline %s from conda-forge (15 MB, once)", name)
        try:
            with ThreadPoolExecutor(1) as thread:  # A notebook's thread already runs an event loop.
                thread.submit(asyncio.run, _download(name, folder)).result()
        except (OSError, GatewayError) as error:
            raise DiscprojError(
                f"Could not fetch {name}: {error}. "
                f"Install it with `python -m spacy download {name}`."
            ) from error

    return cached((name, _VERSION), name, fetch) / "site-packages"


async def _download(name: str, folder: Path) -> None:
    import rattler
    from rattler.package_streaming import download_and_extract

    wanted = [f"spacy-model-{name} =={_VERSION}"]
    found = await rattler.Gateway().query(["conda-forge"], ["noarch"], wanted, recursive=False)
    record = next(record for records in found for record in records)
    await download_and_extract(rattler.Client(), record.url, folder, record.sha256)


if __name__ == "__main__":
    for default in DEFAULT_PARSERS.values():
        if not find_spec(default):
            shutil.copytree(_fetched(default), sysconfig.get_path("purelib"), dirs_exist_ok=True)
    os._exit(0)  # A thread of rattler's that is still at work crashes Python's own shutdown.
