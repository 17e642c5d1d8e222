"""A stage's hold on a run's folder: a lock, and room for drafts."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from uuid import uuid4

from discproj_spark.errors import InputError, RivalRun
from discproj_spark.files.location import Location

_ABANDONED_SECONDS = 7 * 24 * 3600


@contextmanager
def workspace(run: Location, stage: str) -> Iterator[Location]:
    """A folder for this attempt's drafts, which goes when the attempt ends.

    On a disk and in HDFS it comes with a lock that ends with the process. An object store has
    no locks: there, the later of two commits fails.
    """
    drafts = run / ".discproj" / "drafts" / stage
    with ExitStack() as stack:
        if run.has_locks:
            _lock(stack, run, stage)
            drafts.delete_tree()
        for path, info in drafts.files():
            if info.mtime.timestamp() < time.time() - _ABANDONED_SECONDS:
                (drafts / path).delete()
        scratch = drafts / uuid4().hex
        stack.callback(scratch.delete_tree)
        yield scratch


def _lock(stack: ExitStack, run: Location, stage: str) -> None:
    try:
        stack.enter_context((run / ".discproj" / f"{stage}.lock").lock())
    except BlockingIOError:
        raise RivalRun(
            f"Another run is at the stage {stage} in {run}. Wait for it, or choose another output."
        ) from None
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        raise InputError(
            f"Cannot write to {run}: {error.strerror}. Choose another output."
        ) from None
