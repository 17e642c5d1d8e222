"""The base of every group of settings, and the engine's, which change no result."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveFloat, PositiveInt


class NamesFile(NamedTuple):
    """Marks a setting that names a file. In a config, a path starts at the config's folder."""

    fingerprint: Callable[[Any, Any], Any] | None = None
    """From the value and the whole config to what a stamp records of the file."""
    may_be_name: bool = False
    """Whether a value that names no folder is the name of a package or a shipped model."""


class Settings(BaseModel):
    """Immutable and validated. A docstring under a field describes it in docs/settings.md."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    @classmethod
    def places(cls) -> dict[str, NamesFile]:
        """The settings that name files."""
        marks = ((key, mark) for key, field in cls.model_fields.items() for mark in field.metadata)
        return {key: mark for key, mark in marks if isinstance(mark, NamesFile)}


class SparkSettings(Settings):
    """The Spark session. Under spark-submit, its own options win."""

    master: str = "local[*]"
    """Where tasks run. `local[2]` means two cores of this machine."""
    driver_memory: str = "2g"
    """The heap of the driver's JVM. On one machine, the tasks run in it too."""
    delta_jars: bool = False
    """Fetch Delta's JARs, and so read and write through delta-spark instead of `deltalake`."""
    partitions: PositiveInt | None = None
    """Fixes the number of tasks a step. By default it follows the number of shards."""
    conf: dict[str, str] = {}
    """Further Spark properties. They are left out of `run.json`, as they may hold secrets."""


class StorageSettings(Settings):
    """How tables are committed and cleaned up."""

    commit_seconds: PositiveFloat = 180
    """A long stage commits about this often, so a crash loses about this much work."""
    keep_hours: NonNegativeInt = 72
    """A table's replaced files are deleted by the first run after this many hours."""
