"""Getting XLM-R's weights to executors, which need no network and no cache of their own."""

import atexit
import shutil
import tarfile
import tempfile
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from pyspark import SparkContext, SparkFiles

from discproj_spark.models.protocol import Model
from discproj_spark.models.transformer.base import SHA256, base_folder


def for_executors(model: Any, context: SparkContext) -> Model:
    """The model, set to use one core, and to load any XLM-R from the copy that Spark hands out."""
    if not hasattr(model, "transformer"):
        return model
    sent = None
    if model.needs_encoder and str(context.master).partition("[")[0] == "local":
        sent = partial(str, base_folder().resolve())
    elif model.needs_encoder:
        sent = partial(SparkFiles.get, _archived(base_folder().resolve(), context))
    return replace(model, transformer=replace(model.transformer, sent=sent, threads=1))


@cache
def _archived(folder: Path, context: SparkContext) -> str:
    """The name under which each executor unpacks the folder, once an application."""
    place = Path(tempfile.mkdtemp(prefix="discproj-encoder-"))
    atexit.register(shutil.rmtree, place, ignore_errors=True)
    archive = place / f"{place.name}.tar"
    with tarfile.open(archive, "w", dereference=True) as tar:  # The hub's cache holds links.
        for name in SHA256:
            tar.add(folder / name, name)
    context.addArchive(f"{archive}#{place.name}")
    return place.name
