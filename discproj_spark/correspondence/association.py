"""Which words translate each connective in the corpus as a whole."""

from collections import Counter
from collections.abc import Mapping
from math import sqrt

import numpy as np

from discproj_spark.projection.aligned import CONFIDENT, Aligned
from discproj_spark.text.ragged import Strings

ANY = ""
"""As a form or a word, this marks the other one's total."""
USUAL = 0.05
"""At this coefficient, a word is one of a connective's usual translations."""

Associations = dict[tuple[str, str], float]
"""By a connective's form and a word of the other language. `ANY` has each word's greatest."""


def target_norms(pairs: Aligned) -> Strings:
    """Each target token's normalised spelling."""
    return np.array(pairs.target.norms, object)[pairs.target.words.values]


def link_counts(pairs: Aligned) -> Counter[tuple[str, str]]:
    """How often a tagged form is confidently linked to each word, and the totals of both."""
    candidates, links, norms = pairs.candidates, pairs.candidate_links, target_norms(pairs)
    links = links.where(candidates.accepted[links.sources] & (links.posteriors >= CONFIDENT))
    once = set(zip(links.sources.tolist(), norms[links.targets], strict=True))
    counts = Counter((candidates.forms[number], word) for number, word in once)
    counts.update((form, ANY) for form in candidates.forms[candidates.accepted])
    counts.update({(ANY, word): n for word, n in Counter(norms[~pairs.marks]).items()})
    return counts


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
