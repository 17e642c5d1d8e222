"""Which words translate each connective in the corpus as a whole."""

from collections.abc import Mapping
from math import sqrt

import pyarrow as pa

from discproj_spark.projection.aligned import CONFIDENT, Aligned

ANY = ""
"""As a form or a word, this marks the other one's total."""
USUAL = 0.05
"""At this coefficient, a word is one of a connective's usual translations."""

Associations = dict[tuple[str, str], float]
"""By a connective's form and a word of the other language. `ANY` has each word's greatest."""


def link_counts(pairs: Aligned) -> pa.Table:
    """How many `times` a tagged `form` is confidently linked to a `word`, and both totals."""
    candidates, links = pairs.candidates, pairs.candidate_links
    links = links.where(candidates.accepted[links.sources] & (links.posteriors >= CONFIDENT))
    forms = pa.array(candidates.forms, pa.string())
    words = pa.array(pairs.target.norms, pa.string()).take(pairs.target.words.values)
    linked = {"form": forms.take(links.sources), "word": words.take(links.targets)}
    once = pa.table(linked | {"n": links.sources}).group_by(["n", *linked]).aggregate([])
    tagged, seen = forms.filter(candidates.accepted), words.filter(~pairs.marks)
    events = [
        once.drop_columns("n"),
        pa.table({"form": tagged, "word": pa.repeat(ANY, len(tagged))}),
        pa.table({"form": pa.repeat(ANY, len(seen)), "word": seen}),
    ]
    counts = pa.concat_tables(events).group_by(list(linked)).aggregate([([], "count_all")])
    return counts.rename_columns({"count_all": "times"})


def associations(counts: Mapping[tuple[str, str], int]) -> Associations:
    """Ochiai's coefficient: the links over the geometric mean of the two frequencies.

    It is near 1 for "because" and "weil", and for the rare "because" and "wegen" it is still well
    above that of an article. The first link is not counted: the aligner joins rare words freely.
    """
    found: Associations = {}
    for (form, word), times in counts.items():
        if ANY not in (form, word):
            # A word that several connectives of one pair share may be too rare to have a total.
            totals = counts[form, ANY] * counts.get((ANY, word), times)
            found[form, word] = (times - 1) / sqrt(totals)
            found[ANY, word] = max(found.get((ANY, word), 0), found[form, word])
    return found
