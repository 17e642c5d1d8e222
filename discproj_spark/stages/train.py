"""Train the systems on the driver, from the sample that `label` drew."""

import logging
from functools import cache
from hashlib import sha256

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from discproj_spark.config import Config
from discproj_spark.engine.shards import Input, collector_paused
from discproj_spark.engine.stage import Job, digest, stage
from discproj_spark.errors import InputError
from discproj_spark.models.protocol import Model
from discproj_spark.models.transformer.base import base_folder
from discproj_spark.schemas import Record, Rows
from discproj_spark.stages.columns import batch_of, ragged
from discproj_spark.stages.lists import fetch_lists
from discproj_spark.stages.sampling import fetch_sample
from discproj_spark.stages.stored_models import model_rows, models_in
from discproj_spark.text.batch import Batch
from discproj_spark.training.cards import Sources, projected_card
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
    version=10,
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
    sources = Sources(corpora, config.english_model, config.lexicon)
    chosen = settings.chosen(lists, job.derived)
    earlier, labelled = _earlier(job), examples.collect()

    @cache
    def fetched() -> pa.Table:
        largest = max(map(settings.pairs, chosen.values()))
        return fetch_sample(job, tokens.select(*_TARGET_SIDE), largest, target_parses)

    @cache
    def sample_of(size: int, with_parses: bool) -> Batch:
        sample = fetched().slice(0, np.searchsorted(fetched()["rank"].to_numpy(), size))
        # The network's sample is larger than the parsed one.
        parsed = sample.filter(sample["target_heads"].is_valid()) if with_parses else None
        return batch_of(sample, "target", parsed)

    rows: list[Record] = []
    for name, system in chosen.items():
        size, own = settings.pairs(system), lists.only(system.lists)
        found = labelled.filter(pc.field("system") == name)
        lang, parser, seed = config.lang, config.target_parser, config.seed
        parses = parser and system.needs_parse and target_parses.stored.content_digest
        inputs = [tokens.stored.content_digest, parses, lang, parser, size, seed, repr(own)]
        stamp = digest([name, system.version, *inputs, _digest(found)])
        if not (model := earlier.get(stamp)):
            with collector_paused():
                sample = sample_of(size, bool(parses))
                labels = _labels(found, fetched(), sample)
                model = system.train(TrainingSet(sample, labels, own, lang, parser, seed))
            log.info("Trained %s", name) if model else log.warning(_TOO_LITTLE, name)
        if model:
            rows += model_rows(name, stamp, model, projected_card(name, model, sources))
    return rows


def _earlier(job: Job) -> dict[str, Model]:
    """The models of the last run, by stamp."""
    rows = [row for row in job.earlier["trained"].records() if row["stamp"]]
    stamps = {row["system"]: row["stamp"] for row in rows}
    return {stamps[name]: model for name, model in models_in(rows).items()}


def _labels(examples: pa.Table, pairs: pa.Table, sample: Batch) -> Labels:
    rows = pc.index_in(examples["pair_id"], pairs["pair_id"]).to_numpy()
    tokens = ragged(examples["tokens"]).plus(sample.words.offsets[rows])
    columns = (examples[name].to_numpy() for name in ("form", "positive", "negative", "sense"))
    return Labels(tokens, *columns).take(np.argsort(tokens.firsts, kind="stable"))


def _digest(examples: pa.Table) -> str:
    """Of the examples' content, whatever their shards and whichever system has them."""
    examples = examples.sort_by([("rank", "ascending"), ("pair_id", "ascending")])
    tokens, names = ragged(examples["tokens"]), ("rank", "positive", "negative")
    numbers = [tokens.values, tokens.offsets, *(examples[name].to_numpy() for name in names)]
    strings = [examples[name].to_pylist() for name in ("form", "sense")]
    return digest([sha256(b"".join(each.tobytes() for each in numbers)).hexdigest(), strings])
