"""The settings that name files, as plain data: finding them, and making their paths absolute."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from discproj_spark.config.run import NONE, Config
from discproj_spark.corpus import Corpus
from discproj_spark.files.addresses import is_address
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
