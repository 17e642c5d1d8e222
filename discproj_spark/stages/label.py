"""Project training examples for every system, on a bounded sample of the pairs."""

import numpy as np
import pyarrow as pa

from discproj_spark.engine.shards import Input, map_shards
from discproj_spark.engine.stage import Job, stage
from discproj_spark.schemas import Rows, tables
from discproj_spark.stages.columns import aligned_of, phrase_column
from discproj_spark.stages.lists import fetch_lists
from discproj_spark.stages.sampling import ranks


@stage(
    writes=["examples"],
    settings=["lexicon", "training", "seed"],
    derive=lambda config, _: config.encoder.enabled or None,
    version=7,
)
def label(
    job: Job,
    tokens: Input,
    source_connectives: Input,
    alignments: Input,
    candidate_stats: Input,
    entries: Input,
) -> Rows:
    """The examples of the sampled pairs."""
    lists, settings = fetch_lists(job, candidate_stats, entries), job.config.training
    labellers = [
        (name, system.labels, lists.only(system.lists), settings.pairs(system))
        for name, system in settings.chosen(lists, with_encoder=bool(job.derived)).items()
        if system.labels
    ]
    if not labellers:
        return []
    shipped, table = job.ship(labellers), tables()["examples"]
    seed, total = job.config.seed, tokens.rows

    def examples(shard: pa.Table, connectives: pa.Table, links: pa.Table) -> pa.Table:
        rank, found = ranks(shard, seed, total), []
        for size in sorted({size for *_, size in shipped.value}):
            rows = np.flatnonzero(rank < size)
            pairs = aligned_of(shard, connectives, links, rows)
            for system, labels_of, lists, _ in (each for each in shipped.value if each[-1] == size):
                labels = labels_of(pairs, lists)
                at = rows[pairs.target.rows(labels.tokens)]
                columns = {
                    "system": [system] * len(labels),
                    "pair_id": shard["pair_id"].take(at),
                    "rank": rank[at],
                    "tokens": phrase_column(pairs.target, labels.tokens),
                    "form": labels.forms,
                    "positive": labels.positive,
                    "negative": labels.negative,
                    "sense": labels.senses,
                }
                found.append(table.conformed(columns))
        return pa.concat_tables(found)

    labelled = map_shards(examples, tokens, source_connectives, alignments)
    return labelled.collect(job.spark, table.file_schema)
