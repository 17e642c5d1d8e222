"""What a setting that names a file stands for in a stamp: the content, wherever it lies."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from discproj_spark.corpus.expansion import expand
from discproj_spark.errors import InputError
from discproj_spark.files.fetch import fetch
from discproj_spark.formats.annotated.gold import gold_to_score
from discproj_spark.formats.lexicons.lists import read_list
from discproj_spark.formats.parallel.settings import Corpus
from discproj_spark.lexicon.english import ENGLISH_LIST
from discproj_spark.resources import resource
from discproj_spark.tagging.loading import SHIPPED, model_folder
from discproj_spark.text.parser_models import parser_folder


def of_corpora(corpora: list[Corpus], config: Any) -> list[dict[str, Any]]:
    """Each file's settings and checksums."""
    return [
        each.model_dump(exclude=set(Corpus.places())) | {"files": list(map(_content, each.files))}
        for corpus in corpora
        for each in expand(corpus, config.lang_tag or config.lang, config.limits)
    ]


def of_list(location: str, _: Any) -> dict[str, str]:
    """By the entries, so that a bad file is refused before any work."""
    return _as_read(location, read_list)


def of_gold(location: str, config: Any) -> dict[str, str]:
    """By the documents, since gold may point to other files."""
    return _as_read(location, lambda at: gold_to_score(at, config.lang))


def of_english_model(name: str, _: Any) -> list[dict[str, str]]:
    """The model's files, and the inventory that widens it."""
    own = _content(resource("models")) | {"name": name} if name in SHIPPED else None
    return [own or _content(model_folder(name)), _content(resource(ENGLISH_LIST))]


def of_parser(name: str, _: Any) -> dict[str, str]:
    """The pipeline's files, and the name or folder by which models will look for it."""
    return _content(parser_folder(name)) | {"name": name}


def _as_read(location: str, read: Callable[[str], object]) -> dict[str, str]:
    checksum = hashlib.sha256(repr(read(location)).encode()).hexdigest()
    return {"name": fetch(location).name, "digest": checksum[:16]}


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
