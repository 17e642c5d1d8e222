"""A run's lists of connectives: checking the given one, and handing all of them to training."""

import logging
from collections import Counter
from collections.abc import Sequence, Set

import numpy as np
import pyarrow as pa

from discproj_spark.config import Config
from discproj_spark.engine.shards import Input, map_shards
from discproj_spark.engine.stage import Job, stage
from discproj_spark.errors import InputError
from discproj_spark.files.addresses import redact
from discproj_spark.formats.lexicons.lists import read_lexicon, read_list, some
from discproj_spark.schemas import Rows, tables
from discproj_spark.stages.columns import batch_of
from discproj_spark.text.entry import Entry
from discproj_spark.text.languages import language_name, other_language
from discproj_spark.text.matcher import Matcher
from discproj_spark.training.lists import Lists

_FEWEST_PAIRS, _FEWEST_FOUND, _LEAST_SHARE = 100, 10, 0.1
_IS_A_LIST = (
    "The given table is a list, of which only the spellings, senses and classes are used. To make "
    "it the lexicon itself, give it a column `status`, which may be empty."
)

log = logging.getLogger(__name__)


def check_language(config: Config) -> None:
    """Refuse a list or a curated table that is surely in another language than the run's."""
    for location in filter(None, [config.lexicon, config.curated]):
        headwords = [entry.connective for entry in read_lexicon(location)]
        if other := other_language([", ".join(headwords)], config.lang):
            advice = "Give a list in that language."
            if other == "en":
                advice += " An English one goes in the setting english_connectives."
            raise InputError(
                f"{redact(location)} is in {language_name(other)} ({some(headwords, 4)}), and "
                f"the run's language is {language_name(config.lang)}. {advice}"
            )


@stage(writes=["listed"], settings=["lexicon", "curated"], version=2, check=check_language)
def find_list(job: Job, tokens: Input) -> Rows:
    """Count the given forms, and stop before any long stage if almost none occurs."""
    lists = {at: read_list(at) for at in (job.config.lexicon, job.config.curated) if at}
    if not lists:
        return []
    forms = {form for given in lists.values() for row in given.rows for form in row.forms}
    shipped, schema = job.ship(Matcher(forms)), tables()["listed"].arrow_schema

    def count(shard: pa.Table) -> pa.Table:
        matcher = shipped.value
        found, totals = np.unique(matcher.find(batch_of(shard, "target")).forms, return_counts=True)
        return pa.table([[matcher.forms[number] for number in found], totals], schema=schema)

    totals: Counter[str] = Counter()
    for row in map_shards(count, tokens).collect(job.spark, schema).to_pylist():
        totals[row["form"]] += row["total"]
    for location, given in lists.items():
        check_occurrence(redact(location), given.entries, totals.keys(), tokens.rows)
        if not given.is_curated:
            for what in given.ignored:
                log.warning("Ignored in the given list: %s", what)
            if "connective" in given.columns:
                log.warning(_IS_A_LIST)
    return [{"form": form, "total": total} for form, total in sorted(totals.items())]


def check_occurrence(name: str, entries: Sequence[Entry], found: Set[str], pairs: int) -> None:
    """Refuse a list of which almost nothing occurs. A handful of pairs proves nothing."""
    absent = [entry.connective for entry in entries if found.isdisjoint(entry.forms)]
    present = len(entries) - len(absent)
    if pairs >= _FEWEST_PAIRS and present < min(_FEWEST_FOUND, _LEAST_SHARE * len(entries)):
        raise InputError(
            f"Only {present} of the {len(entries):,} entries of {name} occur in the corpus's "
            f"{pairs:,} pairs. Those that do not: {some(absent)}. Check the list's language, and "
            "give its column of connectives the heading `connective`."
        )
    log.info("%s: %s of its %s entries occur in the corpus", name, present, len(entries))


def fetch_lists(job: Job, candidate_stats: Input, entries: Input) -> Lists:
    """The given list, the paper's induced list and the induced entries."""
    stats = candidate_stats.select("candidate", "paper_rule").collect().to_pylist()
    paper = [Entry(row["candidate"]) for row in stats if not row["paper_rule"]]
    induced = map(Entry.from_row, entries.collect().to_pylist())
    return Lists.of(read_lexicon(job.config.lexicon) if job.config.lexicon else [], paper, induced)
