"""Opening and creating a table's Delta log with `deltalake`. No log is ever deleted."""

import logging
import tempfile
import time
from pathlib import Path

import pyarrow as pa
from deltalake import CommitProperties, DeltaTable, Schema
from deltalake.exceptions import DeltaError, TableNotFoundError

from discproj_spark.errors import DiscprojError, InputError, RivalRun
from discproj_spark.files.location import Location

LOG = "_delta_log"
STATE_COPY = "_discproj.json"
UNREADABLE = (DeltaError, pa.ArrowException, ValueError, KeyError)
"""What `deltalake` raises for a damaged log, and also for a store that fails."""

_OWNER = "Written by discproj."

log = logging.getLogger(__name__)


def open_log(table: Location) -> DeltaTable | None:
    """The latest version, or None if nothing was committed. Someone else's table is refused."""
    if not (table / LOG).exists():
        return None
    try:
        delta = DeltaTable(str(table), storage_options=table.storage_options)
    except TableNotFoundError:
        if any(path.endswith((".json", ".parquet")) for path, _ in (table / LOG).files()):
            raise
        return None
    if delta.metadata().description != _OWNER:
        raise InputError(f"{table} is not a table of discproj's. Choose another output.")
    return delta


def create_log(table: Location, schema: Schema, partitions: list[str]) -> DeltaTable:
    """A new, empty table."""
    (table / LOG).make_folder()
    try:
        return DeltaTable.create(
            str(table),
            schema,
            partition_by=partitions,
            description=_OWNER,
            storage_options=table.storage_options,
            commit_properties=CommitProperties(max_commit_retries=0),
        )
    except DeltaError as error:
        if open_log(table):
            raise conflict(table) from error
        raise


def conflict(table: Location) -> RivalRun:
    """The error of the later of two commits."""
    return RivalRun(
        f"Another run changed {table} while this one was making it, or the store's answer was "
        "lost. That commit stands. Give the same command again once no other run is at work."
    )


def confirm_damage(table: Location, error: Exception) -> None:
    """Stop, unless the log that could not be read is ours, and a local copy is unreadable too."""
    cause = f"The Delta log of {table} cannot be read ({str(error).splitlines()[0]})."
    is_ours = (table / STATE_COPY).exists()
    with tempfile.TemporaryDirectory() as copy:
        for path, _ in (table / LOG).files():
            content = (table / LOG / path).read()
            is_ours = is_ours or _OWNER.encode() in content
            Path(copy, LOG, path).parent.mkdir(parents=True, exist_ok=True)
            Path(copy, LOG, path).write_bytes(content)
        try:
            delta = DeltaTable(copy)
            delta.get_add_actions()
            delta.history()
        except UNREADABLE:
            is_damaged = Path(copy, LOG).exists()
        else:
            is_damaged = False
    if not is_damaged:
        raise DiscprojError(f"{cause} It does not seem damaged, so try again.") from error
    if not is_ours:
        raise InputError(f"{cause} Move that folder away, or choose another output.") from error


def set_aside(table: Location) -> None:
    """Move a damaged log out of the way of a new one, the latest commit first."""
    kept = table / f"_damaged_log_{time.time_ns()}"
    log.warning("The log of %s is damaged. It is kept as %s.", table, kept.name)
    for path, _ in reversed(list((table / LOG).files())):
        (table / LOG / path).move_to(kept / path)
