"""Tables as plain Parquet: one file each, so that a single rename replaces a whole table."""

import logging
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from discproj_spark.engine.data_files import read_parquet
from discproj_spark.engine.store import StoredTable
from discproj_spark.errors import InputError
from discproj_spark.files.location import Location

_MARK, _MAGIC = b"discproj", b"PAR1"
_GROUP = 4  # Shards in a row group.
_THREADS = 4

log = logging.getLogger(__name__)


def published_version(run: Location, name: str) -> str | None:
    """Which state of the table its Parquet file shows. Someone else's file is refused."""
    file = _file(run, name)
    if not file.exists():
        return None
    try:
        with file.filesystem.open_input_file(file.path) as content:
            return (pq.read_schema(content).metadata or {})[_MARK].decode()
    except (KeyError, pa.ArrowInvalid) as error:
        with file.filesystem.open_input_file(file.path) as content:
            if not isinstance(error, KeyError) and _MAGIC.startswith(content.read(len(_MAGIC))):
                return None  # Parquet that was cut short
        raise InputError(
            f"{file} is not discproj's, and this run would replace it. "
            "Move it elsewhere, or choose another output."
        ) from None


def publish_tables(run: Location, stored: Iterable[StoredTable], drafts: Path) -> int:
    """Write each table that has changed, then switch them all. Returns how many there were."""
    stale = [t for t in stored if published_version(run, t.table.name) != t.content_digest]
    with ThreadPoolExecutor(_THREADS) as pool:
        list(pool.map(lambda table: _write(table, drafts / table.table.name), stale))
    for table in stale:
        _file(run, table.table.name).take(drafts / table.table.name)
    return len(stale)


def withdraw_tables(run: Location, names: Iterable[str]) -> None:
    """Delete those of these tables that an earlier run published."""
    for name in names:
        if published_version(run, name):
            log.info("Removing parquet/%s, which these settings do not publish", name)
            _file(run, name).delete()


def _file(run: Location, name: str) -> Location:
    return run / "parquet" / name / f"{name}.parquet"


def _write(table: StoredTable, draft: Path) -> None:
    schema = table.table.arrow_schema.with_metadata({_MARK: table.content_digest})
    files = table.files()
    with pq.ParquetWriter(draft, schema, compression="zstd") as writer:
        for first in range(0, len(files), _GROUP):
            writer.write_table(read_parquet(files[first : first + _GROUP], schema))
