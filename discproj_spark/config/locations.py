"""The settings that name files, as plain data: finding them, and what they stand for."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from discproj_spark.config.run import NONE, Config
from discproj_spark.errors import InputError
from discproj_spark.files.addresses import HIDDEN, is_address
from discproj_spark.formats.lexicons.lists import read_list
from discproj_spark.formats.parallel.settings import Corpus
from discproj_spark.settings import Settings
from discproj_spark.tagging.loading import SHIPPED

Values = dict[str, Any]
"""Settings as TOML or JSON data, before validation."""


def map_locations(
    values: Values, change: Callable[[str, str], str], group: type[Settings] = Config
) -> Values:
    """The settings with `change(key, location)` in place of each location."""

    def changed(key: str, value: Any) -> Any:
        if isinstance(value, list):
            return [changed(key, each) for each in value]
        if isinstance(value, dict):
            return map_locations(value, lambda inner, at: change(f"{key}.{inner}", at), Corpus)
        return change(key, value) if isinstance(value, str) and value not in ("", NONE) else value

    return values | {key: changed(key, values[key]) for key in group.places() if key in values}


def from_folder(folder: Path | str, values: Values) -> Values:
    """The settings with each relative path made absolute. `folder` may be an address."""
    names = {key for key, place in Config.places().items() if place.may_be_name}

    def absolute(key: str, location: str) -> str:
        if is_address(location):
            return location
        path = os.path.expanduser(location)  # noqa: PTH111 (never raises)
        if key in names and (location in SHIPPED or not Path(folder, path).is_dir()):
            return location
        if isinstance(folder, str) and not path.startswith("/"):
            return f"{folder}/{path}"
        return os.path.normpath(Path(folder, path))

    return map_locations(values, absolute)


def with_table_apart(values: Values) -> Values:
    """A curated table given as `lexicon` becomes `curated`, so that it displaces no list."""
    if values.get("lexicon") in ("", NONE):
        return {"curated": NONE} | values
    if not names_a_table(values):
        return values
    return {"curated" if key == "lexicon" else key: value for key, value in values.items()}


def names_a_table(values: Values) -> bool | None:
    """Whether `lexicon` does. None if it cannot be read, which the run reports at its start."""
    location = from_folder(Path.cwd(), {"lexicon": values.get("lexicon")})["lexicon"]
    if not isinstance(location, str) or location.endswith(".xml") or HIDDEN in location:
        return False
    try:
        return read_list(location).is_curated
    except InputError:
        return None
