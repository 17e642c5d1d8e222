"""Trained taggers as rows of the table `models`, so that they are committed like any table."""

from collections import defaultdict
from collections.abc import Iterable

from discproj_spark.models.protocol import Model
from discproj_spark.models.storage import model_files, model_from
from discproj_spark.schemas import Record


def model_rows(system: str, model: Model, card: str) -> list[Record]:
    """One row for each file of the model."""
    files = sorted(model_files(model, card).items())
    return [{"system": system, "file": n, "content": c} for n, c in files]


def models_in(rows: Iterable[Record]) -> dict[str, Model]:
    """Each system's tagger."""
    files: dict[str, dict[str, bytes]] = defaultdict(dict)
    for row in rows:
        files[row["system"]][row["file"]] = row["content"]
    return {system: model_from(files[system], f"models/{system}") for system in sorted(files)}
