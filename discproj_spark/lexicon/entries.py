"""What the corpus says of an entry: its figures, senses, class and examples."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace

from discproj_spark.lexicon.ambiguity import LEAST_SENSE, connective_rates
from discproj_spark.lexicon.classes import categories
from discproj_spark.lexicon.counts import Counts
from discproj_spark.lexicon.scorer import Reading
from discproj_spark.lexicon.settings import InductionSettings
from discproj_spark.text.entry import Entry, Example, Number, largest_first

_LEAST_COUNTERPART = 0.01


@dataclass(frozen=True)
class Evidence:
    """What is known of the forms of a lexicon, each outside the longer ones."""

    counts: Mapping[str, Counts]
    examples: Mapping[int, Example]
    """By the pair's key."""
    readings: Mapping[str, Reading]
    listed: Set[str] | None
    """The forms of the given list, if there is one."""
    settings: InductionSettings

    def counts_of(self, forms: Sequence[str]) -> Counts:
        """The counts of an entry's spellings together, under the first."""
        return sum((self.counts[form] for form in forms if form in self.counts), Counts(forms[0]))

    def described(self, drafts: Sequence[Entry]) -> list[Entry]:
        """Entries of which only the spellings are known, with all else that the corpus gives."""
        counts = [self.counts_of(draft.forms) for draft in drafts]
        attested = [one for one in counts if one.translations]
        rates, classes = connective_rates(attested), categories(attested)
        found = []
        for draft, one in zip(drafts, counts, strict=True):
            in_list = None if self.listed is None else not self.listed.isdisjoint(draft.forms)
            entry = replace(draft, total=one.total, in_list=in_list)
            if one.translations:
                entry = replace(
                    entry,
                    aligned=one.aligned,
                    mean_dice=float(one.mean_dice),
                    connective_rate=rates[one.form],
                    ambiguous=rates[one.form] < self.settings.unambiguous_rate,
                    syntax=(classes[one.form],),
                    position=next(iter(largest_first(one.positions))),
                    senses=self._senses(one, draft.forms),
                    counterparts=without_noise(one.counterparts, _LEAST_COUNTERPART),
                    spellings=largest_first(one.spellings),
                    examples=tuple(self.examples[key] for key in one.example_keys),
                )
            found.append(entry)
        return found

    def _senses(self, one: Counts, forms: Sequence[str]) -> dict[str, float]:
        """Each link and each reading votes. One more vote stands for the senses not yet seen."""
        votes = Counter(one.senses)
        for reading in filter(None, map(self.readings.get, forms)):
            votes.update(reading.senses)
        kept = without_noise(votes, LEAST_SENSE)
        return {sense: round(n / (sum(kept.values()) + 1), 2) for sense, n in kept.items()}


def without_noise(counts: Mapping[str, Number], least_share: float) -> dict[str, Number]:
    """The commonest key, and the others that are seen twice or more and have the share."""
    ranked, least = largest_first(counts), max(2, least_share * sum(counts.values()))
    return {key: n for place, (key, n) in enumerate(ranked.items()) if n >= least or not place}
