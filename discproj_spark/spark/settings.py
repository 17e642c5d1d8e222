"""Settings for the engine and the table store. None of them changes a result."""

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from discproj_spark.settings import Settings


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
    conf: dict[str, str] = {}  # noqa: RUF012
    """Further Spark properties. They are left out of `run.json`, as they may hold secrets."""


class StorageSettings(Settings):
    """How tables are committed and cleaned up."""

    commit_seconds: PositiveFloat = 180
    """A long stage commits about this often, so a crash loses about this much work."""
    keep_hours: NonNegativeInt = 72
    """A table's replaced files are deleted by the first run after this many hours."""
