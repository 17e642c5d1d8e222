"""The pairs that show some forms best, and what the small transformer makes of the forms there."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from discproj_spark.engine.shards import Input, map_shards
from discproj_spark.engine.stage import Job
from discproj_spark.lexicon.counts import Counts
from discproj_spark.lexicon.scorer import Reading
from discproj_spark.models.transformer.labels import LEAF_SENSES, NEXT
from discproj_spark.models.transformer.spans import span_probabilities, span_senses
from discproj_spark.models.transformer.transformer import LANGUAGES, Transformer
from discproj_spark.stages.columns import batch_of
from discproj_spark.stages.count import pair_keys
from discproj_spark.text.matcher import Matcher


def fetch_examples(job: Job, tokens: Input, counts: Sequence[Counts]) -> pa.Table:
    """The forms' examples, as rows of `tokens`. Of a pair's copies, the least id stands."""
    keys = np.array([key for each in counts for key in each.example_keys], np.int64)
    found = map_shards(lambda shard: shard.filter(np.isin(pair_keys(shard), keys)), tokens)
    pairs = found.collect(job.spark, tokens.schema).sort_by("pair_id")
    return pairs.take(np.unique(pair_keys(pairs), return_index=True)[1])


def readings(pairs: pa.Table, counts: Sequence[Counts], lang: str) -> dict[str, Reading]:
    """By form, from its own examples among the pairs. None in a language that is unknown to it."""
    if lang not in LANGUAGES or not len(pairs):
        return {}
    wanted = {each.form: each.example_keys for each in counts}
    batch, matcher = batch_of(pairs, "target"), Matcher(wanted, exact=True)
    found = matcher.find(batch)
    places = zip(found.forms, pair_keys(pairs)[batch.rows(found.tokens)].tolist(), strict=True)
    found = found.take(np.array([key in wanted[matcher.forms[n]] for n, key in places], bool))
    words, spans = Transformer().read(batch), found.tokens  # tokens × columns
    whole = span_probabilities(words, batch.sentence_starts, spans)
    continues, senses = np.append(words[:, NEXT], 0), span_senses(words, spans)
    by_form = {}
    for number in np.unique(found.forms):
        own = found.forms == number
        by_form[matcher.forms[number]] = Reading(
            whole=whole[own].mean(),
            begins_before=continues[spans.firsts[own]].mean(),
            ends_after=continues[spans.lasts[own] + 1].mean(),
            senses=dict(zip(LEAF_SENSES, senses[own].sum(axis=0).tolist(), strict=True)),
        )
    return by_form
