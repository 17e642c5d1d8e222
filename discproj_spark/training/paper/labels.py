"""Training labels as Versley (2010, §3.1 and §3.2) projects them."""

from dataclasses import replace

import numpy as np

from discproj_spark.lexicon.paper import without_additions
from discproj_spark.projection.aligned import Aligned, maxima, overlaps, project
from discproj_spark.text.matcher import without_overlaps
from discproj_spark.text.ragged import Bools, Ragged, Strings
from discproj_spark.training.labels import Labels
from discproj_spark.training.lists import Lists


def refined_projections(pairs: Aligned, _: Lists) -> Labels:
    """What each English connective is linked to by grow-diag-final."""
    found, tagged = _projections(pairs)
    found = found.take(tagged & (found.lengths > 0))
    return Labels.certain(found, pairs.target.forms(found))


def intersected_projections(pairs: Aligned, lists: Lists) -> Labels:
    """What each English connective is linked to in both directions."""
    return refined_projections(replace(pairs, grow_diag_final=pairs.intersection), lists)


def listed_projections(pairs: Aligned, lists: Lists) -> Labels:
    """The projections, less whatever maps to no entry: the matches that lie within one."""
    tokens, forms = _longest_matches(pairs, lists)
    projections, tagged = _projections(pairs)
    match, english, shared = overlaps(tokens, projections)
    within = (shared == tokens.lengths[match]) & tagged[english]
    return Labels.certain(tokens, forms).take(np.unique(match[within]))


def judged_matches(pairs: Aligned, lists: Lists) -> Labels:
    """Each longest match, as positive if the English candidate that it overlaps best is tagged."""
    tokens, forms = _longest_matches(pairs, lists)
    projections, tagged = _projections(pairs)
    match, english, shared = overlaps(tokens, projections)
    dice = 2 * shared / (tokens.lengths[match] + projections.lengths[english])
    best = maxima(dice, match, len(tokens))
    best_tagged = maxima(dice * tagged[english], match, len(tokens))
    return Labels.certain(tokens, forms, (best > 0) & (best_tagged == best))


def _projections(pairs: Aligned) -> tuple[Ragged, Bools]:
    """The target tokens of each English candidate, and whether that is tagged."""
    paper = without_additions(pairs)
    return project(paper.candidates.tokens, paper.grow_diag_final), paper.candidates.accepted


def _longest_matches(pairs: Aligned, lists: Lists) -> tuple[Ragged, Strings]:
    found = lists.matcher.find(pairs.target)
    found = found.take(without_overlaps(found.tokens))
    return found.tokens, np.array(lists.matcher.forms, object)[found.forms]
