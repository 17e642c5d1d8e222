"""Which candidates are entries, and why the others are not."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property

from discproj_spark.lexicon import spellings
from discproj_spark.lexicon.counts import Counts
from discproj_spark.lexicon.entries import Evidence
from discproj_spark.lexicon.features import Ratios, features, inner
from discproj_spark.lexicon.paper import paper_rules
from discproj_spark.lexicon.scorer import Tree, probabilities
from discproj_spark.lexicon.settings import InductionSettings
from discproj_spark.text.entry import Entry, entry_id, largest_first
from discproj_spark.text.phrase import GAP, parts
from discproj_spark.text.punctuation import is_mark

# The scorer learnt from candidates with so many translations, and judges each among the others.
_FEWEST_SCORED = 2
_PLAUSIBLE, _MOST_READ = 0.05, 1200


@dataclass(frozen=True)
class Decision:
    """The rule that keeps a candidate out of each list, or None where it is in."""

    counts: Counts
    """Its own counts, which the paper's list goes by."""
    forms: Sequence[str]
    """Its form, and those of its spellings."""
    rule: str | None
    entry: str | None
    """The form that it is a spelling, a fragment or a padding of."""
    paper_rule: str | None
    confidence: float | None

    def draft(self) -> Entry:
        """The entry, still without figures."""
        name, key = self.counts.headword, entry_id(self.counts.form)
        return Entry(name, dict.fromkeys(self.forms), confidence=self.confidence, id=key)


class Pool:
    """The candidates of a corpus of so many pairs, with each spelling counted under its head."""

    def __init__(self, counts: Iterable[Counts], pairs: int, settings: InductionSettings) -> None:
        self.counted, self.pairs, self.settings = {c.form: c for c in counts}, pairs, settings
        whole = {form: one for form, one in self.counted.items() if not _is_debris(one)}
        self.heads = spellings.heads(whole)
        self.merged = spellings.merged(self.counted, self.heads)
        self.spellings = defaultdict(list)
        for form, head in self.heads.items():
            self.spellings[head].append(form)
        fewest = min(_FEWEST_SCORED, settings.min_translations)
        attested = (one for one in self.merged.values() if one.translations >= fewest)
        self.scored = [one for one in attested if one.proposed and one.form in whole]

    @cached_property
    def features(self) -> list[Ratios]:
        """A row for each of `scored`."""
        return features(self.scored, self.merged, self.counted, self.pairs)

    def scores(self, trees: Sequence[Tree]) -> dict[str, float]:
        """The trees' probability for each of `scored`, by form."""
        forms = (one.form for one in self.scored)
        return dict(zip(forms, probabilities(trees, self.features).tolist(), strict=True))

    def plausible(self, scores: Mapping[str, float]) -> list[Counts]:
        """The candidates that are worth the transformer's time. It knows few forms with a gap."""
        forms = (form for form, score in largest_first(scores).items() if score >= _PLAUSIBLE)
        forms = (form for form in forms if GAP not in form)
        passing = [form for form in forms if not self._missed_threshold(self.merged[form])]
        return [self.counted[form] for form in passing[:_MOST_READ]]

    def decisions(self, confidences: Mapping[str, float]) -> list[Decision]:
        """One for each proposed candidate, the best attested first."""
        sure = (form for form, p in confidences.items() if p >= self.settings.min_confidence)
        kept = {form for form in sure if not self._missed_threshold(self.merged[form])}
        proposed = [one for one in self.counted.values() if one.proposed]
        paper = paper_rules(proposed, self.settings.paper)
        found = []
        for one in sorted(proposed, key=lambda one: (-one.translations, one.form)):
            form, (rule, entry) = one.form, self._rule(one, kept)
            own = [form, *self.spellings[form]]
            found.append(Decision(one, own, rule, entry, paper[form], confidences.get(form)))
        return found

    def without_fragments(self, decisions: Sequence[Decision], outside: Evidence) -> list[Decision]:
        """The same, less the entries that live on the occurrences of longer entries."""
        kept = {each.counts.form for each in decisions if not each.rule}

        def checked(decision: Decision) -> Decision:
            every, own = self.merged[decision.counts.form], outside.counts_of(decision.forms)
            is_inside = own.translations < self.settings.min_outside * every.translations
            if is_inside or self._missed_threshold(own):
                longer = next(iter(_around(every, kept)), None)
                return replace(decision, rule="fragment", entry=longer)
            return decision

        return [each if each.rule else checked(each) for each in decisions]

    def _rule(self, one: Counts, kept: Set[str]) -> tuple[str | None, str | None]:
        """The first rule that removes a candidate, with the entry that it points to."""
        if _is_debris(one):
            return "punctuation", None
        if one.form in self.heads:
            return "spelling", self.heads[one.form]
        one = self.merged[one.form]
        if (missed := self._missed_threshold(one)) or one.form in kept:
            return missed, None
        around = _around(one, kept)
        if 2 * sum(around.values()) > one.translations:
            return "fragment", next(iter(around))
        for part in reversed(inner(one, self.merged)):
            if part.form in kept and 2 * part.within.get(one.form, 0) > one.translations:
                return "padded", part.form
        return "min_confidence", None

    def _missed_threshold(self, one: Counts) -> str | None:
        least = self.settings
        if one.translations < max(least.min_translations, least.min_per_million * self.pairs / 1e6):
            return "min_translations"
        if one.translations < least.min_share * one.occurrences:
            return "min_share"
        if one.to_candidate < least.min_meaning * one.linked:
            return "min_meaning"
        if GAP in one.form and one.translations < least.min_together * one.to_signal:
            return "min_together"
        return None


def _is_debris(one: Counts) -> bool:
    """Cut off before an apostrophe, or with a mark at an end that belongs to no word."""
    return 2 * one.after.get("'", 0) > one.translations or any(
        is_mark(part[0]) or (is_mark(part[-1]) and part[-1] not in ".'") for part in parts(one.form)
    )


def _around(one: Counts, kept: Set[str]) -> dict[str, int]:
    """How many of its translations stand in each longer entry, the most first."""
    return largest_first({form: times for form, times in one.within.items() if form in kept})


def why_empty(decisions: Sequence[Decision], pairs: int) -> str:
    """What to tell the user when no candidate became an entry."""
    if not decisions:
        return (
            f"The lexicon is empty: in {pairs:,} pairs no English connective is linked to a target "
            "word. Check that the source side is English and that the sides translate each other."
        )
    best = decisions[0].counts
    rules = Counter(each.rule for each in decisions).most_common()
    return (
        f"The lexicon is empty: every candidate from {pairs:,} pairs was rejected "
        f"({', '.join(f'{number:,} by {rule}' for rule, number in rules)}). The best attested, "
        f'"{best.headword}", has {best.translations:,} translations in distinct pairs. '
        "Add more text, or lower the thresholds, as in --set induction.min_confidence=0.2."
    )
