"""Lay a curated table over the induced entries and the trained taggers, and finish the lexicon."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import pyarrow as pa

from discproj_spark.engine.shards import Input, map_shards
from discproj_spark.engine.stage import Job, stage
from discproj_spark.formats.lexicons.lists import read_list
from discproj_spark.lexicon.ambiguity import as_tagged
from discproj_spark.lexicon.curated_entries import curated_entry
from discproj_spark.lexicon.curation import curation_of
from discproj_spark.models.curated import curated
from discproj_spark.models.form_tagger import FormTagger
from discproj_spark.models.storage import CARD
from discproj_spark.schemas import Record, Rows
from discproj_spark.stages.induce import gather_evidence
from discproj_spark.stages.stored_models import model_rows, models_in
from discproj_spark.text.entry import Entry, Ruling
from discproj_spark.training.systems import SYSTEMS

_CURATED_CARD = "\n\nA curated lexicon was laid over it after training. Its terms apply too."

log = logging.getLogger(__name__)


@stage(
    writes=["models", "curated_entries", "suggestions"],
    settings=["lexicon", "curated", "induction", "lang"],
    version=6,
)
def curate(
    job: Job,
    tokens: Input,
    source_connectives: Input,
    alignments: Input,
    entries: Input,
    trained: Input,
) -> tuple[Rows, Rows, Rows]:
    """The entries and the taggers as they were made or, given a curated table, as that has them."""
    induced = list(map(Entry.from_row, entries.collect().to_pylist()))
    models = trained.collect().to_pylist()
    if not job.config.curated:
        return models, [replace(each, ambiguous=None).to_row() for each in induced], []

    earlier = map(Entry.from_row, job.earlier["suggestions"].records())
    rejected_before = [each for each in earlier if each.status == Ruling.REJECTED]
    curation = curation_of(read_list(job.config.curated), induced, rejected_before)
    log.info("The curated table is the lexicon: %d entries", len(curation.kept))
    for line in curation.summary():
        log.info("  %s", line)

    rows = [row for row, _ in curation.kept]
    forms = [form for row in (*rows, *curation.rejected) for form in row.forms]
    evidence = gather_evidence(job, forms, [tokens, source_connectives, alignments])
    lexicon = [curated_entry(row, origin, evidence) for row, origin in curation.kept]
    by_form = {each.form: each for each in induced}
    rejected = [
        replace(curated_entry(row, by_form.get(row.form), evidence), status=Ruling.REJECTED)
        for row in curation.rejected
    ]
    left_out = [replace(each, status=Ruling.SUGGESTED) for each in curation.missing] + rejected
    judged = {form for each in (*induced, *lexicon, *left_out) for form in each.forms}
    # Of a word that English never renders with a connective, the links say nothing.
    counts = {row.form: own for row in rows if (own := evidence.counts_of(row.forms)).translations}
    weight = job.config.induction.added_weight
    overlay = partial(curated, entries=lexicon, counts=counts, rejected=rejected, weight=weight)
    overlaid = _curated_models(models, judged, overlay)
    return list(overlaid), map(Entry.to_row, lexicon), map(Entry.to_row, left_out)


def _curated_models(
    rows: Sequence[Record], judged: set[str], overlay: Callable[..., FormTagger]
) -> Iterator[Record]:
    """The paper's systems stay the paper's, and `best` keeps what only the given list has."""
    for system, model in models_in(rows).items():
        own = {row["file"]: row for row in rows if row["system"] == system}
        if "induced" in SYSTEMS[system].lists and isinstance(model, FormTagger):
            spared = {
                form
                for form, rule in model.forms.items()
                if judged.isdisjoint([form, rule.entry, rule.filed_under])
            }
            card = own[CARD]["content"].decode().rstrip() + _CURATED_CARD
            yield from model_rows(system, overlay(model, spared=spared), card)
        else:
            yield from own.values()


@stage(writes=["lexicon"], settings=["induction"])
def rate_entries(job: Job, curated_entries: Input, target_connectives: Input) -> Rows:
    """The entries with what the tagger's verdicts on the corpus say of them."""
    candidates: Counter[str] = Counter()
    senses: dict[str, Counter[str | None]] = defaultdict(Counter)
    if target_connectives.rows:
        verdicts = target_connectives.select("form", "is_connective", "sense")
        schema = verdicts.schema.append(pa.field("count_all", pa.int64()))
        for row in map_shards(_tally, verdicts).collect(job.spark, schema).to_pylist():
            candidates[row["form"]] += row["count_all"]
            if row["is_connective"]:
                senses[row["form"]][row["sense"]] += row["count_all"]
    threshold = job.config.induction.unambiguous_rate
    entries = map(Entry.from_row, curated_entries.collect().to_pylist())
    return [as_tagged(each, candidates, senses, threshold).to_row() for each in entries]


def _tally(shard: pa.Table) -> pa.Table:
    return shard.group_by(shard.column_names, use_threads=False).aggregate([([], "count_all")])
