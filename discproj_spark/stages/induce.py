"""Judge the candidates on the driver, which `count.max_candidates` keeps few."""

import logging
from collections.abc import Sequence, Set

import numpy as np
import pyarrow as pa

from discproj_spark.engine.shards import Input, map_shards
from discproj_spark.engine.stage import Job, Output, stage
from discproj_spark.lexicon.counts import Counts
from discproj_spark.lexicon.induce import entries, example_keys
from discproj_spark.lexicon.verdicts import Verdict, judge, why_empty
from discproj_spark.schemas import Record
from discproj_spark.stages.count import pair_keys
from discproj_spark.stages.lists import listed_forms
from discproj_spark.text.entry import Entry, Example, largest_first

log = logging.getLogger(__name__)


@stage(writes=["candidate_stats", "entries"], settings=["induction", "lexicon"], version=3)
def induce(job: Job, pairs: Input, candidate_counts: Input) -> Output:
    """Every candidate with the rules that reject it, and the lexicon."""
    settings, listed = job.config.induction, listed_forms(job.config.lexicon)
    candidates = [Counts.from_row(row) for row in candidate_counts.collect().to_pylist()]
    verdicts = judge(candidates, pairs.rows, settings)
    kept = [verdict for verdict in verdicts if verdict.rule is None]
    if not kept:
        log.warning(why_empty(verdicts, pairs.rows))
    examples = examples_of(job, pairs, [verdict.with_spellings for verdict in kept])
    lexicon = entries(kept, examples, listed, settings)
    return Output(
        {
            "candidate_stats": (_stats(verdict, listed) for verdict in verdicts),
            "entries": map(Entry.to_row, lexicon),
        }
    )


def examples_of(job: Job, pairs: Input, candidates: Sequence[Counts]) -> dict[int, Example]:
    """The candidates' best pairs by key. Of a pair's copies, the one with the least id stands."""
    wanted = np.array([key for each in candidates for key in example_keys(each)], np.int64)
    if not len(wanted):
        return {}
    texts = pairs.select("pair_id", "source_text", "target_text")

    def find(shard: pa.Table) -> pa.Table:
        return shard.filter(np.isin(pair_keys(shard), wanted))

    found = map_shards(find, texts).collect(job.spark, texts.schema)
    found = found.sort_by([("pair_id", "descending")])
    examples = (Example(**row) for row in found.to_pylist())
    return dict(zip(pair_keys(found).tolist(), examples, strict=True))


def _stats(verdict: Verdict, listed: Set[str] | None) -> Record:
    counts = verdict.counts
    return vars(counts) | {
        "candidate": verdict.headword,
        "mean_dice": float(counts.mean_dice) if counts.aligned else None,
        "rule": verdict.rule,
        "paper_rule": verdict.paper_rule,
        "confidence": verdict.confidence,
        "entry": verdict.entry,
        "counterparts": largest_first(counts.counterparts),
        "in_list": None if listed is None else counts.form in listed,
    }
