"""A stored Delta table.

`deltalake` reads the log, commits finished Parquet files and cleans up, which needs no JVM. Where
the session has delta-spark, that commits the rows, and so goes through the platform's log store.
"""

import hashlib
import json
import logging
import re
import time
from collections import defaultdict
from itertools import chain
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
from deltalake import CommitProperties, DeltaTable, Schema
from deltalake.exceptions import CommitFailedError
from deltalake.transaction import AddAction
from pydantic import BaseModel
from pyspark.sql import SparkSession

from discproj_spark.engine import delta_log
from discproj_spark.engine.data_files import DataFile, read_parquet
from discproj_spark.engine.session import has_delta
from discproj_spark.errors import InputError
from discproj_spark.files.location import Location
from discproj_spark.schemas import SHARD, TableSpec

FORMAT_VERSION = 1

_DATA_FILE = re.compile(rf"({SHARD}=\w+/)?part-[^/]+\.parquet")
_GLOB_SYNTAX = re.compile(r"[*?\[\]{}\\]")
_KEEP_ROWS = ("VACUUM START", "VACUUM END", "OPTIMIZE", "SET TBLPROPERTIES", "UNSET TBLPROPERTIES")
_NO_SHARD = "none"  # An empty list makes no predicate.
# Unless it is told otherwise, Delta forgets after these hours when a file was replaced.
_RETENTION_HOURS = {"delta.deletedFileRetentionDuration": 168, "delta.logRetentionDuration": 720}
_MISREAD = {
    r"#": "'#'",
    r"\?": "'?'",
    r"\\": "a backslash",
    r"%[0-9a-fA-F]{2}": "an escape such as '%20'",
    r"(?=.*:).*[*\[\]{}]": "both a colon and a bracket or '*'",
}

log = logging.getLogger(__name__)


def check_folder(run: Location) -> None:
    """Refuse a path that `deltalake` or Hadoop takes for an address, however it is quoted."""
    for pattern, cause in _MISREAD.items():
        if re.search(pattern, run.path):
            raise InputError(
                f"Delta tables cannot be kept in {run}, because the path holds {cause}. "
                "Choose another output."
            )


class State(BaseModel):
    """How a table was made. It is stored in the commit, so that the two cannot disagree."""

    format_version: int = FORMAT_VERSION
    stamp: str
    """A digest of the stage's version, its settings and its inputs."""
    shards: list[str] = []
    """The shards that are finished under this stamp, each named by a digest of its pairs."""
    rows: int | None = None
    """How many rows the table then has, which shows a log that was cut short."""
    read: dict[str, Any] = {}
    """For a source stage, the fingerprints of the files that it read."""
    started: float
    """When work on this commit began."""
    seconds: float = 0
    """The time that earlier commits took. Reading the state adds this commit's own."""


class StoredTable:
    """One version of a table: the latest when it was opened, and then each that it commits."""

    def __init__(self, run: Location, table: TableSpec) -> None:
        self.table = table
        self.location = run / "delta" / table.name
        self.state: State | None = None
        self._files: list[DataFile] = []
        self._log: DeltaTable | None = None
        self._partitions = [SHARD] if table.by_shard else []
        partitions = [pa.field(name, pa.string()) for name in self._partitions]
        self._schema = Schema.from_arrow(pa.schema([*table.file_schema, *partitions]))
        self._is_damaged = False
        try:
            self._log = delta_log.open_log(self.location)
            self._refresh()
        except delta_log.UNREADABLE as error:
            delta_log.confirm_damage(self.location, error)
            self._log, self._files, self.state, self._is_damaged = None, [], None, True
        self._drop_lost_files()

    @property
    def rows(self) -> int:
        """The number of rows, from the log."""
        return sum(file.rows for file in self._files)

    @property
    def content_digest(self) -> str:
        """Changes whenever the rows may have."""
        assert self.state
        return hashlib.sha256(repr([self.state.stamp, self.state.shards]).encode()).hexdigest()[:16]

    def files_by_shard(self) -> dict[str, list[Location]]:
        """The Parquet files that hold each shard's rows."""
        found: dict[str, list[Location]] = defaultdict(list)
        for file in self._files:
            found[file.shard or ""].append(self.location / file.path)
        return found

    def files(self) -> list[Location]:
        """The Parquet files that hold the rows, in the corpus's order."""
        found = self.files_by_shard()
        order = self.state.shards if self.state and self.table.by_shard else list(found)
        return [file for shard in order for file in found[shard]]

    def records(self) -> list[dict[str, Any]]:
        """A small table's rows."""
        return read_parquet(self.files(), self.table.arrow_schema).to_pylist()

    def commit(self, files: list[DataFile], state: State, shards: list[str] | None = None) -> None:
        """Put the files in place of all others, or of those of some shards."""
        if not self._log:
            if self._is_damaged:
                delta_log.set_aside(self.location)
            self._log = delta_log.create_log(self.location, self._schema, self._partitions)
        if self._log.schema() != self._schema or not self._files:
            shards = None
        elif shards == []:
            shards = [_NO_SHARD]
        replaced = set(shards or ())
        kept = [file for file in self._files if replaced and file.shard not in replaced]
        state = state.model_copy(update={"rows": sum(file.rows for file in [*kept, *files])})
        if (spark := SparkSession.getActiveSession()) and has_delta(spark):
            self._commit_with_jars(spark, files, state, shards)
        else:
            self._commit(files, state, shards)
        self._refresh()
        copy = {"files": self._file_digest(), "state": self.state and self.state.model_dump()}
        (self.location / delta_log.STATE_COPY).write(json.dumps(copy).encode())
        (self.location / delta_log.LOG).apply_umask()

    def clean_up(self, keep_hours: int) -> None:
        """Delete the files that we replaced, or that a killed run left, longer ago than that."""
        assert self._log
        longer = [name for name, usual in _RETENTION_HOURS.items() if keep_hours > usual]
        retention = dict.fromkeys(longer, f"interval {keep_hours} hours")
        if retention.items() - self._log.metadata().configuration.items():
            self._log.alter.set_table_properties(retention)
        old = self._log.vacuum(
            keep_hours, dry_run=True, enforce_retention_duration=False, full=True
        )
        for path in filter(_DATA_FILE.fullmatch, old):
            file = self.location / path
            (file.parent / f".{file.name}.crc").delete()
            file.delete()

    def _commit(self, files: list[DataFile], state: State, shards: list[str] | None) -> None:
        assert self._log
        try:
            self._log.create_write_transaction(
                [self._action(file) for file in files],
                "overwrite",
                self._schema,
                self._partitions,
                [(SHARD, "in", shards)] if shards else None,
                commit_properties=CommitProperties({"userMetadata": state.model_dump_json()}, 0),
            )
        except CommitFailedError as error:
            raise delta_log.conflict(self.location) from error
        self._log.load_as_version(self._log.version() + 1)

    def _action(self, file: DataFile) -> AddAction:
        partition = dict.fromkeys(self._partitions, file.shard)
        now, stats = int(time.time() * 1000), json.dumps({"numRecords": file.rows})
        return AddAction(file.path, file.size, partition, now, True, stats)

    def _commit_with_jars(
        self, spark: SparkSession, files: list[DataFile], state: State, shards: list[str] | None
    ) -> None:
        """delta-spark cannot commit finished files, so it writes their rows again."""
        assert self._log
        latest = delta_log.open_log(self.location)
        if latest and latest.version() != self._log.version():
            raise delta_log.conflict(self.location)
        paths = [_GLOB_SYNTAX.sub(r"\\\g<0>", (self.location / f.path).for_spark) for f in files]
        reader = spark.read.schema(self.table.ddl).option("basePath", self.location.for_spark)
        rows = reader.parquet(*paths) if files else spark.createDataFrame([], self.table.ddl)
        writer = rows.write.format("delta").option("userMetadata", state.model_dump_json())
        if shards:
            writer = writer.option("replaceWhere", f"{SHARD} in ({', '.join(map(repr, shards))})")
        else:
            writer = writer.option("overwriteSchema", self._log.schema() != self._schema)
        try:
            writer.save(self.location.for_spark, mode="overwrite", partitionBy=self._partitions)
        except Exception as error:
            if "io.delta.exceptions.Concurrent" in str(error) or "DELTA_CONCURRENT" in str(error):
                raise delta_log.conflict(self.location) from error
            raise
        self._log.update_incremental()
        for file in files:
            (self.location / file.path).delete()

    def _drop_lost_files(self) -> None:
        """A shard is not finished if its file is gone or cut short, and nor is a whole table."""
        sizes = {path: info.size for path, info in self.location.files()} if self.state else {}
        lost = {file.shard for file in self._files if sizes.get(file.path) != file.size}
        if self.state and lost:
            log.warning("Files of %s are lost or damaged, and are made again.", self.location)
            self.state.shards = [shard for shard in self.state.shards if shard not in lost]
            if None in lost or self.state.read:
                self.state = None

    def _refresh(self) -> None:
        added = pa.table(self._log.get_add_actions(flatten=True)).to_pylist() if self._log else []
        self._files = sorted(
            DataFile(
                unquote(f["path"]), f["size_bytes"], f["num_records"], f.get(f"partition.{SHARD}")
            )
            for f in added
        )
        self.state = self._read_state()
        if self.state and self.state.rows not in (None, self.rows):
            self.state = None

    def _file_digest(self) -> str:
        return hashlib.sha256(repr([file.path for file in self._files]).encode()).hexdigest()

    def _read_state(self) -> State | None:
        """The state in the last commit that changed rows. A commit by other hands has none.

        Once Delta has dropped that commit from its log, a copy stands in, if it names these files.
        """
        if not self._log:
            return None
        for commit in chain.from_iterable(map(self._log.history, (1, None))):
            if commit["operation"] in _KEEP_ROWS:
                continue
            if not commit.get("userMetadata", "").startswith('{"format_version"'):
                return None
            if json.loads(commit["userMetadata"])["format_version"] > FORMAT_VERSION:
                raise InputError(f"A later discproj wrote {self.location}. Upgrade to open it.")
            state = State.model_validate_json(commit["userMetadata"])
            state.seconds += commit["timestamp"] / 1000 - state.started
            return state
        copy = (self.location / delta_log.STATE_COPY).read_json()
        return State(**copy["state"]) if copy.get("files") == self._file_digest() else None
