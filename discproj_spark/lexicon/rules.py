"""Which candidates are whole connectives. The rules read statistics and know no language."""

from collections.abc import Iterable

from discproj_spark.lexicon.counts import Counts
from discproj_spark.lexicon.forms import stretches
from discproj_spark.lexicon.growth import fixed_phrases
from discproj_spark.lexicon.settings import InductionSettings
from discproj_spark.projection.project import is_mark
from discproj_spark.text.phrase import GAP, parts

_NEARLY_ALL = 0.85
_ABOVE_CHANCE = 3
_USUAL = 0.1


def lexicon_rules(
    candidates: Iterable[Counts], pairs: int, settings: InductionSettings
) -> dict[str, str | None]:
    """For each form, the first rule that removes it, or None if it is an entry."""
    return _Induction(candidates, pairs, settings).rules


class _Induction:
    """Applies the rules in rounds. Each round judges against what the earlier ones kept."""

    def __init__(
        self, candidates: Iterable[Counts], pairs: int, settings: InductionSettings
    ) -> None:
        self.pairs, self.settings = pairs, settings
        self.fewest = max(settings.min_translations, settings.min_per_million * pairs / 1e6)
        self.kept = {one.form: one for one in candidates}
        self.phrases = {
            form: fixed_phrases(one, self.kept, settings.min_lift)
            for form, one in self.kept.items()
        }
        self.grown = {phrase for phrases in self.phrases.values() for phrase in phrases}
        self.rules: dict[str, str | None] = dict.fromkeys(self.kept)
        for rule, removes in [
            ("punctuation", self._has_debris),
            ("min_translations", lambda one: one.translations < self.fewest),
            ("min_share", lambda one: one.translations < settings.min_share * one.total),
            ("min_meaning", lambda one: one.to_candidate < settings.min_meaning * one.linked),
            ("fragment", self._needs_a_phrase),
            ("loose", self._is_loose),
            ("fragment", self._never_stands_alone),
            ("padded", self._is_padded),
        ]:
            for form in [form for form, one in self.kept.items() if removes(one)]:
                self.rules[form] = rule
                del self.kept[form]

    def _has_debris(self, one: Counts) -> bool:
        """A mark at either end of a part, but for an abbreviation's full stop."""
        return any(
            is_mark(part[0]) or (is_mark(part[-1]) and part[-1] != ".") for part in parts(one.form)
        )

    def _needs_a_phrase(self, one: Counts) -> bool:
        inside = sum(one.within[phrase] for phrase in self.phrases[one.form])
        return inside > self.settings.max_within * one.exact

    def _is_loose(self, one: Counts) -> bool:
        """Words that merely stand near each other: neither links nor habit join them."""
        # Two words turn up far apart more easily than side by side, so a gap doubles the evidence.
        fewest = 2 * self.fewest if GAP in one.form else self.fewest
        linked = one.exact >= max(fewest, self.settings.min_exact * one.translations)
        # A phrase whose further words translate something else is no unit: "data la", "given the".
        fixed = one.form in self.grown and 2 * one.translations >= one.to_connective
        return not (linked or fixed or self._is_correlative(one))

    def _is_correlative(self, one: Counts) -> bool:
        """An entry that announces another, as in "zwar … aber"."""
        first, _, second = map(self.kept.get, one.form.partition(GAP))
        if not first or not second or first is second:
            return False
        often = max(self.fewest, self.settings.min_correlate * first.exact)
        by_chance = first.total * second.total / self.pairs
        return first.within.get(one.form, 0) >= often and one.total >= _ABOVE_CHANCE * by_chance

    def _never_stands_alone(self, one: Counts) -> bool:
        longer = (self.kept[form] for form in one.within if form in self.kept)
        return any(phrase.total >= _NEARLY_ALL * one.total for phrase in longer)

    def _is_padded(self, one: Counts) -> bool:
        """An entry with words around it that change nothing: "und deshalb", but not "auch wenn"."""
        inner = [self.kept[form] for form in stretches(one.form) if form in self.kept]
        explained = sum(
            times
            for english, times in one.counterparts.items()
            if any(
                entry.counterparts.get(english, 0) >= max(2 * times, _USUAL * entry.translations)
                for entry in inner
            )
        )
        return explained > self.settings.max_padding * one.translations
