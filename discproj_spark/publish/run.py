"""The last step: Parquet for analysts, lexicon files, models, the report and `run.json`."""

import platform
import shutil
import tempfile
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pyspark

from discproj_spark.config import Config
from discproj_spark.config.memory import Remembered, public_settings
from discproj_spark.engine.runner import Runner, Tables, stage_lock
from discproj_spark.engine.stage import digest
from discproj_spark.errors import InputError
from discproj_spark.publish.lexicon_files import keep_curated, lexicon_files
from discproj_spark.publish.parquet import publish_tables, published_version, withdraw_tables
from discproj_spark.publish.record import NAMES, PublishedFiles
from discproj_spark.report.page import render_report
from discproj_spark.schemas import TableSpec, tables

PUBLISH = "publish"
_PACKAGES = ["discproj-spark", "delta-spark", "deltalake", "spacy", "scikit-learn"]
_INPUTS = ["corpus", "lexicon", "curated", "gold", "english_model", "english_connectives"]


def check_publishable(runner: Runner) -> None:
    """Refuse to start if someone else's file stands where one of ours would go."""
    for given in (runner.config.lexicon, runner.config.curated):
        if given in [str(runner.folder / name) for name in NAMES]:
            raise InputError(
                f"{given} is a file that this run replaces. "
                "Move it elsewhere, and pass it from there with --lexicon."
            )
    PublishedFiles(runner.folder).check()
    for name in tables():
        published_version(runner.folder, name)


def publish(runner: Runner) -> bool:
    """Bring all that people open up to date with the Delta tables. True if anything changed."""
    started, run = time.time(), runner.folder
    with stage_lock(run, PUBLISH):
        stored = runner.finished([table for stage in runner.stages for table in stage.writes])
        scratch = run / ".discproj" / "drafts"  # On a disk, a draft is renamed into its place.
        if run.is_local:
            shutil.rmtree(scratch.path, ignore_errors=True)
            scratch.make_folder()
        with tempfile.TemporaryDirectory(dir=scratch.path if run.is_local else None) as drafts:
            shown = {n: t for n, t in stored.items() if _is_published(t.table, runner.config)}
            changed = publish_tables(run, shown.values(), Path(drafts))
            withdraw_tables(run, stored.keys() - shown.keys())
            description = _describe(runner, stored)
            files, stamp = PublishedFiles(run), digest(description)
            if not changed and files.are_current(stamp):
                return False
            seconds = round(time.time() - started, 1)
            description["stages"][PUBLISH] = {"seconds": seconds, "rows": {}}
            if not runner.config.curated:
                keep_curated(run)
            files.replace(_contents(runner, stored, description), description, stamp, Path(drafts))
    return True


def _is_published(table: TableSpec, config: Config) -> bool:
    return getattr(config, table.published_with) if table.published_with else table.published


def _contents(runner: Runner, stored: Tables, description: dict[str, Any]) -> dict[str, bytes]:
    suggestions = stored["suggestions"].records()
    return {
        **{f"models/{r['system']}/{r['file']}": r["content"] for r in stored["models"].records()},
        **lexicon_files(stored, runner.config.lang),
        "report.html": render_report(runner.folder, description, suggestions).encode(),
    }


def _describe(runner: Runner, stored: Tables) -> dict[str, Any]:
    """What `run.json` holds."""
    read = {key: each for t in stored.values() if t.state for key, each in t.state.read.items()}
    return {
        **Remembered.of(runner.config).record(),
        "settings": public_settings(runner.config),
        "versions": {"python": platform.python_version(), "pyspark": pyspark.__version__}
        | {p: version(p) for p in _PACKAGES},
        "inputs": {key: read.get(key) or runner.fingerprint(key) for key in _INPUTS},
        "stages": {
            stage.name: {
                "version": stage.version,
                "stamp": state.stamp,
                "seconds": round(state.seconds, 1),
                "rows": {name: stored[name].rows for name in stage.writes},
            }
            for stage in runner.stages
            if (state := stored[stage.writes[-1]].state)
        },
    }
