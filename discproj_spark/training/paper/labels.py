"""Training labels as Versley (2010, §3.1 and §3.2) projects them."""

import numpy as np

from discproj_spark.projection.aligned import Aligned, Links, maxima, overlaps, project
from discproj_spark.text.matcher import without_overlaps
from discproj_spark.text.ragged import Ragged, Strings
from discproj_spark.training.labels import Labels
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
    match, english, shared = overlaps(tokens, projections)
    within = (shared == tokens.lengths[match]) & pairs.candidates.accepted[english]
    return Labels.certain(tokens, forms).take(np.unique(match[within]))


def judged_matches(pairs: Aligned, lists: Lists) -> Labels:
    """Each longest match, as positive if the English candidate that it overlaps best is tagged."""
    tokens, forms = _longest_matches(pairs, lists)
    projections = project(pairs.candidates.tokens, pairs.grow_diag_final)
    match, english, shared = overlaps(tokens, projections)
    dice = 2 * shared / (tokens.lengths[match] + projections.lengths[english])
    tagged = pairs.candidates.accepted[english]
    best, best_tagged = maxima(dice, match, len(tokens)), maxima(dice * tagged, match, len(tokens))
    return Labels.certain(tokens, forms, (best > 0) & (best_tagged == best))


def _projected_labels(pairs: Aligned, links: Links) -> Labels:
    found = project(pairs.candidates.tokens, links)
    found = found.take(pairs.candidates.accepted & (found.lengths > 0))
    return Labels.certain(found, pairs.target.forms(found))


def _longest_matches(pairs: Aligned, lists: Lists) -> tuple[Ragged, Strings]:
    found = lists.matcher.find(pairs.target)
    found = found.take(without_overlaps(found.tokens))
    return found.tokens, np.array(lists.matcher.forms, object)[found.forms]
