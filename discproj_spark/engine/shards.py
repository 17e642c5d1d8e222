"""Running Python over tables, one whole shard at a time.

The tables of a corpus are cut into the same shards, so joining them needs no shuffle: a task opens
its shards' Parquet files, and their columns reach the function as Arrow arrays.
"""

import gc
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from discproj_spark.engine.data_files import read_parquet
from discproj_spark.engine.session import task_count
from discproj_spark.engine.store import StoredTable
from discproj_spark.schemas import PAIR_ID, ROW, Rows, TableSpec


@dataclass(frozen=True)
class Input:
    """A table that a stage reads."""

    stored: StoredTable
    shards: Sequence[str]
    """The shards to work on."""
    columns: Sequence[str] | None = None

    @property
    def rows(self) -> int:
        """The number of rows in the whole table."""
        return self.stored.rows

    @property
    def schema(self) -> pa.Schema:
        """The columns that are read."""
        whole = self.stored.table.file_schema
        return pa.schema(map(whole.field, self.columns or whole.names))

    def select(self, *columns: str) -> "Input":
        """Read only these columns."""
        return replace(self, columns=columns)

    def collect(self) -> pa.Table:
        """A table of bounded size, read by the driver without Spark."""
        return read_parquet(self.stored.files(), self.schema)


@dataclass(frozen=True)
class Mapped:
    """What a function makes of each shard. It runs when it is stored, aggregated or collected."""

    function: Callable[..., Any]
    """Takes an Arrow table for each input."""
    inputs: Sequence[Input]

    def frame(self, spark: SparkSession, schema: pa.Schema) -> DataFrame:
        """The results, which are columns by name, for Spark to aggregate."""
        function = self.function
        return self.run(spark, lambda _, *tables: function(*tables), schema)

    def collect(self, spark: SparkSession, schema: pa.Schema) -> pa.Table:
        """Results of bounded size, on the driver, in the order of the shards."""
        return self.frame(spark, schema).toArrow().cast(schema)

    def run(self, spark: SparkSession, work: Callable[..., Any], schema: pa.Schema) -> DataFrame:
        """The columns that `work` gives for each shard's name and tables."""
        names, schemas = self.inputs[0].shards, [each.schema for each in self.inputs]
        stored = [(each.stored.files_by_shard(), each.shards) for each in self.inputs]
        plan = [[files.get(shards[n], []) for files, shards in stored] for n in range(len(names))]

        def task(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for number in (number for batch in batches for number in batch["id"].to_pylist()):
                with collector_paused():
                    made = work(names[number], *map(read_parquet, plan[number], schemas))
                yield from pa.table({key: made[key] for key in schema.names}, schema).to_batches()

        numbers = spark.range(len(plan), numPartitions=task_count(spark, len(plan)))
        return numbers.mapInArrow(task, from_arrow_schema(schema))


def map_shards(function: Callable[..., Any], *inputs: Input) -> Mapped:
    """Apply a function to each shard of the inputs, of which the first has one row a pair.

    For a stored table, that input has `pair_id` and the function's `Rows` do not. They name their
    pair by `row`, its place in the shard. Columns may leave that out if they have one row a pair.
    """
    return Mapped(function, inputs)


def with_pair_ids(rows: Rows, pair_ids: pa.ChunkedArray, table: TableSpec) -> pa.Table:
    """A shard's result as it is stored."""
    if not isinstance(rows, Mapping):
        made = rows if isinstance(rows, pa.Table) else table.conformed(rows)
        rows = dict(zip(made.column_names, made.columns, strict=True))
    places = rows.get(ROW, np.arange(len(pair_ids)))
    return table.conformed({**rows, ROW: places, PAIR_ID: pair_ids.take(places)})


@contextmanager
def collector_paused() -> Iterator[None]:
    """`gc.disable()` while millions of objects are made that die together and have no cycles."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
