"""The one place where stages are skipped, run, committed and resumed."""

import logging
import time
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cached_property
from types import SimpleNamespace
from typing import cast

from pyspark.sql import SparkSession

from discproj_spark.config import Config
from discproj_spark.errors import InputError
from discproj_spark.location import Location
from discproj_spark.pipeline.fingerprints import Fingerprints, digest
from discproj_spark.pipeline.progress import progress
from discproj_spark.pipeline.workspace import workspace
from discproj_spark.spark.session import set_partitions, start_session
from discproj_spark.spark.state import State
from discproj_spark.spark.store import StoredTable, check_folder
from discproj_spark.stages import STAGES
from discproj_spark.stages.stage import Job, Output, Stage
from discproj_spark.tables import tables

_FIRST_BATCH = 8  # Shards a core, before a long stage knows its own speed.
_MAKER = {table: stage for stage in STAGES for table in stage.writes}

log = logging.getLogger(__name__)

Tables = dict[str, StoredTable]


class Runner:
    """Brings a run's folder up to date with its config."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.folder = Location.of(config.output)
        check_folder(self.folder)
        self.fingerprints = Fingerprints(config)

    @cached_property
    def spark(self) -> SparkSession:
        """Started on first use, so that a run with nothing to do needs no JVM."""
        return start_session(self.config.spark, on_s3=not self.folder.is_local)

    def run(self, stage: Stage) -> None:
        """Do whatever the stage has not yet done with these inputs and settings."""
        with workspace(self.folder, stage.name) as scratch:
            inputs, outputs = self.finished(stage.reads), self._open(stage.writes)
            stamp = self._stamp(stage, inputs)
            shards = _shards(inputs) if stage.by_shard else None
            if all(_is_current(table, stamp, shards) for table in outputs.values()):
                log.info("%-16s up to date", stage.name)
            else:
                started = time.time()
                rows = {name: table.rows for name, table in inputs.items()}
                job = Job(lambda: self.spark, _declared(self.config, stage), rows, scratch)
                if stage.by_shard:
                    self._run_by_shard(stage, job, inputs, outputs, stamp)
                else:
                    self._run_whole(stage, job, inputs, outputs, stamp)
                made = ", ".join(f"{table.rows:,} {name}" for name, table in outputs.items())
                log.info("%-16s %6.1f s  %s", stage.name, time.time() - started, made)
            for table in outputs.values():
                table.clean_up(self.config.storage.keep_hours)

    def finished(self, names: Sequence[str]) -> Tables:
        """The tables, each checked to be whole and to follow from these settings."""
        opened: Tables = {}

        def check(name: str) -> StoredTable:
            if name not in opened:
                table, maker = StoredTable(self.folder, tables()[name]), _MAKER[name]
                inputs = {each: check(each) for each in maker.reads}
                # The corpus is what `ingest` last read, even if a new file has arrived since.
                shards = _shards(inputs) if maker.by_shard else None
                if not table.state or (
                    inputs and not _is_current(table, self._stamp(maker, inputs), shards)
                ):
                    raise InputError(
                        f"The table {name} in {self.folder} is missing or out of date. "
                        f"Run the stage {maker.name} first, or leave out --stage."
                    )
                opened[name] = table
            return opened[name]

        return {name: check(name) for name in names}

    def _open(self, names: Sequence[str]) -> Tables:
        return {name: StoredTable(self.folder, tables()[name]) for name in names}

    def _stamp(self, stage: Stage, inputs: Tables) -> str:
        """A digest of all that the stage's result depends on, but for the shards it is run on.

        A shard's name is a digest of its pairs, so a shard that is finished under a stamp stays
        finished when other shards come and go. The names stand in for the stamp of `pairs`.
        """
        stamps = {name: _state(table).stamp for name, table in inputs.items() if name != "pairs"}
        return digest(
            {
                "version": stage.version,
                "schemas": [tables()[name].ddl for name in stage.writes],
                "settings": {key: self.fingerprints[key] for key in stage.settings},
                "inputs": stamps,
                "shards": None if stage.by_shard else sorted(_shards(inputs)),
            }
        )

    def _run_whole(
        self, stage: Stage, job: Job, inputs: Tables, outputs: Tables, stamp: str
    ) -> None:
        started = time.time()
        with progress(self.spark, stage.name) if inputs else nullcontext():
            result = self._apply(stage, job, inputs, None)
            state = State(stamp=stamp, shards=list(result.shards), started=started)
            for name, table in outputs.items():
                table.write(result.tables[name], state, job.scratch)

    def _run_by_shard(
        self, stage: Stage, job: Job, inputs: Tables, outputs: Tables, stamp: str
    ) -> None:
        """Make the missing shards, in batches that take about `commit_seconds` each."""
        (table,) = outputs.values()
        wanted = _shards(inputs)
        before = table.state if table.state and table.state.stamp == stamp else None
        done = set(wanted).intersection(before.shards if before else [])
        if done and len(done) < len(wanted):
            log.info("%-16s %d of %d shards are done already", stage.name, len(done), len(wanted))
        cores = self.spark.sparkContext.defaultParallelism
        size = cores * _FIRST_BATCH if stage.long and stage.when(job.config) else len(wanted)
        seconds = before.seconds if before else 0.0
        while True:
            started = time.time()
            batch = [shard for shard in wanted if shard not in done][:size]
            with progress(self.spark, stage.name, len(done), len(batch), len(wanted)):
                done.update(batch)
                state = State(
                    stamp=stamp,
                    shards=[shard for shard in wanted if shard in done],
                    started=started,
                    seconds=seconds,
                )
                (rows,) = self._apply(stage, job, inputs, batch).tables.values()
                gone = table.stored_shards().difference(wanted)
                table.write(rows, state, job.scratch, [*batch, *gone])
            if len(done) == len(wanted):
                return
            log.info("%-16s committed %d of %d shards", stage.name, len(done), len(wanted))
            seconds += (taken := time.time() - started)
            size = cores * max(1, int(size / cores * self.config.storage.commit_seconds / taken))

    def _apply(self, stage: Stage, job: Job, inputs: Tables, shards: list[str] | None) -> Output:
        if not stage.when(job.config) or shards == []:
            return Output({name: job.table(name, []) for name in stage.writes})
        if inputs:
            set_partitions(self.spark, self.config.spark, len(shards or _shards(inputs)))
        frames = {
            name: table.read(self.spark, shards if table.table.by_shard else None)
            for name, table in inputs.items()
        }
        result = stage.function(job, **frames)
        return result if isinstance(result, Output) else Output({stage.writes[0]: result})


def _state(table: StoredTable) -> State:
    assert table.state
    return table.state


def _shards(inputs: Tables) -> list[str]:
    """The corpus's shards, as any input that is made shard by shard lists them."""
    return next((_state(table).shards for table in inputs.values() if table.table.by_shard), [])


def _is_current(table: StoredTable, stamp: str, shards: list[str] | None) -> bool:
    state = table.state
    return bool(state and state.stamp == stamp and (shards is None or {*shards} == {*state.shards}))


def _declared(config: Config, stage: Stage) -> Config:
    """Only the settings in the stage's stamp, so that no other can sway its result unnoticed."""
    return cast(Config, SimpleNamespace(**{key: getattr(config, key) for key in stage.settings}))
