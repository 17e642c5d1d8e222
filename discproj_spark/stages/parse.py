"""Parse on the executors the pairs that need it. A new tagger reuses the stored parses."""

from collections.abc import Iterator
from math import ceil, log2
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from discproj_spark.config import Config
from discproj_spark.config.fingerprints import of_parser
from discproj_spark.engine.shards import Input, Mapped, map_shards
from discproj_spark.engine.stage import Job, stage
from discproj_spark.schemas import ROW, Record, Rows
from discproj_spark.stages.columns import batch_of
from discproj_spark.stages.sampling import draws
from discproj_spark.tagging.loading import open_model


class Parsing(NamedTuple):
    """Which pairs are parsed, and by what."""

    parser: str
    fingerprint: object
    share: float = 1.0
    seed: int = 0


def _english(config: Config, _: int) -> Parsing | None:
    """Every pair, if the settings or the English tagger ask for it."""
    name = config.source_parser
    if name and (config.parse_all or open_model(config.english_model).parser):
        return Parsing(name, of_parser(name, config))
    return None


def _target(config: Config, pairs: int) -> Parsing | None:
    """The sample that the systems train on.

    Its share is rounded up in steps of a fifth, so that a corpus that grows keeps its parses.
    """
    if not (name := config.target_parser):
        return None
    parsing, needed = Parsing(name, of_parser(name, config)), config.training.parsed_pairs
    if config.parse_all or needed >= pairs:
        return parsing
    if not needed:
        return None
    return parsing._replace(share=2 ** (ceil(4 * log2(needed / pairs)) / 4), seed=config.seed)


@stage(writes=["source_parses"], derive=_english, long=True, texts_only=True)
def parse_source(job: Job, tokens: Input) -> Mapped | Rows:
    """The English side's dependency parses."""
    return _parse(job, tokens, "source") if job.derived else []


@stage(writes=["target_parses"], derive=_target, long=True, texts_only=True)
def parse_target(job: Job, tokens: Input) -> Mapped | Rows:
    """The target side's, if its language has a parser."""
    return _parse(job, tokens, "target") if job.derived else []


def _parse(job: Job, tokens: Input, side: str) -> Mapped:
    from discproj_spark.text.parser import load_parser  # spaCy takes a second to import.

    name, _, share, seed = job.derived
    parser = job.ship(load_parser(name))

    def parse(shard: pa.Table) -> Iterator[Record]:
        rows = np.flatnonzero(draws(shard, seed) < share)
        parsed = parser.value.parse(batch_of(shard, side).take(rows).documents)
        for row, document in zip(rows, parsed, strict=True):
            yield {ROW: row} | {f"{side}_{key}": each for key, each in vars(document.parse).items()}

    return map_shards(parse, tokens)
