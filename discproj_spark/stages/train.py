"""Train the systems on the driver, from the sample that `label` drew."""

import logging
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from discproj_spark.config import Config
from discproj_spark.engine.shards import Input, collector_paused
from discproj_spark.engine.stage import Job, stage
from discproj_spark.errors import InputError
from discproj_spark.models.transformer.base import base_folder
from discproj_spark.schemas import Record, Rows
from discproj_spark.stages.columns import batch_of, ragged
from discproj_spark.stages.lists import fetch_lists
from discproj_spark.stages.sampling import fetch_sample
from discproj_spark.stages.stored_models import model_rows
from discproj_spark.text.batch import Batch
from discproj_spark.training.cards import projected_card
from discproj_spark.training.labels import Labels, TrainingSet
from discproj_spark.training.systems import SYSTEMS

_TOO_LITTLE = (
    "Too little data to train %s: no candidate translates an English connective. "
    "Add sentence pairs, or lower the thresholds under [induction]."
)
_TARGET_SIDE = (
    "pair_id", "source_text", "target_text", "target_words", "target_starts", "target_ends",
)  # fmt: skip
"""What training reads of `tokens`. Both texts decide a pair's rank."""

log = logging.getLogger(__name__)


def _check_encoder(config: Config) -> None:
    if config.encoder.enabled:
        base_folder()
    elif any(SYSTEMS[name].transformer == "large" for name in config.training.systems or ()):
        raise InputError("training.systems names a system that needs --encoder. Add that option.")


@stage(
    writes=["trained"],
    settings=["lang", "lexicon", "target_parser", "english_model", "training", "seed"],
    version=11,
    derive=lambda config, _: config.encoder.enabled,
    check=_check_encoder,
)
def train(
    job: Job,
    pairs: Input,
    tokens: Input,
    target_parses: Input,
    examples: Input,
    candidate_stats: Input,
    entries: Input,
) -> Rows:
    """Every system that the lists and the examples allow."""
    config = job.config
    settings, lists = config.training, fetch_lists(job, candidate_stats, entries)
    sizes = pairs.select("corpus").collect()["corpus"].value_counts().to_pylist()
    corpora = dict(sorted((each["values"], each["counts"]) for each in sizes))
    chosen = settings.chosen(lists, job.derived)
    labelled, largest = examples.collect(), max(map(settings.pairs, chosen.values()))
    drawn = fetch_sample(job, tokens.select(*_TARGET_SIDE), largest, target_parses)

    @cache
    def sample_of(size: int, with_parses: bool) -> Batch:
        sample = drawn.slice(0, np.searchsorted(drawn["rank"].to_numpy(), size))
        # The network's sample is larger than the parsed one.
        parsed = sample.filter(sample["target_heads"].is_valid()) if with_parses else None
        return batch_of(sample, "target", parsed)

    rows: list[Record] = []
    lang, parser, seed = config.lang, config.target_parser, config.seed
    for name, system in chosen.items():
        with collector_paused():
            sample = sample_of(settings.pairs(system), bool(parser) and system.needs_parse)
            labels = _labels(labelled.filter(pc.field("system") == name), drawn, sample)
            own = lists.only(system.lists)
            model = system.train(TrainingSet(sample, labels, own, lang, parser, seed))
        if model:
            log.info("Trained %s", name)
            card = projected_card(name, model, corpora, config.english_model, config.lexicon)
            rows += model_rows(name, model, card)
        else:
            log.warning(_TOO_LITTLE, name)
    return rows


def _labels(examples: pa.Table, pairs: pa.Table, sample: Batch) -> Labels:
    rows = pc.index_in(examples["pair_id"], pairs["pair_id"]).to_numpy()
    tokens = ragged(examples["tokens"]).plus(sample.words.offsets[rows])
    columns = (examples[name].to_numpy() for name in ("form", "positive", "negative", "sense"))
    return Labels(tokens, *columns).take(np.argsort(tokens.firsts, kind="stable"))
