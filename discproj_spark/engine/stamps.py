"""Stamps: digests of all that a stage's result depends on."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

from discproj_spark.config import Config
from discproj_spark.engine.stage import Stage, texts_of
from discproj_spark.schemas import tables


def digest(value: Any) -> str:
    """A short name for JSON data."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


class Fingerprints(dict[str, Any]):
    """Each top-level setting as JSON data that changes whenever a result might."""

    def __init__(self, config: Config) -> None:
        self._config = config

    def __missing__(self, key: str) -> Any:
        place, value = Config.places().get(key), getattr(self._config, key)
        if value and place and place.fingerprint:
            return self.setdefault(key, place.fingerprint(value, self._config))
        return self.setdefault(key, self._config.model_dump(mode="json", include={key})[key])


def stamp_of(
    stage: Stage,
    settings: Mapping[str, Any],
    derived: Any,
    inputs: Mapping[str, str],
    shards: Sequence[str],
) -> str:
    """The stamp of a stage, given the stamps of the input tables that other stages derive.

    A shard's name is a digest of its rows, so the names stand in for the source stage's stamp, and
    a shard that is finished under a stamp stays finished when other shards come and go.
    """
    names = list(map(texts_of, shards)) if stage.texts_only else shards
    return digest(
        {
            "version": stage.version,
            "schemas": [tables()[name].ddl for name in stage.writes],
            "settings": {key: settings[key] for key in stage.settings},
            "derived": derived,
            "inputs": inputs,
            "shards": None if stage.by_shard else names,
        }
    )
