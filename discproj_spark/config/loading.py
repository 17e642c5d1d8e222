"""From a TOML file, the command line's options and an earlier run to a `Config`."""

import logging
import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from difflib import get_close_matches
from functools import partial, reduce
from pathlib import Path
from typing import Any

import webencodings
from pydantic import ValidationError

from discproj_spark.config.locations import Values, from_folder, map_locations, with_table_apart
from discproj_spark.config.memory import remembered
from discproj_spark.config.migration import upgraded
from discproj_spark.config.run import BUNDLED, SAMPLE, Config
from discproj_spark.errors import InputError
from discproj_spark.files.addresses import HIDDEN, is_address, redact, with_secrets_hidden
from discproj_spark.files.fetch import fetch
from discproj_spark.files.location import Location
from discproj_spark.files.streams import read_bytes
from discproj_spark.formats.parallel.settings import Corpus
from discproj_spark.resources import resource
from discproj_spark.text.languages import language_code, language_of_file

_READ_FIRST = ("output", "lexicon", "curated")  # They decide what is taken from an earlier run.

log = logging.getLogger(__name__)


def load_config(
    file: str | None = None, options: Mapping[str, Any] | None = None, sets: Iterable[str] = ()
) -> Config:
    """The file's settings, overridden by `options`, and those by `KEY=VALUE` assignments.

    With no corpus they change the run that the output folder holds, or else the bundled sample.
    With one, only that run's curated table stays.
    """
    sets = list(sets)
    early = [each for each in sets if each.partition("=")[0].strip() in _READ_FIRST]
    given = {key: value for key, value in (options or {}).items() if value is not None}
    values = {"output": "out"} | with_table_apart(_read(file) if file else {})
    values |= with_table_apart(reduce(_assigned, early, given))
    earlier, is_continued = remembered(Location.of(str(values["output"]))), False
    before = upgraded(earlier.settings, values) if earlier else {}
    if not values.get("corpus"):
        if earlier and not earlier.is_sample and file not in (SAMPLE, f"{SAMPLE}.toml"):
            values, is_continued = _merged(before, values), True
        else:
            values = _over_the_sample(before if earlier and earlier.is_sample else {}, values)
    values = from_folder(Path.cwd(), reduce(_assigned, (s for s in sets if s not in early), values))
    if "lang" not in values:
        values["lang"] = _language_of(values["corpus"])
    lang = language_code(str(values["lang"]))
    is_same_run = earlier and not earlier.is_sample and before.get("lang") == lang
    if is_same_run and before.get("curated") and "curated" not in values:
        log.info("Keeping the curated table %s. `--lexicon none` ends it.", before["curated"])
        values["curated"] = before["curated"]
    if is_continued:
        log.info("Continuing the run in %s", values["output"])
    map_locations(values, partial(_check_location, is_logged=is_continued))
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        problems = "\n".join(map(_describe, error.errors()))
        raise InputError(f"{file}: {problems}" if file else problems) from None


def _read(name: str) -> Values:
    """A config file, or a shipped one by its bare name. Paths in it start at its own folder."""
    shipped = resource("conf", f"{name.removesuffix('.toml')}.toml")
    file = fetch(name) if Path(name).is_file() or not shipped.is_file() else shipped
    try:
        values = tomllib.loads(webencodings.decode(read_bytes(file), "utf-8", "strict")[0])
    except UnicodeError:
        raise InputError(f"The config {name} is not UTF-8. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"The config {redact(name)} is not valid TOML: {error}. "
            "Text goes in straight quotes, and a path with backslashes in single ones."
        ) from None
    if not values:
        raise InputError(f"The config {redact(name)} has no settings. Was it saved?")
    if isinstance(values.get("corpus"), dict):
        values["corpus"] = [values["corpus"]]
    folder = redact(name).rpartition("/")[0] if is_address(name) else file.absolute().parent
    return from_folder(folder, values)


def _assigned(values: Values, assignment: str) -> Values:
    """The settings after a `KEY=VALUE`. `corpus.KEY` sets the key of every corpus."""
    key, equals, text = (part.strip() for part in assignment.partition("="))
    if not equals:
        raise InputError(f"--set {key} lacks a value. Write --set KEY=VALUE.")
    value: Any = text
    if key.startswith("spark.conf."):  # Spark's own keys have dots, and its values are text.
        *tables, last = key.split(".", 2)
    else:
        *tables, last = key.split(".")
        with suppress(tomllib.TOMLDecodeError):
            value = tomllib.loads(f"value = {text}")["value"]
    values = deepcopy(values)
    places: list[Any] = [values]
    for name in tables:
        inner = [place.setdefault(name, [] if name == "corpus" else {}) for place in places]
        places = [each for one in inner for each in (one if isinstance(one, list) else [one])]
        if not places or not all(isinstance(place, dict) for place in places):
            raise InputError(f"--set {key}: there is no table of settings called {name}.")
    for place in places:
        place[last] = value
    return values


def _check_location(key: str, location: str, is_logged: bool) -> str:
    if is_logged and key != "output":
        log.info("  %s: %s", key, with_secrets_hidden(location))
    if is_address(location) and HIDDEN in location:
        raise InputError(
            f"The run reads {location}, whose secret is not remembered. "
            f"Give the whole address again, as in --set '{key}=ADDRESS'."
        )
    return location


def _over_the_sample(earlier: Values, values: Values) -> Values:
    """The values, over those of an earlier run of the sample, and those over the sample's own."""
    files = resource(SAMPLE).resolve()
    sample = _read(str(resource("conf", f"{SAMPLE}.toml"))) | {
        "corpus": [{"source": str(files / "sample.en"), "target": str(files / "sample.de")}],
        "lexicon": str(files / "connectives.txt"),
        "gold": str(files / "gold" / "gold.jsonl"),
    }
    # The sample's own files lie wherever the package was installed at the time.
    changed = {key: each for key, each in earlier.items() if BUNDLED not in str(each)}
    if language_code(str(values.get("lang", "de"))) != sample["lang"]:
        raise InputError("Name a corpus with --source and --target, or with --corpus.")
    return _merged(_merged(sample, changed), values)


def _merged(base: Values, changes: Values) -> Values:
    return base | {
        key: _merged(base[key], value)
        if isinstance(base.get(key), dict) and isinstance(value, dict)
        else value
        for key, value in changes.items()
        if key != "corpus" or value
    }


def _language_of(corpora: Any) -> str:
    with suppress(LookupError, TypeError):
        if (tag := language_of_file(corpora[0]["target"])) and language_code(tag) != "en":
            return tag
    raise InputError("Name the target language, as in --lang de.")


def _describe(problem: Any) -> str:
    *tables, last = problem["loc"] or ["config"]
    key = ".".join(str(part) for part in problem["loc"] if not isinstance(part, int))
    if problem["type"] != "extra_forbidden":
        return f"Setting {key}: {problem['msg'].removeprefix('Value error, ')}."
    group: Any = Config
    for name in tables:
        if isinstance(name, str):
            group = Corpus if name == "corpus" else group.model_fields[name].annotation
    if close := get_close_matches(last, group.model_fields, 1):
        return f"There is no setting {key}. Did you mean {close[0]}?"
    return f"There is no setting {key}. The settings there are {', '.join(group.model_fields)}."
