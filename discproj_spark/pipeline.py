"""A whole run, or one stage of it."""

import logging
import re
import time
from collections.abc import Sequence

from discproj_spark.config import Config
from discproj_spark.config.memory import Remembered, check_replacement, remember, remembered
from discproj_spark.engine.application import is_submitted
from discproj_spark.engine.runner import Runner
from discproj_spark.engine.stage import Stage
from discproj_spark.errors import DiscprojError, InputError, RivalRun
from discproj_spark.publish.run import PUBLISH, check_publishable, publish
from discproj_spark.stages import STAGES, TITLES
from discproj_spark.training.systems import SYSTEMS

_COUNTED = {
    "pairs": "pairs",
    "source_parses": "sentences",
    "target_parses": "sentences",
    "projections": "English connectives",
    "candidate_counts": "candidates",
    "entries": "entries",
    "correspondences": "correspondences",
}
"""The tables whose size tells a user something, and what their rows are."""

_MISHAPS = {
    "No space left on device|quota exceeded": "The disk is full, under {run} or the temporary "
    "folder. Free some space.",
    "MemoryError": "The memory ran out. Lower `shard_size` or the samples, or give Spark more.",
    "Permission denied|Read-only file system": "A file in {run} may not be written. Allow it.",
    "worker exited unexpectedly|Py4JNetworkError|ConnectionRefusedError": "Spark or one of its "
    "workers was killed, most likely for lack of memory.",
}
_STORE_FAILURE = re.compile(r"^(?:\w*(?:OS|Delta|Connection\w*)Error|hdfs_native\S*): (.*)", re.M)

log = logging.getLogger(__name__)


def stage_graph() -> dict[str, list[str]]:
    """Each stage with the stages that it waits for."""
    graph = {
        stage.name: [other.name for other in STAGES if set(other.writes) & set(stage.reads)]
        for stage in STAGES
    }
    awaited = {name for names in graph.values() for name in names}
    return graph | {PUBLISH: [name for name in graph if name not in awaited]}


def run_pipeline(config: Config, only: str | None = None, *, overwrite: bool = False) -> None:
    """Run every stage that has work to do, or just the one named."""
    if only not in (None, *stage_graph()):
        raise InputError(f"There is no stage {only}. The stages are {', '.join(stage_graph())}.")
    runner = Runner(config, STAGES)
    if is_submitted():
        runner.spark  # noqa: B018 (YARN fails an application that starts none in 100 s)
    stages = [stage for stage in STAGES if only in (None, stage.name)]
    try:
        check_replacement(runner.folder, config, overwrite=overwrite)
        _check(runner, stages)
        if only is None:
            check_publishable(runner)
        for terms in filter(None, [*(corpus.terms for corpus in config.corpus), *config.terms]):
            log.info("Terms of use: %s", terms)
        _run(runner, stages, publishes=only in (None, PUBLISH))
    except Exception as error:
        if explained := _explained(error, runner):
            raise explained from error
        raise


def _run(runner: Runner, stages: Sequence[Stage], *, publishes: bool) -> None:
    """The settings are remembered after the first stage, and forgotten if the run is refused."""
    before, now = remembered(runner.folder), Remembered.of(runner.config)
    is_remembered = has_worked = False
    try:
        for stage in stages:
            title, started = TITLES[stage], time.time()
            if runner.run(stage, title):
                has_worked = True
                rows = {name: table.rows for name, table in runner.finished(stage.writes).items()}
                if any(rows.values()):
                    made = (f"{n:,} {_COUNTED[t]}" for t, n in rows.items() if t in _COUNTED)
                    _log_step(title, started, ", ".join(made))
            if now != before and not is_remembered:
                remember(runner.folder, now)
                is_remembered = True
        started = time.time()
        if publishes and publish(runner):
            _log_step("Writing the results", started, str(runner.folder))
        elif not has_worked:
            log.info("Nothing to do: %s is up to date.", runner.folder)
    except Exception as error:
        is_refused = isinstance(_explained(error, runner) or error, (InputError, RivalRun))
        if is_refused and before and is_remembered:
            remember(runner.folder, before)
        raise


def _log_step(title: str, started: float, made: str) -> None:
    log.info(f"{title:28}{time.time() - started:7.1f} s  {made}".rstrip())


def _check(runner: Runner, stages: Sequence[Stage]) -> None:
    """Whatever would stop a late stage stops the run now, before hours of work."""
    config = runner.config
    for key in (key for stage in stages for key in stage.settings):
        runner.fingerprint(key)
    for stage in stages:
        stage.derive(config, 1)
        stage.check(config)
    chosen = config.training.systems or []
    waiting = [name for name in chosen if SYSTEMS[name].needs_list and not config.lexicon]
    if waiting and waiting == chosen:
        raise InputError(
            f"training.systems names only {', '.join(waiting)}, and there is no list to train on. "
            "Give one with --lexicon, or choose best-induced, which needs none."
        )
    if waiting:
        log.warning("Not training %s, for lack of a list (--lexicon).", ", ".join(waiting))


def _explained(error: Exception, runner: Runner) -> DiscprojError | None:
    """The failure in one message, where it is an ordinary mishap. Executors' come as text."""
    if isinstance(error, DiscprojError):
        return None
    resume = "The last good tables are intact, and the same command resumes the run."
    text = f"{type(error).__name__}: {error}"
    if ours := re.search(r"^discproj_spark\.errors\.(\w+): (.*)", text, re.MULTILINE):
        return (InputError if ours[1] == InputError.__name__ else DiscprojError)(ours[2])
    for sign, cause in _MISHAPS.items():
        if re.search(sign, text):
            return DiscprojError(f"{cause.format(run=runner.folder)} {resume}")
    if not runner.folder.is_local and (failure := _STORE_FAILURE.search(text)):
        return DiscprojError(f"The store of {runner.folder} failed ({failure[1]}). {resume}")
    return None
