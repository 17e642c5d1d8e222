"""What a setting stands for. One that names a file stands for that file's content."""

import hashlib
import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

from discproj_spark.config import Config
from discproj_spark.errors import InputError
from discproj_spark.formats.corpus import expand
from discproj_spark.formats.fetch import fetch
from discproj_spark.formats.gold import read_gold
from discproj_spark.formats.lexicon import read_lexicon
from discproj_spark.tagging.model import locate_model
from discproj_spark.text.parser_models import ensure_installed


def digest(value: Any) -> str:
    """A short name for JSON data."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


class Fingerprints:
    """Each top-level setting as JSON data that changes whenever a result might."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._known: dict[str, Any] = {}

    def __getitem__(self, key: str) -> Any:
        if key not in self._known:
            self._known[key] = self._of(key)
        return self._known[key]

    def _of(self, key: str) -> Any:
        config = self._config
        value = config.model_dump(mode="json")[key]
        match key:
            case "corpus":
                corpora = (each for c in config.corpus for each in expand(c, config.lang))
                where = {"source", "target", "path", "links", "backward_links"}
                return [
                    c.model_dump(exclude=where) | {"files": list(map(_content, c.files))}
                    for c in corpora
                ]
            case "lexicon" | "english_connectives" if value:
                read_lexicon(fetch(value))  # A bad list is refused now, not after the parsing.
                return _content(fetch(value))
            case "gold" if value:
                gold = fetch(value)  # Stand-off gold has its texts in other files.
                return {"name": gold.name, "digest": digest(repr(read_gold(gold)))}
            case "english_model":
                return _content(locate_model(value))
            case "source_parser" | "target_parser" if value != "none":
                ensure_installed(value)
                return _content(Path(value)) if Path(value).is_dir() else _package(value)
        return value


def _package(name: str) -> dict[str, str]:
    return {"name": name, "version": version(name)}


def _content(path: Path) -> dict[str, str]:
    """The name and the SHA-256 of a file, or of all the files in a folder."""
    if path.is_dir():
        inside = [_content(each) for each in sorted(path.iterdir())]
        return {"name": path.name, "sha256": hashlib.sha256(repr(inside).encode()).hexdigest()}
    try:
        with path.open("rb") as file:
            return {"name": path.name, "sha256": hashlib.file_digest(file, "sha256").hexdigest()}
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
