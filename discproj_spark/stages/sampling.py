"""Seeded samples of the pairs, which neither names, shards nor the partitioning can change."""

from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from discproj_spark.engine.shards import Input, map_shards
from discproj_spark.engine.stage import Job
from discproj_spark.schemas import ROW
from discproj_spark.text.ragged import Floats

TEXTS = ("source_text", "target_text")


def draws(pairs: pa.Table, seed: int) -> Floats:
    """A number from 0 to 1 for each pair, by its two texts alone."""
    sides = (pairs[name].cast(pa.binary()).to_pylist() for name in TEXTS)
    mixed = np.array([crc32(a) << 32 | crc32(b) for a, b in zip(*sides, strict=True)], np.uint64)
    mixed += np.uint64(seed * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):  # SplitMix64
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    return (mixed >> np.uint64(11)) / 2.0**53


def ranks(pairs: pa.Table, seed: int, total: int) -> Floats:
    """Each pair's place in the shuffled corpus: a sample of n pairs holds the ranks below n."""
    return draws(pairs, seed) * total


def fetch_sample(job: Job, tokens: Input, size: int, *others: Input) -> pa.Table:
    """About `size` pairs on the driver, in order of their `rank`.

    The columns of other tables, which have at most one row a pair, stand beside those of `tokens`.
    """
    seed, total = job.config.seed, tokens.rows
    fields = [field for table in (*others, tokens) for field in table.schema]
    schema = pa.schema({field.name: field.type for field in fields} | {"rank": pa.float64()})

    def draw(pairs: pa.Table, *tables: pa.Table) -> dict[str, pa.ChunkedArray]:
        rank = ranks(pairs, seed, total)
        rows = np.flatnonzero(rank < size)
        found = [each.take(pc.index_in(rows, each[ROW].cast(pa.int64()))) for each in tables]
        found.append(pairs.take(rows).append_column("rank", [rank[rows]]))
        return {name: table[name] for table in found for name in table.column_names}

    sample = map_shards(draw, tokens, *others).collect(job.spark, schema).sort_by("rank")
    return sample.drop_columns(ROW).append_column(ROW, [np.arange(len(sample))])
