"""What the word links say of a target candidate, allowing for translators and the aligner.

A link to an English connective speaks for the candidate, and a link to any other word against it,
each as far as the aligner and the English tagger are sure. No link says nothing: the translator may
have added the connective, or dropped it.
"""

import numpy as np

from discproj_spark.projection.aligned import Aligned
from discproj_spark.text.ragged import Ragged
from discproj_spark.training.labels import Labels
from discproj_spark.training.lists import Lists


def soft_labels(pairs: Aligned, lists: Lists) -> Labels:
    """Every match, overlapping or not, with two weights that sum to 1 at most.

    Of several English candidates, the one with the strongest link from any part speaks. Induction
    has shown that the parts of its own entries belong together. Of any other discontinuous form,
    each part must link to that one candidate, since most of its matches are unrelated words.
    """
    from scipy.sparse import csr_array  # Every command reads the table of systems.

    def incidence(phrases: Ragged, tokens: int) -> csr_array:
        ones = np.ones(len(phrases.values))
        return csr_array((ones, phrases.values, phrases.offsets), (len(phrases), tokens))

    found, english = lists.matcher.find(pairs.target), pairs.candidates
    forms = np.array(lists.matcher.forms, object)
    parts, match_of = found.tokens.runs()
    sources, targets, posteriors = pairs.word_links
    words = csr_array((posteriors, (targets, sources)), (len(pairs.marks), len(pairs.is_word)))
    links = incidence(parts, len(pairs.marks)) @ words  # parts × English tokens
    shares = links @ incidence(english.tokens, len(pairs.is_word)).T  # parts × English candidates
    elsewhere = np.bincount(match_of, links.sum(axis=1) - shares.sum(axis=1), len(found))

    entries = shares.tocoo()
    order = np.lexsort((-entries.col, entries.data, match_of[entries.row]))
    best = order[np.diff(match_of[entries.row[order]], append=-1) != 0]  # each match's last
    matches, partners = match_of[entries.row[best]], entries.col[best]
    partner_of = np.full(len(found), -1)
    partner_of[matches] = partners
    own = entries.col == partner_of[match_of[entries.row]]
    to_partner = np.minimum(np.bincount(entries.row[own], entries.data[own], len(parts)), 1.0)
    strongest, weakest = np.zeros(len(found)), np.ones(len(found))
    np.maximum.at(strongest, match_of, to_partner)
    np.minimum.at(weakest, match_of, to_partner)

    is_induced = np.array([form in lists.induced for form in forms], bool)[found.forms]
    positive, senses = np.where(is_induced, strongest, weakest), np.full(len(found), None)
    positive[matches] *= english.probabilities[partners]
    senses[matches] = english.senses[partners]
    negative = np.maximum(np.minimum(strongest + elsewhere, 1.0) - positive, 0.0)
    return Labels(found.tokens, forms[found.forms], positive, negative, senses)
