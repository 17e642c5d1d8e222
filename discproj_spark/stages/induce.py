"""Judge the candidates on the driver, which `count.max_candidates` keeps few."""

import logging
from collections.abc import Iterable, Sequence, Set

from discproj_spark.engine.shards import Input
from discproj_spark.engine.stage import Job, stage
from discproj_spark.formats.lexicons.lists import read_lexicon
from discproj_spark.lexicon.counts import Counts
from discproj_spark.lexicon.entries import Evidence
from discproj_spark.lexicon.scorer import read_scorer
from discproj_spark.lexicon.selection import Decision, Pool, why_empty
from discproj_spark.schemas import Record, Rows
from discproj_spark.stages.count import counted, pair_keys
from discproj_spark.stages.examples import fetch_examples, readings
from discproj_spark.text.entry import Entry, Example, largest_first

log = logging.getLogger(__name__)


@stage(
    writes=["candidate_stats", "entries"],
    settings=["induction", "lexicon", "lang"],
    version=5,
    derive=lambda config, _: read_scorer(config.induction.scorer),
)
def induce(
    job: Job, tokens: Input, source_connectives: Input, alignments: Input, candidate_counts: Input
) -> tuple[Rows, Rows]:
    """Every candidate with the rules that reject it, and the lexicon."""
    settings, scorer = job.config.induction, read_scorer(job.config.induction.scorer)
    pool = Pool(map(Counts.from_row, candidate_counts.collect().to_pylist()), tokens.rows, settings)
    scores = pool.scores(scorer.trees)
    plausible = pool.plausible(scores)
    read = readings(fetch_examples(job, tokens, plausible), plausible, job.config.lang)
    decisions = pool.decisions(scorer.confidences(scores, read))
    forms = [form for each in decisions if not each.rule for form in each.forms]
    evidence = gather_evidence(job, forms, [tokens, source_connectives, alignments])
    decisions = pool.without_fragments(decisions, evidence)
    entries = evidence.described([each.draft() for each in decisions if not each.rule])
    if not entries:
        log.warning(why_empty(decisions, tokens.rows))
    return (_stats(each, evidence.listed) for each in decisions), map(Entry.to_row, entries)


def gather_evidence(job: Job, forms: Iterable[str], linked: Sequence[Input]) -> Evidence:
    """Count a lexicon's forms in the `linked` tables, and have the transformer read examples."""
    counts = counted(job, forms, linked, as_entries=True)
    pairs = fetch_examples(job, linked[0], counts)
    texts = pairs.select(["pair_id", "source_text", "target_text"]).to_pylist()
    given = job.config.lexicon
    return Evidence(
        counts={each.form: each for each in counts},
        examples=dict(zip(pair_keys(pairs).tolist(), (Example(**t) for t in texts), strict=True)),
        readings=readings(pairs, counts, job.config.lang),
        listed={form for entry in read_lexicon(given) for form in entry.forms} if given else None,
        settings=job.config.induction,
    )


def _stats(decision: Decision, listed: Set[str] | None) -> Record:
    counts = decision.counts
    return vars(counts) | {
        "candidate": counts.headword,
        "mean_dice": float(counts.mean_dice) if counts.aligned else None,
        "rule": decision.rule,
        "paper_rule": decision.paper_rule,
        "confidence": decision.confidence,
        "entry": decision.entry,
        "counterparts": largest_first(counts.counterparts),
        "in_list": None if listed is None else counts.form in listed,
    }
