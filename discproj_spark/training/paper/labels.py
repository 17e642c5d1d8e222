"""Training labels as Versley (2010, §3.1 and §3.2) projects them."""

import numpy as np

from discproj_spark.models.form_tagger import without_overlaps
from discproj_spark.projection.aligned import Aligned, Links, project
from discproj_spark.text.ragged import Ragged, Strings
from discproj_spark.training.labels import Labels, incidence, row_maxima
from discproj_spark.training.lists import Lists


def refined_projections(pairs: Aligned, _: Lists) -> Labels:
    """What each English connective is linked to by grow-diag-final."""
    return _projected_labels(pairs, pairs.grow_diag_final)


def intersected_projections(pairs: Aligned, _: Lists) -> Labels:
    """What each English connective is linked to in both directions."""
    return _projected_labels(pairs, pairs.intersection)


def listed_projections(pairs: Aligned, lists: Lists) -> Labels:
    """The projections, less whatever maps to no entry: the matches that lie within one."""
    tokens, forms = _longest_matches(pairs, lists)
    projections = project(pairs.candidates.tokens, pairs.grow_diag_final)
    shared = (incidence(tokens, pairs.target) @ incidence(projections, pairs.target).T).tocoo()
    within = (shared.data == tokens.lengths[shared.row]) & pairs.candidates.accepted[shared.col]
    return Labels.certain(tokens, forms).take(np.unique(shared.row[within]))


def judged_matches(pairs: Aligned, lists: Lists) -> Labels:
    """Each longest match, as positive if the English candidate that it overlaps best is tagged."""
    tokens, forms = _longest_matches(pairs, lists)
    projections = project(pairs.candidates.tokens, pairs.grow_diag_final)
    shared = (incidence(tokens, pairs.target) @ incidence(projections, pairs.target).T).tocoo()
    dice = 2 * shared.data / (tokens.lengths[shared.row] + projections.lengths[shared.col])
    tagged = pairs.candidates.accepted[shared.col]
    best = row_maxima(shared.row, dice, tagged)
    positive = np.zeros(len(tokens), bool)
    positive[shared.row[best]] = tagged[best]
    return Labels.certain(tokens, forms, positive)


def _projected_labels(pairs: Aligned, links: Links) -> Labels:
    found = project(pairs.candidates.tokens, links)
    found = found.take(pairs.candidates.accepted & (found.lengths > 0))
    return Labels.certain(found, pairs.target.forms(found))


def _longest_matches(pairs: Aligned, lists: Lists) -> tuple[Ragged, Strings]:
    found = lists.matcher.find(pairs.target)
    found = found.take(without_overlaps(found.tokens))
    return found.tokens, np.array(lists.matcher.forms, object)[found.forms]
