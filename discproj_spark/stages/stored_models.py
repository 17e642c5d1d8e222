"""Trained taggers as rows of the table `models`, so that they are committed like any table."""

import tempfile
from pathlib import Path

from pyspark.sql import DataFrame

from discproj_spark.spark.shards import Row
from discproj_spark.tagging.model import load_model, save_model
from discproj_spark.tagging.tagger import Model


def model_rows(system: str, model: Model, card: str) -> list[Row]:
    """One row for each file of the model's folder."""
    with tempfile.TemporaryDirectory() as folder:
        save_model(model, Path(folder), card)
        files = sorted(Path(folder).iterdir())
        return [{"system": system, "file": f.name, "content": f.read_bytes()} for f in files]


def fetch_models(models: DataFrame) -> dict[str, Model]:
    """Each system's tagger."""
    with tempfile.TemporaryDirectory() as folder:
        for row in models.collect():
            file = Path(folder, row["system"], row["file"])
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(row["content"])
        return {system.name: load_model(system) for system in sorted(Path(folder).iterdir())}
