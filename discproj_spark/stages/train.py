"""Train the systems from the sample that `label` drew."""

import logging
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from discproj_spark.config import Config
from discproj_spark.engine.shards import Input, collector_paused
from discproj_spark.engine.stage import Job, stage
from discproj_spark.errors import InputError
from discproj_spark.models.protocol import Model
from discproj_spark.models.transformer.base import base_folder
from discproj_spark.schemas import Record, Rows
from discproj_spark.stages.columns import batch_of, ragged
from discproj_spark.stages.lists import fetch_lists
from discproj_spark.stages.sampling import TEXTS, fetch_sample
from discproj_spark.stages.stored_models import model_rows
from discproj_spark.text.batch import Batch
from discproj_spark.training.cards import projected_card
from discproj_spark.training.labels import Labels, TrainingSet
from discproj_spark.training.systems import SYSTEMS

_TOO_LITTLE = (
    "Too little data to train %s: no candidate translates an English connective. "
    "Add sentence pairs, or lower the thresholds under [induction]."
)
_TARGET_SIDE = ("pair_id", *TEXTS, "target_words", "target_starts", "target_ends")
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
    version=14,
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
    lang, parser, seed = config.lang, config.target_parser, config.seed

    def material(name: str) -> tuple[pa.Table, pa.Table]:
        sample = drawn.filter(pc.field("rank") < settings.pairs(chosen[name]))
        return sample, labelled.filter(pc.field("system") == name)

    def fit(name: str, pairs: pa.Table, own: pa.Table) -> Model | None:
        system = SYSTEMS[name]
        with collector_paused():
            sample = batch_of(pairs, "target", pairs if parser and system.needs_parse else None)
            labels, known = _labels(own, pairs, sample), lists.only(system.lists)
            return system.train(TrainingSet(sample, labels, known, lang, parser, seed))

    # CRFsuite holds the GIL, so executors fit the paper's systems while the driver fits ours.
    shipped = {name: job.ship(material(name)) for name in chosen if chosen[name].paper}
    tasks = job.spark.sparkContext.parallelize(shipped, len(shipped) or 1)
    with ThreadPoolExecutor(1) as pool:
        papers = pool.submit(tasks.map(lambda n: (n, fit(n, *shipped[n].value))).collectAsMap)
        models = {name: fit(name, *material(name)) for name in chosen if name not in shipped}
        models |= papers.result()

    rows: list[Record] = []
    for name in chosen:
        if model := models[name]:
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
