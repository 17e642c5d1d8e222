"""Train the systems on the driver, from the sample that `label` drew."""

import logging
from collections import defaultdict

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from discproj_spark.spark.garbage import collector_paused
from discproj_spark.spark.rows import Rows
from discproj_spark.spark.shards import Row, fetch_rows, join_pairs, one_side
from discproj_spark.stages.label import fetch_lists, ranked, sampled
from discproj_spark.stages.stage import Job, stage
from discproj_spark.stages.stored_models import model_rows
from discproj_spark.tagging.best import USE_EXAMPLES
from discproj_spark.tagging.cards import Sources, projected_card
from discproj_spark.tagging.examples import Example, Labelled
from discproj_spark.tagging.systems import Training

log = logging.getLogger(__name__)


@stage(
    writes=["models"],
    settings=["lang", "lexicon", "target_parser", "english_model", "training", "seed"],
    version=3,
)
def train(
    job: Job,
    pairs: DataFrame,
    tokens: DataFrame,
    target_parses: DataFrame,
    examples: DataFrame,
    candidate_stats: DataFrame,
    lexicon: DataFrame,
) -> DataFrame:
    """Every system that the lists and the examples allow."""
    config = job.config
    parser = None if config.target_parser == "none" else config.target_parser
    lists = fetch_lists(job, candidate_stats, lexicon)
    corpora = dict(sorted(map(tuple, pairs.groupBy("corpus").count().collect())))
    sources = Sources(corpora, config.english_model, config.lexicon)
    rows: list[Row] = []
    with collector_paused():
        sample = _fetch_sample(job, tokens, target_parses, examples)
        pa.default_memory_pool().release_unused()
        for system, model in Training(sample, lists, config.training, config.lang, parser).all():
            log.info("Trained %s", system)
            rows += model_rows(system, model, projected_card(system, model, sources))
        del sample
    return job.table("models", rows)


def _fetch_sample(
    job: Job, tokens: DataFrame, target_parses: DataFrame, examples: DataFrame
) -> list[Labelled]:
    """The examples that the systems will use, and only the sentences that they need."""
    in_order = Window.partitionBy("system", "form").orderBy("rank", "pair_id", "tokens")
    numbered = examples.withColumn("number", F.row_number().over(in_order))
    used = numbered.where((F.col("system") != "best") | (F.col("number") <= USE_EXAMPLES))
    by_pair: dict[str, list[Example]] = defaultdict(list)
    for pair_id, system, span, *rest in fetch_rows(used).zip("pair_id", *Example._fields):
        by_pair[pair_id].append(Example(system, tuple(span), *rest))

    sentences = join_pairs(ranked(job, one_side(tokens, "target")), sampled(job, target_parses))
    table = fetch_rows(sentences, "rank", "pair_id").table
    has_examples = pc.field("pair_id").isin(pa.array(list(by_pair), pa.string()))
    rows = Rows(table.filter(has_examples | (pc.field("rank") < job.config.training.crf_pairs)))
    labels = (sorted(by_pair[pair_id], key=lambda each: each[:3]) for pair_id in rows["pair_id"])
    return list(map(Labelled, rows["rank"], rows.documents("target"), labels))
