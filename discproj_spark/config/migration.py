"""From the settings that an earlier release recorded to those that its user gave."""

import logging
from typing import Any

from discproj_spark.config.locations import Values, names_a_table, with_table_apart
from discproj_spark.config.run import Config
from discproj_spark.formats.parallel.settings import Corpus
from discproj_spark.settings import Settings

_DEFAULTS_0_1: Values = {
    "corpus": {
        "name": None, "source": None, "target": None, "path": None, "format": None,
        "columns": None, "encoding": "utf-8", "links": [], "swap_links": False,
        "original_language": None, "terms": None, "check_drift": True, "check_languages": True,
    },
    "terms": [], "english_model": "en", "english_connectives": None,
    "source_parser": "en_core_web_sm", "tag_target": True, "seed": 0, "shard_size": 2500,
    "limits": {"characters": 10000, "tokens": 200, "length_ratio": 6, "expansion": 200},
    "alignment": {"sample": 120000, "prefix": 6, "ibm1_rounds": 3, "hmm_rounds": 5},
    "count": {"max_candidates": 5000},
    "induction": {
        "min_translations": 5, "min_per_million": 15, "min_share": 0.015, "min_meaning": 0.1,
        "min_exact": 0.3, "min_lift": 3, "max_within": 0.5, "min_correlate": 0.15,
        "max_padding": 0.7, "unambiguous_rate": 0.8,
        "paper": {"min_aligned": 15, "min_dice": 0.7, "min_ratio": 0.04},
    },
    "match": {"min_known": 2, "max_distance": 3, "min_linked": 0.35, "min_probability": 0.7},
    "training": {"best_pairs": 120000, "classifier_pairs": 40000, "crf_pairs": 10000},
    "spark": {
        "master": "local[*]", "driver_memory": "2g", "delta_jars": False, "partitions": None,
    },
    "storage": {"commit_seconds": 180, "keep_hours": 72},
}  # fmt: skip

log = logging.getLogger(__name__)


def without_old_defaults(recorded: Values) -> Values:
    """0.1.0 recorded its defaults with the rest, and 0.2.0 took them over as given."""
    if not _DEFAULTS_0_1.keys() <= recorded.keys():
        return recorded
    parser = "de_core_news_sm" if recorded.get("lang") == "de" else "none"
    return _differing(recorded, _DEFAULTS_0_1 | {"target_parser": parser})


def _differing(values: Any, defaults: Any) -> Any:
    if not isinstance(defaults, dict):
        return values
    if isinstance(values, list):
        return [_differing(each, defaults) for each in values]
    return {
        key: _differing(value, defaults.get(key))
        for key, value in values.items()
        if key not in defaults or value != defaults[key]
    }


def upgraded(remembered: Values, given: Values) -> Values:
    """A run's settings as this release has them. 0.2.0 remembered a curated table as `lexicon`."""
    remembered = _without_retired(remembered)
    if "curated" in remembered or not remembered.get("lexicon"):
        return remembered
    if "curated" in given and names_a_table(remembered) is None:
        log.warning("Leaving out %s, which cannot be read any more.", remembered["lexicon"])
        return remembered | {"lexicon": None}
    return with_table_apart(remembered)


def _without_retired(values: Values, group: Any = Config, prefix: str = "") -> Values:
    """The settings that this release still has."""
    kept: Values = {}
    for key, value in values.items():
        if key not in group.model_fields:
            log.warning("Ignoring %s%s, which this version no longer has.", prefix, key)
        elif key == "corpus":
            kept[key] = [_without_retired(each, Corpus, "corpus.") for each in value]
        elif isinstance(inner := group.model_fields[key].default, Settings):
            kept[key] = _without_retired(value, type(inner), f"{prefix}{key}.")
        else:
            kept[key] = value
    return kept
