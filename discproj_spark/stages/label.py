"""Project training examples for every system, on a bounded sample of the pairs."""

from collections.abc import Iterator

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from discproj_spark.formats.lexicon import read_lexicon
from discproj_spark.spark.rows import Rows
from discproj_spark.spark.shards import Row, by_pair, join_pairs, map_shards
from discproj_spark.stages.stage import Job, stage
from discproj_spark.tagging.examples import Labeller, Lists

_SCALE = 1 << 30


@stage(writes=["examples"], settings=["lexicon", "training", "seed"], version=2)
def label(
    job: Job,
    tokens: DataFrame,
    source_parses: DataFrame,
    target_parses: DataFrame,
    source_connectives: DataFrame,
    alignments: DataFrame,
    candidate_stats: DataFrame,
    lexicon: DataFrame,
) -> DataFrame:
    """The examples of the sampled pairs."""
    labeller = job.ship(Labeller(fetch_lists(job, candidate_stats, lexicon), job.config.training))

    def examples(shard: Rows) -> Iterator[Row]:
        for pair_id, rank, pair in zip(shard["pair_id"], shard["rank"], shard.pairs(), strict=True):
            for example in labeller.value(pair, rank):
                yield {"pair_id": pair_id, "rank": rank, **example._asdict()}

    english = by_pair(sampled(job, source_connectives), "source")
    others = (sampled(job, table) for table in (source_parses, target_parses, alignments))
    pairs = join_pairs(ranked(job, tokens), english, *others)
    return map_shards(pairs, examples, "examples")


def ranked(job: Job, table: DataFrame) -> DataFrame:
    """The rows of the training sample, with each pair's `rank` in the shuffled corpus."""
    draw = F.pmod(F.xxhash64("pair_id", F.lit(job.config.seed)), F.lit(_SCALE)) / _SCALE
    with_rank = table.withColumn("rank", draw * job.rows["tokens"])
    return with_rank.where(F.col("rank") < job.config.training.pairs)


def sampled(job: Job, table: DataFrame) -> DataFrame:
    """The rows of the training sample."""
    return ranked(job, table).drop("rank")


def fetch_lists(job: Job, candidate_stats: DataFrame, lexicon: DataFrame) -> Lists:
    """The given list, the paper's induced list and the published lexicon."""
    entries = read_lexicon(job.config.lexicon) if job.config.lexicon else []
    paper = candidate_stats.where(F.col("paper_rule").isNull()).select("form", "candidate")
    induced = lexicon.select("form", "connective")
    return Lists.of(entries, *(map(tuple, table.collect()) for table in (paper, induced)))
