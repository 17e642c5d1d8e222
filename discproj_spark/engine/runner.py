"""The one place where stages are skipped, run, committed and resumed."""

import logging
import signal
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, cached_property
from types import SimpleNamespace
from typing import Any, cast

import pyarrow as pa
from filelock import Timeout
from pyspark.sql import SparkSession

from discproj_spark.config import Config
from discproj_spark.engine.data_files import DATA_FILE, DataFile, write_file
from discproj_spark.engine.progress import progress
from discproj_spark.engine.session import start_session
from discproj_spark.engine.shards import Input, Mapped, map_shards, with_pair_ids
from discproj_spark.engine.stage import Job, Stage, texts_of
from discproj_spark.engine.store import State, StoredTable, check_folder
from discproj_spark.errors import InputError, RivalRun
from discproj_spark.files.location import Location
from discproj_spark.schemas import PAIR_ID, tables

_FIRST_BATCH = 8  # Shards a core, before a long stage knows its own speed.

log = logging.getLogger(__name__)

Tables = dict[str, StoredTable]


class Runner:
    """Brings a run's folder up to date with its config."""

    def __init__(self, config: Config, stages: Sequence[Stage]) -> None:
        self.config, self.stages = config, stages
        self._maker = {table: stage for stage in stages for table in stage.writes}
        self.folder = Location.of(config.output)
        check_folder(self.folder)
        self.fingerprint = cache(config.fingerprint)
        self._finished: Tables = {}

    @cached_property
    def spark(self) -> SparkSession:
        """Started on first use, so that a run with nothing to do needs no JVM."""
        on_interrupt = signal.getsignal(signal.SIGINT)
        spark = start_session(self.config.spark, self.folder)
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, on_interrupt)  # PySpark's own calls into a busy gateway.
        return spark

    def run(self, stage: Stage, title: str = "") -> bool:
        """Do what the stage has not yet done with these inputs and settings. True if it worked."""
        with stage_lock(self.folder, stage.name):
            inputs = self.finished(stage.reads)
            outputs = {name: StoredTable(self.folder, tables()[name]) for name in stage.writes}
            if has_work := not self._is_done(stage, inputs, outputs):
                if self.config.spark.delta_jars:
                    self.spark  # noqa: B018 (the session commits)
                # Only the settings in the stamp, so that no other can sway the result unnoticed.
                declared = SimpleNamespace(**{k: getattr(self.config, k) for k in stage.settings})
                derived = self._derived(stage, inputs)
                job = Job(lambda: self.spark, cast(Config, declared), outputs, derived)
                run = self._run_by_shard if stage.by_shard else self._run_whole
                run(stage, job, inputs, title or stage.name)
            self._finished |= outputs
            for table in outputs.values():
                table.clean_up(self.config.storage.keep_hours)
        return has_work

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
        stamp, shards = self._stamp(stage, inputs), _shards(inputs)
        return all(
            state and state.stamp == stamp and (state.shards == shards or not stage.by_shard)
            for state in (table.state for table in outputs.values())
        )

    def _derived(self, stage: Stage, inputs: Tables) -> Any:
        return stage.derive(self.config, next((table.rows for table in inputs.values()), 0))

    def _stamp(self, stage: Stage, inputs: Tables) -> str:
        made = {name: t for name, t in inputs.items() if not self._maker[name].is_source}
        stamps = {name: table.state.stamp for name, table in made.items() if table.state}
        return stage.stamp(self.fingerprint, self._derived(stage, inputs), stamps, _shards(inputs))

    def _run_whole(self, stage: Stage, job: Job, inputs: Tables, title: str) -> None:
        """The driver writes all the stage's tables, and then commits each."""
        read = {key: self.fingerprint(key) for key in stage.settings if stage.is_source}
        state = State(stamp=self._stamp(stage, inputs), read=read, started=time.time())
        with progress(title):
            result = stage.function(job, *(Input(t, _shards(inputs)) for t in inputs.values()))
        made = result if len(stage.writes) > 1 else [result]
        files = {}
        for (name, table), rows in zip(job.earlier.items(), made, strict=True):
            parts = rows if table.table.by_shard else [(None, rows)]
            conformed = table.table.conformed
            files[name] = [write_file(conformed(each), table.location, n) for n, each in parts]
            state.shards += [file.shard for file in files[name] if file.shard]
        for name, table in job.earlier.items():
            table.commit(files[name], state)

    def _run_by_shard(self, stage: Stage, job: Job, inputs: Tables, title: str) -> None:
        """The executors make the missing shards, in batches of about `commit_seconds` each."""
        (table,) = job.earlier.values()
        stamp, wanted = self._stamp(stage, inputs), _shards(inputs)
        before = table.state if table.state and table.state.stamp == stamp else None
        finished, seconds = (before.shards, before.seconds) if before else ([], 0.0)
        done = set(wanted).intersection(finished)

        def commit(batch: list[str], result: Mapped | None, started: float) -> None:
            with progress(title, len(done), len(batch), len(wanted)):
                files = _write_shards(self.spark, result, table) if result else []
            done.update(batch)
            shards = [shard for shard in wanted if shard in done]
            state = State(stamp=stamp, shards=shards, started=started, seconds=seconds)
            table.commit(files, state, [*batch, *table.files_by_shard().keys() - wanted])

        same_texts = {texts_of(shard): shard for shard in finished if stage.texts_only}
        if renamed := [s for s in wanted if s not in done and texts_of(s) in same_texts]:
            pairs = Input(inputs[stage.reads[0]], renamed, [PAIR_ID])
            earlier = Input(table, [same_texts[texts_of(shard)] for shard in renamed])
            commit(renamed, map_shards(lambda _, rows: rows, pairs, earlier), time.time())
        if done and len(done) < len(wanted):
            log.info("%s: %d of %d shards are done already", title, len(done), len(wanted))
        is_long = stage.long and len(wanted) > _FIRST_BATCH
        cores = self.spark.sparkContext.defaultParallelism if is_long else len(wanted)
        size = cores * _FIRST_BATCH
        while not (table.state and (table.state.stamp, table.state.shards) == (stamp, wanted)):
            started, missing = time.time(), [shard for shard in wanted if shard not in done]
            batch = [Input(each, missing[:size]) for each in inputs.values()]
            result = stage.function(job, *batch) if missing else None
            if isinstance(result, Mapped):
                commit(missing[:size], result, started)
            else:  # Under these settings the table is empty.
                commit(missing, None, started)
            if len(done) < len(wanted):
                log.info("%s: %d of %d shards are done", title, len(done), len(wanted))
            seconds += (taken := time.time() - started)
            size = cores * max(1, int(size / cores * self.config.storage.commit_seconds / taken))


@contextmanager
def stage_lock(run: Location, stage: str) -> Iterator[None]:
    """Keep other runs out of this stage."""
    with ExitStack() as stack:
        try:
            stack.enter_context((run / ".discproj" / f"{stage}.lock").lock())
        except Timeout:
            raise RivalRun(
                f"Another run is at the stage {stage} in {run}. "
                "Wait for it, or choose another output."
            ) from None
        except (PermissionError, NotADirectoryError, FileExistsError) as error:
            message = f"Cannot write to {run}: {error.strerror}. Choose another output."
            raise InputError(message) from None
        yield


def _write_shards(spark: SparkSession, result: Mapped, stored: StoredTable) -> list[DataFile]:
    function, table, folder = result.function, stored.table, stored.location

    def write(shard: str, *tables: pa.Table) -> pa.Table:
        rows = with_pair_ids(function(*tables), tables[0][PAIR_ID], table)
        return pa.Table.from_pylist([write_file(rows, folder, shard)._asdict()], DATA_FILE)

    return [DataFile(*row) for row in result.run(spark, write, DATA_FILE).collect()]


def _shards(inputs: Tables) -> list[str]:
    """The corpus's shards, as any input that is made shard by shard lists them."""
    return next((t.state.shards for t in inputs.values() if t.state and t.table.by_shard), [])
