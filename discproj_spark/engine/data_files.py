"""The Parquet files of a Delta table, as the driver and the executors read and write them."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq

from discproj_spark.files.location import Location
from discproj_spark.schemas import SHARD


class DataFile(NamedTuple):
    """A finished file in a table's folder. It counts once the log names it."""

    path: str
    size: int
    rows: int
    shard: str | None


DATA_FILE = pa.schema({"path": "string", "size": "int64", "rows": "int64", "shard": "string"})


def write_file(rows: pa.Table, folder: Location, shard: str | None = None) -> DataFile:
    """Write under a new name, so that a repeated task never touches another's file."""
    path = (f"{SHARD}={shard}/" if shard else "") + f"part-{uuid4().hex}.parquet"
    content, file = pa.BufferOutputStream(), folder / path
    pq.write_table(rows, content, compression="zstd", write_statistics=False)
    size = content.tell()
    file.parent.make_folder()
    with file.filesystem.open_output_stream(file.path, compression=None) as stream:
        stream.write(content.getvalue())
    return DataFile(path, size, len(rows), shard)


def read_parquet(files: Sequence[Location], schema: pa.Schema) -> pa.Table:
    """The files' rows. A column that an earlier release did not write is null."""
    found = [schema.empty_table()]
    for file in files:
        with file.filesystem.open_input_file(file.path) as content:
            rows = pq.ParquetFile(content).read(schema.names, use_threads=False)
        nulls = {field.name: pa.nulls(len(rows), field.type) for field in schema}
        columns = nulls | dict(zip(rows.column_names, rows.columns, strict=True))
        found.append(pa.table(columns).cast(schema))
    return pa.concat_tables(found[1:] or found)
