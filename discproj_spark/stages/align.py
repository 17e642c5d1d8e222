"""Train the word aligner on the driver, and decode every pair on the executors."""

import os

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from discproj_spark.alignment.aligner import Aligner
from discproj_spark.alignment.bitext import WORDS, Bitext, word_offsets
from discproj_spark.alignment.symmetrise import grow_diag_final
from discproj_spark.alignment.training import train_aligner
from discproj_spark.engine.shards import Input, Mapped, map_shards
from discproj_spark.engine.stage import Job, stage
from discproj_spark.schemas import ROW, Rows
from discproj_spark.stages.columns import flat
from discproj_spark.stages.sampling import TEXTS, fetch_sample
from discproj_spark.stages.tokenise import has_links


@stage(writes=["aligner"], settings=["alignment", "seed"], version=3, texts_only=True)
def train_alignment(job: Job, tokens: Input) -> Rows:
    """The aligner, unless every pair came with its links."""
    given = map_shards(lambda shard: {"linked": [has_links(shard)]}, tokens.select("given_links"))
    if pc.all(given.collect(job.spark, pa.schema({"linked": "bool"}))["linked"]).as_py():
        return []
    settings = job.config.alignment
    sample = fetch_sample(job, tokens.select(ROW, *TEXTS, *WORDS), settings.sample)
    aligner = train_aligner(sample, settings, threads=min(os.cpu_count() or 1, 8))
    return [{"parameters": aligner.to_bytes()}]


@stage(writes=["alignments"], version=3, texts_only=True)
def align(job: Job, tokens: Input, aligner: Input) -> Mapped:
    """Each pair's links: the ones it came with, or the aligner's."""
    stored = aligner.collect()["parameters"].to_pylist()
    model = job.ship(Aligner.from_bytes(stored[0]) if stored else None)

    def link(shard: pa.Table) -> pa.Table:
        if model.value and not has_links(shard):
            return model.value.align(shard)
        return given_alignments(shard)

    return map_shards(link, tokens.select("pair_id", *WORDS, "given_links"))


def given_alignments(shard: pa.Table) -> pa.Table:
    """Another aligner's links, which count as certain. A pair has one set, or one a direction."""
    bitext = Bitext((), word_offsets(shard))
    sets, bounds = flat(shard["given_links"])
    forward, backward = np.zeros((2, bitext.blocks[-1]), bool)
    for direction, chosen in [(forward, bounds[:-1]), (backward, bounds[1:] - 1)]:
        links = sets.take(chosen)
        pairs = pc.list_parent_indices(links).to_numpy()
        sources, targets = (field.to_numpy() for field in links.flatten().flatten())
        direction[bitext.blocks[pairs] + sources * bitext.lengths[1][pairs] + targets] = True
    refined = grow_diag_final(forward, backward, bitext.lengths)
    return bitext.alignments(forward & backward, refined, refined, refined.astype(np.float32))
