"""What the paper's systems see of a corpus, and the list as Versley (2010, §3.3) induces it."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

import numpy as np

from discproj_spark.lexicon.counts import Counts
from discproj_spark.lexicon.english import english_phrases
from discproj_spark.lexicon.forms import stretches
from discproj_spark.lexicon.settings import PaperSettings
from discproj_spark.projection.aligned import Aligned


def without_additions(pairs: Aligned) -> Aligned:
    """The pairs without the English connectives and the links that we add to the paper's."""
    added = {form for form, row in english_phrases().items() if row.added}
    is_kept = np.array([form not in added for form in pairs.candidates.forms], bool)
    links = pairs.grow_diag_final.without(pairs.collocations)
    return replace(pairs, candidates=pairs.candidates.take(is_kept), grow_diag_final=links)


def paper_rules(candidates: Iterable[Counts], settings: PaperSettings) -> dict[str, str | None]:
    """For each form, the first of the paper's rules that removes it, or None if it is kept."""
    by_form = {counts.form: counts for counts in candidates}
    rules = {form: _missed_threshold(counts, settings) for form, counts in by_form.items()}
    means = {form: by_form[form].mean_dice for form, rule in rules.items() if rule is None}
    for form, mean in means.items():
        if any(means.get(part, 0) > mean for part in stretches(form)):
            rules[form] = "better_part"
    return rules


def _missed_threshold(counts: Counts, settings: PaperSettings) -> str | None:
    # As a float, 0.7 is a little less than 7/10, and 0.04 a little more than 1/25.
    min_dice, min_ratio = Fraction(str(settings.min_dice)), Fraction(str(settings.min_ratio))
    if not counts.projected:
        return "not_projected"
    if counts.aligned < settings.min_aligned:
        return "min_aligned"
    if counts.mean_dice < min_dice:
        return "min_dice"
    if counts.mean_dice * counts.aligned < min_ratio * (counts.total - counts.aligned):
        return "min_ratio"
    return None
