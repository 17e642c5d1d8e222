"""Find the connectives of each side: English with its tagger, the target with the run's own."""

from collections.abc import Iterator

from pyspark.sql import DataFrame

from discproj_spark.formats.lexicon import read_lexicon
from discproj_spark.projection.project import position
from discproj_spark.spark.rows import Rows
from discproj_spark.spark.shards import Row, join_pairs, map_shards, one_side
from discproj_spark.stages.stage import Job, stage
from discproj_spark.stages.stored_models import fetch_models
from discproj_spark.tagging.inventory import widened
from discproj_spark.tagging.model import RECOMMENDED, load_model, locate_model
from discproj_spark.tagging.tagger import Model, Tagger


@stage(writes=["source_connectives"], settings=["english_model", "english_connectives"], long=True)
def tag_source(job: Job, tokens: DataFrame, source_parses: DataFrame) -> DataFrame:
    """Every potential English connective, with the tagger's verdict."""
    config = job.config
    tagger = load_model(locate_model(config.english_model))
    assert isinstance(tagger, Tagger)
    listed = read_lexicon(config.english_connectives) if config.english_connectives else []
    extra = {form: next(iter(entry.senses), None) for entry in listed for form in entry.forms}
    return _tag(job, widened(tagger, extra), "source", tokens, source_parses)


@stage(
    writes=["target_connectives"],
    settings=["tag_target"],
    when=lambda config: config.tag_target,
    long=True,
)
def tag_target(
    job: Job, tokens: DataFrame, target_parses: DataFrame, models: DataFrame
) -> DataFrame:
    """Every potential target connective, with the verdict of the run's recommended model."""
    trained = fetch_models(models)
    for system in RECOMMENDED:
        if system in trained:
            return _tag(job, trained[system], "target", tokens, target_parses)
    return job.table("target_connectives", [])


def _tag(job: Job, model: Model, side: str, tokens: DataFrame, parses: DataFrame) -> DataFrame:
    shipped = job.ship(model)

    def tag(shard: Rows) -> Iterator[Row]:
        tagger, documents = shipped.value, shard.documents(side)
        tagged = tagger.tag(documents, arguments=False)
        for pair_id, document, found in zip(shard["pair_id"], documents, tagged, strict=True):
            for connective in found:
                yield {
                    "pair_id": pair_id,
                    "connective": tagger.headword(connective.form),
                    "form": connective.form,
                    "tokens": connective.tokens,
                    "spans": document.spans(connective.tokens),
                    "position": position(document, connective.tokens),
                    "probability": connective.probability,
                    "is_connective": connective.is_connective,
                    "sense": connective.sense,
                }

    return map_shards(join_pairs(one_side(tokens, side), parses), tag, f"{side}_connectives")
