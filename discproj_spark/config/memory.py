"""A run's folder remembers its settings, so that `--output RUN` alone continues it."""

import json
import os
from typing import Any, NamedTuple

from discproj_spark.config.locations import Values, map_locations
from discproj_spark.config.migration import without_old_defaults
from discproj_spark.config.run import Config
from discproj_spark.errors import InputError
from discproj_spark.files.addresses import is_address, with_secrets_hidden
from discproj_spark.files.fetch import has_files
from discproj_spark.files.location import Location

_RECORD = ".discproj/settings.json"
_FORMAT = 2


class Remembered(NamedTuple):
    """The settings that a run was given. Defaults are left out, so that they follow upgrades."""

    settings: Values
    is_sample: bool

    @classmethod
    def of(cls, config: Config) -> "Remembered":
        """What is remembered of a config."""
        return cls(public_settings(config, only_given=True), config.is_sample)

    def record(self) -> dict[str, Any]:
        """As `settings.json` and `run.json` hold it."""
        return {"format": _FORMAT, "sample": self.is_sample, "given": self.settings}


def public_settings(config: Config, *, only_given: bool = False) -> Values:
    """The settings as JSON data, without Spark's properties and the secrets of addresses."""
    values = config.model_dump(mode="json", exclude={"spark": {"conf"}}, exclude_unset=only_given)
    return map_locations(values, lambda _, location: with_secrets_hidden(location))


def remember(run: Location, settings: Remembered) -> None:
    """Keep the settings for the next run."""
    (run / _RECORD).write(json.dumps(settings.record(), indent=1).encode())


def remembered(run: Location) -> Remembered | None:
    """The settings of the folder's run, finished or not. A copy may have only `run.json`."""
    for name in (_RECORD, "run.json"):
        record = (run / name).read_json()
        if "sample" in record and (given := record.get("given") or record.get("settings")):
            given = given if "format" in record else without_old_defaults(given)
            return Remembered(_moved_with(run, given), record["sample"])
    return None


def _moved_with(run: Location, settings: Values) -> Values:
    """Where a run was copied or moved together with its files, the paths follow it."""
    origin = settings.get("output", "out")
    if not run.is_local or is_address(origin) or os.path.realpath(origin) == run.path:
        return settings

    def moved(_: str, location: str) -> str:
        # 0.1.0 kept paths as typed. They can be related only if both are relative, or neither is.
        if is_address(location) or location.startswith("/") != origin.startswith("/"):
            return location
        copy = os.path.normpath(f"{run.path}/{os.path.relpath(location, origin)}")
        return copy if has_files(copy.replace("{lang}", settings["lang"])) else location

    return map_locations(settings, moved)


def check_replacement(run: Location, config: Config, *, overwrite: bool) -> None:
    """Refuse to replace a run by the sample or, unless told to, by one of another language."""
    if not (run / "delta" / "pairs" / "_delta_log").exists() and not (run / "parquet").exists():
        return
    earlier = remembered(run)
    if config.is_sample and not (earlier and earlier.is_sample):
        raise InputError(
            f"{run} holds another run, which the bundled sample must not replace. "
            "Name that run's corpus to continue it, or choose another output."
        )
    if earlier and (lang := earlier.settings["lang"]) != config.lang and not overwrite:
        raise InputError(
            f"{run} holds a run for {lang}, not {config.lang}. "
            "Choose another output, or add --overwrite to replace it."
        )
