"""Which candidates are entries, and why the others are not."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass

from discproj_spark.lexicon import spellings
from discproj_spark.lexicon.counts import Counts
from discproj_spark.lexicon.features import Describer
from discproj_spark.lexicon.paper import paper_rules
from discproj_spark.lexicon.scorer import Scorer, shipped_scorer
from discproj_spark.lexicon.settings import InductionSettings
from discproj_spark.text.entry import largest_first
from discproj_spark.text.phrase import as_form, parts
from discproj_spark.text.punctuation import is_mark

# The scorer learnt from candidates with so many translations, and judges each among the others.
_FEWEST_SCORED = 2


@dataclass(frozen=True)
class Verdict:
    """The rule that keeps a candidate out of each list, or None where it is in."""

    counts: Counts
    """Its own counts, which the paper's list goes by."""
    with_spellings: Counts
    rule: str | None
    paper_rule: str | None
    confidence: float | None
    entry: str | None
    """The form that it is a spelling, a fragment or a padding of."""

    @property
    def headword(self) -> str:
        """The commonest way of writing its own form."""
        return next(iter(largest_first(self.counts.spellings)), self.counts.form)


class Pool:
    """The candidates of a corpus of so many pairs, with each spelling counted under its head."""

    def __init__(self, counts: Iterable[Counts], pairs: int, settings: InductionSettings) -> None:
        counted = {one.form: one for one in counts}
        self.pairs, self.settings = pairs, settings
        self.debris = {form for form, one in counted.items() if _is_debris(one)}
        self.heads = spellings.heads({f: one for f, one in counted.items() if f not in self.debris})
        self.merged = spellings.merged(counted, self.heads)
        self.describer = Describer(self.merged, counted, pairs)
        fewest = min(_FEWEST_SCORED, settings.min_translations)
        self.scored = [
            one
            for one in self.merged.values()
            if one.proposed and one.translations >= fewest and one.form not in self.debris
        ]

    def forms(self, head: str) -> list[str]:
        """The form, and those of its spellings."""
        return list(dict.fromkeys([head, *map(as_form, self.merged[head].spellings)]))

    def confidences(self, scorer: Scorer) -> dict[str, float]:
        """Of the candidates that are attested well enough to be scored."""
        return scorer.confidences(self.describer, self.scored)

    def kept(self, confidences: Mapping[str, float]) -> list[str]:
        """The forms of the entries."""
        sure = (form for form, p in confidences.items() if p >= self.settings.min_confidence)
        return [form for form in sure if not self.missed_threshold(form)]

    def missed_threshold(self, form: str) -> str | None:
        """The first of the thresholds on counts that the candidate does not reach."""
        one, least = self.merged[form], self.settings
        if one.translations < max(least.min_translations, least.min_per_million * self.pairs / 1e6):
            return "min_translations"
        if one.translations < least.min_share * one.occurrences:
            return "min_share"
        if one.to_candidate < least.min_meaning * one.linked:
            return "min_meaning"
        return None


def judge(candidates: Sequence[Counts], pairs: int, settings: InductionSettings) -> list[Verdict]:
    """The verdicts on all that is proposed in a corpus of so many pairs, best attested first."""
    pool = Pool(candidates, pairs, settings)
    scores = pool.confidences(shipped_scorer())
    kept = set(pool.kept(scores))
    proposed = [one for one in candidates if one.proposed]
    paper = paper_rules(proposed, settings.paper)

    def reason(form: str) -> tuple[str | None, str | None]:
        if form in pool.debris:
            return "punctuation", None
        if form in pool.heads:
            return "spelling", pool.heads[form]
        if (missed := pool.missed_threshold(form)) or form in kept:
            return missed, None
        return _fault(pool.merged[form], pool.describer, kept)

    found = []
    for one in sorted(proposed, key=lambda one: (-one.translations, one.form)):
        (rule, entry), merged = reason(one.form), pool.merged.get(one.form, one)
        found.append(Verdict(one, merged, rule, paper[one.form], scores.get(one.form), entry))
    return found


def _is_debris(one: Counts) -> bool:
    """Cut off before an apostrophe, or with a mark at an end that belongs to no word."""
    return 2 * one.after.get("'", 0) > one.translations or any(
        is_mark(part[0]) or (is_mark(part[-1]) and part[-1] not in ".'") for part in parts(one.form)
    )


def _fault(one: Counts, describer: Describer, kept: Set[str]) -> tuple[str, str | None]:
    """The likeliest reason for a low score, with the entry that it points to."""
    around = largest_first({form: times for form, times in one.within.items() if form in kept})
    if 2 * sum(around.values()) > one.translations:
        return "fragment", next(iter(around))
    for part in reversed(describer.inner(one)):
        if part.form in kept and 2 * part.within.get(one.form, 0) > one.translations:
            return "padded", part.form
    return "min_confidence", None


def why_empty(verdicts: Sequence[Verdict], pairs: int) -> str:
    """What to tell the user when no candidate became an entry."""
    if not verdicts:
        return (
            f"The lexicon is empty: in {pairs:,} pairs no English connective is linked to a target "
            "word. Check that the source side is English and that the sides translate each other."
        )
    best = verdicts[0]
    rules = Counter(verdict.rule for verdict in verdicts).most_common()
    return (
        f"The lexicon is empty: every candidate from {pairs:,} pairs was rejected "
        f"({', '.join(f'{number:,} by {rule}' for rule, number in rules)}). The best attested, "
        f'"{best.headword}", has {best.counts.translations:,} translations in distinct pairs. '
        "Add more text, or lower the thresholds, as in --set induction.min_confidence=0.2."
    )
