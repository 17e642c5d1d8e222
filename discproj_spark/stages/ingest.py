"""Pair the lines of each corpus, and cut them into shards that are named by their content.

This streams through the driver. Spark's text reader would split lines at a lone CR and hide bad
bytes, and it cannot pair the lines of two files.
"""

import logging
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Any

import pyarrow as pa

from discproj_spark.corpus.reading import Stretch, read_shards
from discproj_spark.engine.stage import Job, shard_name, stage
from discproj_spark.errors import InputError
from discproj_spark.formats.parallel.records import ALIGN_FIRST, Reason, Rejection
from discproj_spark.formats.parallel.tabular import metadata_of
from discproj_spark.schemas import ROW, Rows, tables

_OWN_COLUMNS = ("document", "speaker", "original_language")
_UNALIGNED = (Reason.DRIFT, Reason.RATIO, Reason.MANY_TOKENS, Reason.LONG_LINE)
_PROGRESS_EVERY = 100

log = logging.getLogger(__name__)


@stage(
    writes=["pairs", "rejected_pairs"],
    settings=["corpus", "lang", "lang_tag", "limits", "shard_size", "max_pairs"],
    version=3,
)
def ingest(job: Job) -> tuple[Iterator[tuple[str, Rows]], Rows]:
    """Every line of every corpus, as a pair or as a rejection with its reason."""
    rejected: list[pa.Table] = []
    # The rejections are known once the runner has read all shards.
    return _shards(job, rejected), chain.from_iterable(map(pa.Table.to_pylist, rejected))


def _shards(job: Job, rejected: list[pa.Table]) -> Iterator[tuple[str, Rows]]:
    config = job.config
    reasons: Counter[str] = Counter()
    slipped: list[str] = []  # the first pair that is out of step, and the last
    lines = 0
    lang = config.lang_tag or config.lang
    shards = read_shards(config.corpus, lang, config.limits, config.shard_size, config.max_pairs)
    for number, stretches in enumerate(shards, 1):
        rejections = [
            {"corpus": stretch.corpus.name, "line": row.line, "reason": row.reason}
            for stretch in stretches
            for row in stretch.rows
            if isinstance(row, Rejection)
        ]
        if drift := [each for each in rejections if each["reason"] == Reason.DRIFT]:
            first, last = ("{corpus}, line {line}".format(**drift[i]) for i in (0, -1))
            slipped = [slipped[0] if slipped else first, last]
        if rejections:
            reasons.update(str(rejection["reason"]) for rejection in rejections)
            rejected.append(tables()["rejected_pairs"].conformed(rejections))
        lines += (count := sum(len(stretch.rows) for stretch in stretches))
        if count > len(rejections):
            yield _shard(stretches)
        if number % _PROGRESS_EVERY == 0:
            log.info("%-16s has read %s lines", "ingest", f"{lines:,}")
    if slipped:
        log.warning(
            "From %s to %s: rejected the stretches in which the sides' lengths stop correlating. "
            "One side has probably lost a line; check_drift = false keeps them.",
            *slipped,
        )
    why = "; ".join(f"{count:,} × {reason}" for reason, count in reasons.most_common(3))
    advice = f" {ALIGN_FIRST}" if 2 * sum(reasons[each] for each in _UNALIGNED) > lines else ""
    if lines == reasons.total():
        raise InputError(f"The corpus has no usable sentence pair: {why or 'it is empty'}.{advice}")
    if reasons:
        level = logging.WARNING if 2 * reasons.total() > lines else logging.INFO
        message = "Left out %s of %s lines, listed in rejected_pairs: %s.%s"
        log.log(level, message, f"{reasons.total():,}", f"{lines:,}", why, advice)


def _shard(stretches: list[Stretch]) -> tuple[str, dict[str, Any]]:
    """The shard's name, and its columns."""
    kept = [(stretch.corpus.name, stretch.pairs) for stretch in stretches]
    pairs = [pair for _, some in kept for pair in some]
    ids = [f"{name}:{pair.line:07}" for name, some in kept for pair in some]
    sources = pa.array([pair.source for pair in pairs])
    targets = pa.array([pair.target for pair in pairs])
    links = [[way for way in (p.links, p.backward_links) if way is not None] for p in pairs]
    # Pairs share their metadata, so each mapping is converted once.
    shared = {id(pair.metadata): pair.metadata for pair in pairs}
    places = {key: place for place, key in enumerate(shared)}
    which = [places[id(pair.metadata)] for pair in pairs]
    default = metadata_of([("original_language", stretches[0].corpus.original_language)])
    metadata = [default | mapping for mapping in shared.values()]
    described = {key: [mapping.get(key) for mapping in metadata] for key in _OWN_COLUMNS} | {
        "metadata": [[item for item in m.items() if item[0] not in _OWN_COLUMNS] for m in metadata]
    }
    schema = tables()["pairs"].arrow_schema
    columns = {
        "pair_id": ids,
        "corpus": [name for name, some in kept for _ in some],
        "line": [pair.line for pair in pairs],
        "source_text": sources,
        "target_text": targets,
        "given_links": links,
        ROW: range(len(pairs)),
    } | {key: pa.array(v, schema.field(key).type).take(which) for key, v in described.items()}
    texts = b"".join([*sources.buffers()[1:], *targets.buffers()[1:], repr(links).encode()])
    return shard_name(texts, repr([ids, metadata, which]).encode()), columns
