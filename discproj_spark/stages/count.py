"""Count the proposed strings over the whole corpus (Versley 2010, §3.3).

Shards are summed before the shuffle, so common words skew nothing. Only whole numbers are summed,
so the partitioning leaves no trace.
"""

from collections.abc import Iterable, Sequence
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from discproj_spark.engine.shards import Input, map_shards
from discproj_spark.engine.stage import Job, stage
from discproj_spark.lexicon import counting
from discproj_spark.lexicon.counts import KEY_BITS, Counts
from discproj_spark.lexicon.english import is_signal, with_cues
from discproj_spark.lexicon.paper import without_additions
from discproj_spark.lexicon.proposals import MIN_EXTENDED, Proposal, choose
from discproj_spark.projection import strings
from discproj_spark.projection.aligned import project
from discproj_spark.projection.phrases import cores
from discproj_spark.schemas import Rows
from discproj_spark.stages.columns import aligned_of
from discproj_spark.stages.project import extension_column
from discproj_spark.stages.sampling import draws
from discproj_spark.text.matcher import Matcher
from discproj_spark.text.ragged import Ints, offsets_of

FIELDS = list(Counts.__dataclass_fields__)
_WAYS = ("projected", "target_form", "core", "around")
_PROPOSALS = pa.schema({"form": "string"} | dict.fromkeys(_WAYS, "int64"))
_TALLIES = pa.schema({"field": "int8", "form": "int32", "key": "string", "value": "int64"})
_KEYS = pa.schema({"key": "int64", "id": "int64"})


@stage(writes=["candidate_counts"], settings=["count"], version=5)
def count(
    job: Job, tokens: Input, source_connectives: Input, alignments: Input, projections: Input
) -> Rows:
    """One row a candidate."""
    linked = [tokens, source_connectives, alignments]
    proposing = projections.select("target_form", "core", "extensions")
    proposals = map_shards(propose, *linked, proposing).frame(job.spark, _PROPOSALS)
    limit = job.config.count.max_candidates
    chosen = choose(_most_proposed(proposals, limit), limit)
    return [vars(each) | chosen[each.form]._asdict() for each in counted(job, chosen, linked)]


def counted(
    job: Job, forms: Iterable[str], linked: Sequence[Input], as_entries: bool = False
) -> list[Counts]:
    """The forms' counts in the `linked` tables: tokens, English connectives and alignments."""
    matcher = Matcher(forms, exact=True)
    shipped = job.ship((matcher, *_repeats(job, linked[0])))

    def count_shard(*shard: pa.Table) -> pa.Table:
        matcher, repeated, chosen = shipped.value
        keys = pair_keys(shard[0])
        places = np.searchsorted(repeated[:-1], keys)
        is_repeat = (repeated[places] == keys) & (chosen[places] != _pair_numbers(shard[0]))
        tallies = counting.count(aligned_of(*shard), matcher, keys, is_repeat, as_entries)
        return pa.concat_tables(map(_rows, tallies))

    by_shard = map_shards(count_shard, *linked)
    tallies = summed(by_shard.frame(job.spark, _TALLIES)).toArrow().sort_by("key")
    return by_form(tallies, matcher.forms)


def summed(tallies: DataFrame) -> DataFrame:
    """The sum of each count over the shards, and the least rank of each example."""
    # A rank is a hash, and a sum of those would overflow even if it were not used.
    total = F.sum(F.when(F.col("field") != FIELDS.index("examples"), F.col("value")))
    value = F.coalesce(total, F.min("value")).alias("value")
    return tallies.groupBy("field", "form", "key").agg(value)


def pair_keys(pairs: pa.Table) -> Ints:
    """A hash of each pair's two texts."""
    return (draws(pairs, seed=0) * 2**KEY_BITS).astype(np.int64)


def _most_proposed(by_shard: DataFrame, limit: int) -> list[Proposal]:
    """More strings than are counted, since `choose` passes some over, and yet a bounded number."""
    sums = by_shard.groupBy("form").agg(*(F.sum(name).alias(name) for name in _WAYS))
    around = F.when(F.col("around") >= MIN_EXTENDED, F.col("around")).otherwise(0)
    proposed = F.greatest("projected", "target_form", F.col("core") + around).alias("proposed")
    best = sums.select("form", proposed, "projected", "target_form").where("proposed > 0")
    best = best.orderBy(F.desc("proposed"), "form").limit(3 * limit)
    return [Proposal(**row) for row in best.toArrow().to_pylist()]


def propose(
    tokens: pa.Table, connectives: pa.Table, alignments: pa.Table, projections: pa.Table
) -> pa.Table:
    """How often each string is the paper's projection, ours, a core, or around a core.

    `projections` has ours for the tagged connectives. The paper's and the cues' are found here.
    """
    pairs = aligned_of(tokens, connectives, alignments)
    english = with_cues(pairs.candidates, pairs.source)
    sure = cores(pairs, english.tokens.take(is_signal(english) & ~english.accepted))
    paper = without_additions(pairs)
    tagged = paper.candidates.tokens.take(paper.candidates.accepted)
    ways = [
        [strings.forms(pairs.target, project(tagged, paper.grow_diag_final)).column()],
        projections["target_form"].chunks,
        [*projections["core"].chunks, strings.forms(pairs.target, sure).column()],
        [*pc.list_flatten(projections["extensions"]).chunks, extension_column(pairs, sure).values],
    ]
    columns = [pa.chunked_array(way, pa.string()).drop_null() for way in ways]
    every = pa.chunked_array([chunk for each in columns for chunk in each.chunks], pa.string())
    encoded, bounds = every.combine_chunks().dictionary_encode(), offsets_of([*map(len, columns)])
    ids = np.split(encoded.indices.to_numpy(), bounds[1:-1])
    counts = [np.bincount(each, minlength=len(encoded.dictionary)) for each in ids]
    return pa.table([encoded.dictionary, *counts], _PROPOSALS.names)


def _repeats(job: Job, tokens: Input) -> tuple[Ints, Ints]:
    """The sorted keys of the repeated pairs, and the id of one copy of each. Both end in -1."""
    texts = tokens.select("pair_id", "source_text", "target_text")
    keyed = map_shards(lambda shard: {"key": pair_keys(shard), "id": _pair_numbers(shard)}, texts)
    copies = keyed.frame(job.spark, _KEYS).groupBy("key").agg(F.count("*"), F.min("id"))
    found = copies.toDF("key", "copies", "id").where("copies > 1").toArrow().sort_by("key")
    return np.append(found["key"].to_numpy(), -1), np.append(found["id"].to_numpy(), -1)


def _pair_numbers(pairs: pa.Table) -> Ints:
    """A hash of each pair's id, which tells the copies of a pair apart."""
    return np.fromiter(map(crc32, pairs["pair_id"].cast(pa.binary()).to_pylist()), np.int64)


def _rows(tally: counting.Tally) -> pa.Table:
    size = len(tally.forms)
    if tally.keys:
        used, ids = np.unique(tally.keys.ids, return_inverse=True)
        keys = pa.array([tally.keys.names[each] for each in used.tolist()], pa.string()).take(ids)
    else:
        keys = pa.nulls(size, pa.string())
    field = np.full(size, FIELDS.index(tally.field))
    return pa.table([field, tally.forms, keys, tally.values], schema=_TALLIES)


def by_form(tallies: pa.Table, forms: Iterable[str]) -> list[Counts]:
    """The merged tallies, which name each form by its place among these."""
    found = list(map(Counts, forms))
    for field, form, key, value in zip(*tallies.to_pydict().values(), strict=True):
        if FIELDS[field] == "examples":
            found[form].examples.append(value)
        elif key is None:
            setattr(found[form], FIELDS[field], value)
        else:
            getattr(found[form], FIELDS[field])[key] = value
    return found
