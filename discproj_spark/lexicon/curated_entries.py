"""The entries of a curated lexicon: the table's words, with the corpus's figures.

A filled cell stands, and an empty one is estimated. Where the corpus says nothing, it stays empty.
"""

from collections.abc import Mapping, Set
from dataclasses import dataclass, replace

from discproj_spark.formats.lexicons.cells import contents, shown_examples
from discproj_spark.lexicon.counts import Counts
from discproj_spark.lexicon.induce import entries
from discproj_spark.lexicon.settings import InductionSettings
from discproj_spark.lexicon.verdicts import Verdict
from discproj_spark.text.entry import Entry, Example, Status


@dataclass(frozen=True)
class Evidence:
    """What the corpus says of forms that need not be induced entries."""

    counts: Mapping[str, Counts]
    """Only of those that were candidates."""
    totals: Mapping[str, int]
    """Of the table's forms that occur."""
    examples: Mapping[int, Example]
    listed: Set[str] | None
    """The forms of the given list, if there is one."""
    settings: InductionSettings

    def estimate(self, row: Entry, induced: Entry | None) -> Entry:
        """What the corpus says of the row's forms together."""
        if induced and has_same_forms(row, induced):
            return induced
        counts, found = summed_counts(row, self.counts), Entry(row.connective)
        if counts.translations:
            verdict = Verdict(counts, counts, None, None, confidence=None, entry=None)
            (found,) = entries([verdict], self.examples, None, self.settings)
        counted = {form: self.counts[form].total for form in row.forms if form in self.counts}
        found = replace(
            found,
            total=sum(self.totals.get(form, counted.get(form, 0)) for form in row.forms),
            in_list=None if self.listed is None else not self.listed.isdisjoint(row.forms),
        )
        if not induced:
            return found
        confidence = induced.confidence if induced.form in row.forms else None
        senses = found.senses or dict.fromkeys(induced.senses)
        return replace(found, confidence=confidence, senses=senses, syntax=induced.syntax)


def has_same_forms(row: Entry, induced: Entry | None) -> bool:
    """Whether the induced entry's figures hold for the row."""
    return induced is not None and set(row.forms) == set(induced.forms)


def summed_counts(row: Entry, counts: Mapping[str, Counts]) -> Counts:
    """The counts of all the row's spellings that were candidates."""
    return sum((counts[form] for form in row.forms if form in counts), Counts(row.form))


def curated_entry(row: Entry, induced: Entry | None, evidence: Evidence) -> Entry:
    """The estimate, overruled by each cell that the row fills."""
    estimate = evidence.estimate(row, induced)
    senses = row.senses or estimate.senses
    if "senses" in row.edited and row.senses:
        senses = dict.fromkeys(row.senses)
    elif senses.keys() == estimate.senses.keys():
        senses = estimate.senses

    # A cell that shows the induced entry's examples or counterparts follows the new estimate.
    own = contents(row)
    drafted = contents(replace(induced, examples=shown_examples(induced))) if induced else {}
    stands = {
        name: name in row.edited or own[name] not in (None, drafted.get(name))
        for name in ("example", "counterparts")
    }
    counterparts = row.counterparts if stands["counterparts"] else estimate.counterparts
    is_best = own["example"] == contents(replace(row, examples=estimate.examples[:1]))["example"]
    spellings = row.spellings or estimate.spellings
    status = Status.KEPT if row.status else None
    return replace(
        estimate,
        connective=row.connective,
        spellings={word: estimate.spellings.get(word) for word in spellings},
        senses=senses,
        syntax=row.syntax or estimate.syntax,
        ambiguous=row.ambiguous,
        counterparts={word: estimate.counterparts.get(word) for word in counterparts},
        examples=row.examples if stands["example"] and not is_best else estimate.examples,
        id=row.id,
        status=status if induced else Status.ADDED,
        edited=row.edited,
        notes=row.notes,
    )
