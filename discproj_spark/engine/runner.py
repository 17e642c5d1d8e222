"""The one place where stages are skipped, run, committed and resumed."""

import logging
import signal
import threading
import time
from collections.abc import Sequence
from functools import cached_property
from types import SimpleNamespace
from typing import Any, NamedTuple, cast

import pyarrow as pa
from pyspark.sql import SparkSession

from discproj_spark.config import Config
from discproj_spark.engine.data_files import DATA_FILE, DataFile, write_file
from discproj_spark.engine.progress import progress
from discproj_spark.engine.session import set_partitions, start_session
from discproj_spark.engine.shards import Input, Mapped, map_shards, with_pair_ids
from discproj_spark.engine.stage import Job, Output, Shards, Stage, texts_of
from discproj_spark.engine.stamps import Fingerprints, stamp_of
from discproj_spark.engine.state import State
from discproj_spark.engine.store import StoredTable, check_folder
from discproj_spark.engine.workspace import workspace
from discproj_spark.errors import InputError
from discproj_spark.files.location import Location
from discproj_spark.schemas import PAIR_ID, tables

_FIRST_BATCH = 8  # Shards a core, before a long stage knows its own speed.

log = logging.getLogger(__name__)

Tables = dict[str, StoredTable]


class Work(NamedTuple):
    """What a stage did."""

    seconds: float
    rows: dict[str, int]
    """The size of each of its tables now."""


class Runner:
    """Brings a run's folder up to date with its config."""

    def __init__(self, config: Config, stages: Sequence[Stage]) -> None:
        self.config, self.stages = config, stages
        self._maker = {table: stage for stage in stages for table in stage.writes}
        self.folder = Location.of(config.output)
        check_folder(self.folder)
        self.fingerprints = Fingerprints(config)
        self._finished: Tables = {}
        self._title = ""

    @cached_property
    def spark(self) -> SparkSession:
        """Started on first use, so that a run with nothing to do needs no JVM."""
        on_interrupt = signal.getsignal(signal.SIGINT)
        spark = start_session(self.config.spark, self.folder)
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, on_interrupt)  # PySpark's own calls into a busy gateway.
        set_partitions(spark, self.config.spark)
        return spark

    def run(self, stage: Stage, title: str = "") -> Work | None:
        """Do what the stage has not yet done with these inputs and settings, under that title."""
        work, self._title = None, title or stage.name
        with workspace(self.folder, stage.name):
            inputs = self.finished(stage.reads)
            outputs = {name: StoredTable(self.folder, tables()[name]) for name in stage.writes}
            if not self._is_done(stage, inputs, outputs):
                started, config = time.time(), _declared(self.config, stage)
                job = Job(lambda: self.spark, config, outputs, self._derived(stage, inputs))
                run = self._run_by_shard if stage.by_shard else self._run_whole
                run(stage, job, inputs, self._stamp(stage, inputs))
                work = Work(time.time() - started, {n: table.rows for n, table in outputs.items()})
            self._finished |= outputs
            for table in outputs.values():
                table.clean_up(self.config.storage.keep_hours)
        return work

    def finished(self, names: Sequence[str]) -> Tables:
        """The tables, each checked to be whole and to follow from these settings."""
        for name in names:
            if name in self._finished:
                continue
            table, maker = StoredTable(self.folder, tables()[name]), self._maker[name]
            # A source is what it last read, even if a new file has arrived since.
            if not table.state or not (
                table.state.read
                if maker.is_source
                else self._is_done(maker, self.finished(maker.reads), {name: table})
            ):
                raise InputError(
                    f"The table {name} in {self.folder} is missing or out of date. "
                    f"Run the stage {maker.name} first, or leave out --stage."
                )
            self._finished[name] = table
        return {name: self._finished[name] for name in names}

    def _is_done(self, stage: Stage, inputs: Tables, outputs: Tables) -> bool:
        stamp, shards = self._stamp(stage, inputs), _shards(inputs) if stage.by_shard else None
        return all(_is_current(table, stamp, shards) for table in outputs.values())

    def _derived(self, stage: Stage, inputs: Tables) -> Any:
        return stage.derive(self.config, next((table.rows for table in inputs.values()), 0))

    def _stamp(self, stage: Stage, inputs: Tables) -> str:
        made = {name: t for name, t in inputs.items() if not self._maker[name].is_source}
        stamps = {name: _state(table).stamp for name, table in made.items()}
        derived = self._derived(stage, inputs)
        return stamp_of(stage, self.fingerprints, derived, stamps, _shards(inputs))

    def _run_whole(self, stage: Stage, job: Job, inputs: Tables, stamp: str) -> None:
        read = {key: self.fingerprints[key] for key in stage.settings if stage.is_source}
        state = State(stamp=stamp, read=read, started=time.time())
        with progress(self._title):
            result = self._apply(stage, job, inputs, _shards(inputs))
        made = result.tables if isinstance(result, Output) else dict.fromkeys(stage.writes, result)
        files = {}
        for name, table in job.earlier.items():
            rows, conformed = made[name], table.table.conformed
            parts = rows.each if isinstance(rows, Shards) else [(None, rows)]
            files[name] = [write_file(conformed(each), table.location, n) for n, each in parts]
            state.shards += [file.shard for file in files[name] if file.shard]
        for name, table in job.earlier.items():
            table.commit(files[name], state, spark=self._committer)

    def _run_by_shard(self, stage: Stage, job: Job, inputs: Tables, stamp: str) -> None:
        """Make the missing shards, in batches that take about `commit_seconds` each."""
        (table,) = job.earlier.values()
        wanted = _shards(inputs)
        before = table.state if table.state and table.state.stamp == stamp else None
        finished, seconds = (before.shards, before.seconds) if before else ([], 0.0)
        done = set(wanted).intersection(finished)

        def commit(batch: list[str], result: Mapped | None, started: float) -> None:
            with progress(self._title, len(done), len(batch), len(wanted)):
                files = self._written(result, table) if result else []
            done.update(batch)
            shards = [shard for shard in wanted if shard in done]
            state = State(stamp=stamp, shards=shards, started=started, seconds=seconds)
            replaced = [*batch, *table.stored_shards().difference(wanted)]
            table.commit(files, state, replaced, self._committer)

        same_texts = {texts_of(shard): shard for shard in finished if stage.texts_only}
        if renamed := [s for s in wanted if s not in done and texts_of(s) in same_texts]:
            pairs = Input(inputs[stage.reads[0]], renamed, [PAIR_ID])
            earlier = Input(table, [same_texts[texts_of(shard)] for shard in renamed])
            commit(renamed, map_shards(lambda _, rows: rows, pairs, earlier), time.time())
        if done and len(done) < len(wanted):
            log.info("%s: %d of %d shards are done already", self._title, len(done), len(wanted))
        is_long = stage.long and len(wanted) > _FIRST_BATCH
        cores = self.spark.sparkContext.defaultParallelism if is_long else len(wanted)
        size = cores * _FIRST_BATCH
        while not _is_current(table, stamp, wanted):
            started, missing = time.time(), [shard for shard in wanted if shard not in done]
            result = self._apply(stage, job, inputs, missing[:size]) if missing else None
            if isinstance(result, Mapped):
                commit(missing[:size], result, started)
            else:  # Under these settings the table is empty.
                commit(missing, None, started)
            if len(done) < len(wanted):
                log.info("%s: %d of %d shards are done", self._title, len(done), len(wanted))
            seconds += (taken := time.time() - started)
            size = cores * max(1, int(size / cores * self.config.storage.commit_seconds / taken))

    def _apply(self, stage: Stage, job: Job, inputs: Tables, shards: list[str]) -> Any:
        if not stage.when(job.config):
            return []
        return stage.function(job, **{name: Input(table, shards) for name, table in inputs.items()})

    def _written(self, result: Mapped, stored: StoredTable) -> list[DataFile]:
        """Have the executors write each shard's file."""
        function, table, folder = result.function, stored.table, stored.location
        first, *others = result.inputs
        if PAIR_ID not in first.schema.names:
            result = map_shards(function, first.select(*first.schema.names, PAIR_ID), *others)

        def write(shard: str, *tables: pa.Table) -> dict[str, list[Any]]:
            rows = with_pair_ids(function(*tables), tables[0][PAIR_ID], table)
            return {
                key: [value] for key, value in write_file(rows, folder, shard)._asdict().items()
            }

        return [DataFile(*row) for row in result.run(self.spark, write, DATA_FILE).collect()]

    @property
    def _committer(self) -> SparkSession | None:
        """The session, if it might commit through Delta's JARs."""
        return self.spark if self.config.spark.delta_jars else SparkSession.getActiveSession()


def _state(table: StoredTable) -> State:
    assert table.state
    return table.state


def _shards(inputs: Tables) -> list[str]:
    """The corpus's shards, as any input that is made shard by shard lists them."""
    return next((_state(table).shards for table in inputs.values() if table.table.by_shard), [])


def _is_current(table: StoredTable, stamp: str, shards: list[str] | None) -> bool:
    state = table.state
    return bool(state and state.stamp == stamp and shards in (None, state.shards))


def _declared(config: Config, stage: Stage) -> Config:
    """Only the settings in the stage's stamp, so that no other can sway its result unnoticed."""
    return cast(Config, SimpleNamespace(**{key: getattr(config, key) for key in stage.settings}))
