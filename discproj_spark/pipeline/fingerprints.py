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
from discproj_spark.resources import resource
from discproj_spark.tagging.model import load_model, locate_model
from discproj_spark.text.parser_models import ensure_installed

SHIPPED_INVENTORY = "english_connectives.tsv"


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
                corpora = (
                    each for c in config.corpus for each in expand(c, config.lang, config.limits)
                )
                where = {"source", "target", "path", "links"}
                return [
                    c.model_dump(exclude=where) | {"files": list(map(_content, c.files))}
                    for c in corpora
                ]
            case "lexicon" | "english_connectives" | "gold" if value:
                # By what is read: gold may point to other files, and a bad file is refused early.
                read = read_gold if key == "gold" else read_lexicon
                return {"name": fetch(value).name, "digest": digest(repr(read(value)))}
            case "english_model":
                _check_english_model(config)
                return [_content(locate_model(value)), _content(resource(SHIPPED_INVENTORY))]
            case "source_parser" | "target_parser" if value != "none":
                ensure_installed(value)
                return _content(Path(value)) if Path(value).is_dir() else _package(value)
        return value


def _check_english_model(config: Config) -> None:
    model = load_model(locate_model(config.english_model))
    if (model.lang, model.kind) != ("en", "classifier"):
        raise InputError(
            f"english_model names a {model.kind} for {model.lang!r}. "
            "Name `en`, or a model made by `discproj train --lang en`."
        )
    if model.parser and Path(model.parser).name != Path(config.source_parser).name:
        raise InputError(
            f"The English tagger learnt from the parses of {model.parser}, but source_parser is "
            f"{config.source_parser}. Set source_parser to the former, or train a new tagger."
        )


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
