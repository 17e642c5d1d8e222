"""Match the connectives of the two sides with each other."""

from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import functions as F

from discproj_spark.correspondence.association import Associations, associations, link_counts
from discproj_spark.correspondence.matching import correspond
from discproj_spark.correspondence.settings import MatchSettings
from discproj_spark.correspondence.status import side_and_shift
from discproj_spark.correspondence.view import View
from discproj_spark.engine.shards import Input, Mapped, map_shards
from discproj_spark.engine.stage import Job, stage
from discproj_spark.projection.aligned import Aligned
from discproj_spark.projection.strings import spellings
from discproj_spark.schemas import ROW, Rows, tables
from discproj_spark.stages.columns import SIDES, aligned_of, span_column, verdicts_of

_OF_CONNECTIVE = ("connective", "form", "spans", "position", "sense", "is_connective")


@stage(writes=["link_counts"], settings=["match"])
def count_links(
    job: Job, tokens: Input, source_connectives: Input, target_connectives: Input, alignments: Input
) -> Rows:
    """How often each connective is linked to each word, in the whole corpus."""
    if not target_connectives.rows:
        return []
    schema = tables()["link_counts"].file_schema
    summed = (
        map_shards(counted_links, tokens, source_connectives, target_connectives, alignments)
        .frame(job.spark, schema)
        .groupBy("is_english", "form", "word")
        .agg(F.sum("times").alias("times"))
        .where(F.col("times") >= job.config.match.min_known)
    )
    return summed.toArrow().sort_by([(name, "ascending") for name in schema.names])


@stage(writes=["correspondences"], settings=["lang", "match"], version=9)
def match(
    job: Job,
    pairs: Input,
    tokens: Input,
    source_connectives: Input,
    target_connectives: Input,
    alignments: Input,
    link_counts: Input,
) -> Mapped | Rows:
    """One row for each connective, or for each two that answer to each other."""
    if not target_connectives.rows:  # Untagged is not the same as without connectives.
        return []
    known = known_translations(link_counts.collect())
    shipped = job.ship((known, job.config.match, job.config.lang))
    about = pairs.select("pair_id", "corpus", "original_language")
    inputs = about, tokens, source_connectives, target_connectives, alignments
    return map_shards(lambda *shard: matched(*shipped.value, *shard), *inputs)


def both_ways(
    tokens: pa.Table, source: pa.Table, target: pa.Table, alignments: pa.Table
) -> tuple[Aligned, Aligned]:
    """A shard's pairs from English to the target language, and back."""
    english = aligned_of(tokens, source, alignments)
    back = english.reversed(verdicts_of(target, english.target))
    back.is_word, back.marks = ~english.marks, ~english.is_word  # Slow to work out twice.
    return english, back


def counted_links(*shard: pa.Table) -> pa.Table:
    """A shard's part of `link_counts`."""
    english, target = map(link_counts, both_ways(*shard))
    counts = pa.concat_tables([english, target])
    is_english = np.arange(len(counts)) < len(english)
    return tables()["link_counts"].conformed(counts.append_column("is_english", [is_english]))


def known_translations(counts: pa.Table) -> list[Associations]:
    """Of the English connectives and of the target's, from `link_counts`."""
    halves = (counts.filter(pc.field("is_english") == each).to_pylist() for each in (True, False))
    return [associations({(r["form"], r["word"]): r["times"] for r in rows}) for rows in halves]


def matched(
    known: list[Associations], settings: MatchSettings, lang: str, pairs: pa.Table, *shard: pa.Table
) -> dict[str, Any]:
    """A shard's rows of `correspondences`. `shard` has the tables that `both_ways` takes."""
    english, target = both_ways(*shard)
    views = View(english, target, known[0]), View(target, english, known[1])
    ours, theirs = correspond(*views, settings)
    # In each pair, a row for each English connective, and then for each target one that is left.
    first = np.flatnonzero(ours.statuses != "")
    rest = np.flatnonzero((theirs.statuses != "") & (theirs.partners < 0))
    rows = np.append(english.rows[first], target.rows[rest])
    order = np.argsort(rows, kind="stable")
    sources = np.append(first, theirs.partners[rest])[order]
    targets = np.append(ours.partners[first], rest)[order]
    statuses = np.append(ours.statuses[first], theirs.statuses[rest])[order]
    pairs = pairs.take(rows[order])
    columns = {ROW: rows[order], "corpus": pairs["corpus"], "status": statuses}
    for side, table, chosen in zip(SIDES, shard[1:3], (sources, targets), strict=True):
        taken = table.select(_OF_CONNECTIVE).take(pa.array(chosen, mask=chosen < 0))
        columns |= {f"{side}_{name}": taken[name] for name in _OF_CONNECTIVE}
    columns["sense"] = pc.coalesce(columns["source_sense"], columns["target_sense"])

    own, other = np.where(sources >= 0, "en", lang), np.where(sources >= 0, lang, "en")
    originals = pairs["original_language"].to_pylist()
    named = list(map(cache(side_and_shift), statuses, own, other, originals))
    columns["side"], columns["shift"] = [side for side, _ in named], [shift for _, shift in named]

    words, spans = [], []
    for aligned, found, chosen in (english, ours, sources), (target, theirs, targets):
        batch, phrases = aligned.target, found.wording.take(chosen)
        words.append(spellings(batch, phrases).column())
        spans.append(pc.if_else(phrases.lengths > 0, span_column(batch, phrases), None))
    columns["counterpart_pair_id"] = pa.nulls(len(pairs), pa.string())
    return columns | {"other_words": pc.coalesce(*words), "other_spans": pc.coalesce(*spans)}
