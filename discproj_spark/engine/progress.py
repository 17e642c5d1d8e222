"""A progress bar for a stage, on a terminal only."""

from collections.abc import Iterator
from contextlib import contextmanager

from pyspark.sql import SparkSession
from rich.console import Console
from rich.live import Live
from rich.progress import Progress, TimeElapsedColumn


@contextmanager
def progress(name: str, done: int = 0, batch: int = 1, total: int = 1) -> Iterator[None]:
    """Follow Spark's tasks while they take the work from `done` to `done + batch` of `total`."""
    if spark := SparkSession.getActiveSession():
        spark.sparkContext.setJobDescription(name)
    console = Console(stderr=True)
    if not spark or not console.is_terminal:
        yield
        return
    tracker = spark.sparkContext.statusTracker()
    bar = Progress(*Progress.get_default_columns()[:3], TimeElapsedColumn())
    task = bar.add_task(name, total=total, completed=done)

    def updated() -> Progress:
        steps = list(filter(None, map(tracker.getStageInfo, tracker.getActiveStageIds())))
        if tasks := sum(step.numTasks for step in steps):
            share = sum(step.numCompletedTasks for step in steps) / tasks
            bar.update(task, completed=done + batch * share)
        return bar

    with Live(get_renderable=updated, console=console, refresh_per_second=2, transient=True):
        yield
