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


def with_weights(model: Any, context: SparkContext) -> Model:
    """The model, set to load XLM-R, if it needs it, from the copy that Spark hands out."""
    if not model.needs_encoder:
        return model
    folder = base_folder().resolve()
    if str(context.master).partition("[")[0] == "local":
        sent = partial(str, folder)
    else:
        sent = partial(SparkFiles.get, _archived(folder, context))
    return replace(model, transformer=replace(model.transformer, sent=sent))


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
