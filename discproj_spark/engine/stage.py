"""What a stage is: a function from tables to tables, and all that its result depends on."""

import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from typing import Any, TypeVar

from pyspark import Broadcast
from pyspark.sql import SparkSession

from discproj_spark.config import Config
from discproj_spark.engine.store import StoredTable
from discproj_spark.schemas import tables

T = TypeVar("T")


@dataclass(frozen=True)
class Job:
    """What a stage gets besides its tables."""

    session: Callable[[], SparkSession]
    config: Config
    """Only the settings that the stage declares can be read."""
    earlier: Mapping[str, StoredTable]
    """The stage's own tables, as it last left them."""
    derived: Any = None
    """What the stage's `derive` gave."""

    @property
    def spark(self) -> SparkSession:
        """Started on first use, so that a stage that works on the driver needs no JVM."""
        return self.session()

    def ship(self, model: T) -> Broadcast[T]:
        """Send a model to the executors. Each worker unpickles it once, on first use."""
        return self.spark.sparkContext.broadcast(model)


def digest(value: Any) -> str:
    """A short name for JSON data."""
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def shard_name(texts: bytes, labels: bytes) -> str:
    """A digest of a shard's texts, and one of all else that it holds, such as ids and metadata."""
    return f"{sha256(texts).hexdigest()[:16]}_{sha256(labels).hexdigest()[:8]}"


def texts_of(shard: str) -> str:
    """The part of a shard's name that stands for its texts."""
    return shard.partition("_")[0]


@dataclass(frozen=True, eq=False)
class Stage:
    """A step of the pipeline. Make one with `@stage`."""

    function: Callable[..., Any]
    """Gives its table as `Rows` or `Mapped`, or several as a tuple in the order of `writes`."""
    writes: Sequence[str]
    settings: Sequence[str] = ()
    """The config's top-level keys that it reads. A file counts by its content."""
    version: int = 1
    """Goes up when the same input would give another result."""
    derive: Callable[[Config, int], Any] = lambda *_: None
    """From the whole config and the number of pairs to all else that sways the result, as JSON."""
    long: bool = False
    """Whether it commits as it goes."""
    texts_only: bool = False
    """Whether its result is kept when only the pairs' names or metadata change."""
    check: Callable[[Config], object] = lambda _: None
    """Refuses settings that would stop the stage, before the run does any work."""

    @property
    def name(self) -> str:
        """The name that `--stage` takes."""
        return self.function.__name__

    @property
    def reads(self) -> list[str]:
        """The input tables: the function's parameters after the job."""
        return list(inspect.signature(self.function).parameters)[1:]

    @property
    def is_source(self) -> bool:
        """Whether it reads files and no table. It cuts the shards, and gives each with its name."""
        return not self.reads

    @property
    def by_shard(self) -> bool:
        """Whether each shard of its output follows from the same shard of its inputs."""
        return not self.is_source and all(tables()[name].by_shard for name in self.writes)

    def stamp(
        self, setting: Callable[[str], Any], derived: Any, inputs: dict[str, str], shards: list[str]
    ) -> str:
        """A digest of all that its result depends on. `inputs` has the derived tables' stamps.

        A shard's name is a digest of its rows, so the names stand in for the source stage's stamp,
        and a shard that is finished under a stamp stays finished when other shards come and go.
        """
        names = list(map(texts_of, shards)) if self.texts_only else shards
        return digest(
            {
                "version": self.version,
                "schemas": [tables()[name].ddl for name in self.writes],
                "settings": {key: setting(key) for key in self.settings},
                "derived": derived,
                "inputs": inputs,
                "shards": None if self.by_shard else names,
            }
        )


def stage(**fields: Any) -> Callable[[Callable[..., Any]], Stage]:
    """A decorator that makes a function a `Stage` with these fields."""
    return partial(Stage, **fields)
