"""Project each English connective across the word links, and propose strings for the lexicon."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from discproj_spark.engine.shards import Input, Mapped, map_shards
from discproj_spark.engine.stage import Job, stage
from discproj_spark.projection import aligned, strings
from discproj_spark.projection.aligned import Aligned
from discproj_spark.projection.phrases import cores, extensions
from discproj_spark.schemas import ROW, Rows
from discproj_spark.stages.columns import aligned_of, list_column, phrase_column, span_column
from discproj_spark.text.ragged import Ragged, offsets_of


@stage(writes=["projections"], version=2, texts_only=True)
def project(job: Job, tokens: Input, source_connectives: Input, alignments: Input) -> Mapped:
    """One row for each tagged English connective."""
    return map_shards(project_shard, tokens, source_connectives, alignments)


def project_shard(tokens: pa.Table, connectives: pa.Table, alignments: pa.Table) -> Rows:
    """A shard's rows of `projections`."""
    tagged = connectives.filter(pc.field("is_connective"))
    pairs = aligned_of(tokens, tagged, alignments)
    target, english = pairs.target, pairs.candidates.tokens
    projected, sure = aligned.project(english, pairs.grow_diag_final), cores(pairs, english)
    return {
        ROW: tagged[ROW],
        "source_connective": tagged["form"],
        "source_spans": span_column(pairs.source, english),
        "sense": tagged["sense"],
        "target_words": strings.spellings(target, projected).column(),
        "target_form": strings.forms(target, projected).column(),
        "target_tokens": phrase_column(target, projected),
        "target_spans": span_column(target, projected),
        "core": strings.forms(target, sure).column(),
        "extensions": extension_column(pairs, sure),
    }


def extension_column(pairs: Aligned, sure: Ragged) -> pa.Array:
    """For each core, the distinct forms around it."""
    found = np.flatnonzero(sure.lengths)
    numbers, phrases = extensions(pairs, sure.take(found))
    forms = strings.forms(pairs.target, phrases)
    names = pa.array(forms.names, pa.string())
    order = pc.sort_indices(names).to_numpy()
    owners, ranks, _ = aligned.tally(found[numbers], np.argsort(order)[forms.ids])
    offsets = offsets_of(np.bincount(owners, minlength=len(sure)))
    return list_column(names.take(order[ranks]), offsets)
