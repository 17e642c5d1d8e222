"""Matching the connectives of each sentence pair with each other, a batch at a time."""

from dataclasses import dataclass

import numpy as np

from discproj_spark.correspondence.association import USUAL
from discproj_spark.correspondence.places import bounds, linked_share
from discproj_spark.correspondence.status import Status
from discproj_spark.correspondence.unmatched import Unmatched
from discproj_spark.correspondence.view import SURE, View
from discproj_spark.projection.aligned import CONFIDENT, Aligned, join
from discproj_spark.text.batch import numbered
from discproj_spark.text.ragged import Bools, Ints, Ragged, Strings
from discproj_spark.text.senses import at_level

_CERTAIN = 0.75
"""Two connectives with this probability can be matched though the corpus does not tie them."""
_PLAUSIBLE = 0.2
"""A rejected candidate with this probability may well be a connective."""


@dataclass(frozen=True)
class Correspondences:
    """Each accepted connective of either side, once. Connectives are numbers of candidates."""

    rows: Ints
    """The number of its pair."""
    source: Ints
    target: Ints
    """-1 where the side has none."""
    statuses: Strings
    source_words: Ragged
    target_words: Ragged
    """With `other wording`, the tokens that stand for the connective on the side that has none."""


def correspond(source: View, target: View) -> Correspondences:
    """Match the connectives, and then look for other wording for those that are left."""
    suspect = _suspect(source.side, target.side, source.settings.min_linked)
    english, other, is_linked = _matches(source, target, suspect)
    english_statuses, target_words = _of_each(source, english, other, is_linked, suspect)
    target_statuses, source_words = _of_each(target, other, english, is_linked, suspect)
    partners = np.full(len(english_statuses), -1)
    partners[english] = other
    # A row for each English candidate with a status, and then for each target one that is left.
    ours = np.flatnonzero(english_statuses != "")
    theirs = np.setdiff1d(np.flatnonzero(target_statuses != ""), other)
    rows = np.append(source.side.rows[ours], target.side.rows[theirs])
    order = np.argsort(rows, kind="stable")
    sources = np.append(ours, np.full(len(theirs), -1))[order]
    targets = np.append(partners[ours], theirs)[order]
    statuses = np.append(english_statuses[ours], target_statuses[theirs])[order]
    return Correspondences(
        rows[order],
        sources,
        targets,
        statuses,
        source_words.take(targets),
        target_words.take(sources),
    )


def _of_each(
    view: View, matched: Ints, partners: Ints, is_linked: Bools, suspect: Bools
) -> tuple[Strings, Ragged]:
    """Each candidate's status, or "", and its other wording. One more, empty, answers for -1."""
    left = np.setdiff1d(np.flatnonzero(view.side.candidates.accepted), matched)
    unmatched = Unmatched(view, left, view.across.covered(partners))
    statuses = np.full(len(view.side.candidates), "", object)
    statuses[matched] = np.where(is_linked, Status.LINKED, Status.KNOWN)
    statuses[left] = np.where(suspect[view.side.rows[left]], Status.SUSPECT, unmatched.statuses())
    words = unmatched.wording(statuses[left] == Status.OTHER_WORDING)
    return statuses, Ragged.grouped(words.values, left[words.owners], len(statuses) + 1)


def _suspect(source: Aligned, target: Aligned, least: float) -> Bools:
    rows = np.arange(len(source.source))
    shares = (linked_share(side, *bounds(side.source, rows)) for side in (source, target))
    return np.minimum(*shares) < least


def _matches(source: View, target: View, suspect: Bools) -> tuple[Ints, Ints, Bools]:
    """The English and target candidates that answer to each other, and whether they are linked."""
    settings = source.settings
    english, other = source.side, target.side
    usable = [np.flatnonzero(_is_usable(side)) for side in (english, other)]
    s, t = join(english.rows[usable[0]], other.rows[usable[1]])
    s, t = usable[0][s], usable[1][t]
    accepted = english.candidates.accepted[s].astype(int) + other.candidates.accepted[t]
    s, t, both = s[accepted > 0], t[accepted > 0], accepted[accepted > 0] == 2

    (posterior, forward), (_, backward) = source.ties(s, t), target.ties(t, s)
    association = np.maximum(forward, backward)
    is_known, is_usual = association >= settings.min_association, association >= USUAL
    distances = source.distance(s, t), target.distance(t, s)
    near, far = np.minimum(*distances), np.maximum(*distances)
    gaps = source.in_gap(s, t).astype(int) + target.in_gap(t, s)
    is_beside = (near == 0) & (far <= settings.max_distance)
    is_near = is_beside | (gaps > 0) | (posterior > 0)
    probabilities = english.candidates.probabilities[s], other.candidates.probabilities[t]
    lower, higher = np.minimum(*probabilities), np.maximum(*probabilities)
    is_free = _is_free(english, s) & _is_free(other, t) & ~suspect[english.rows[s]]
    agree, contrast = _classes(english.candidates.senses[s], other.candidates.senses[t])

    is_linked = (posterior >= CONFIDENT) & (is_known | both)
    in_one_slot = is_beside & (gaps == 2)
    is_plausible = (gaps > 0) | (lower >= _PLAUSIBLE) & (far == 0)
    is_placed = np.where(
        both,
        is_usual & (is_near | contrast)
        | is_known & is_near & agree
        | (lower >= _CERTAIN) & in_one_slot & agree,
        is_usual & is_beside & is_plausible & (higher >= settings.min_probability),
    )
    options = np.flatnonzero(is_linked | is_placed & is_free)
    ranks = (-association, far, -gaps, -posterior, ~both, ~is_linked)
    options = options[np.lexsort([rank[options] for rank in ranks])]
    taken = options[greedy_matching(s[options], t[options])]
    return s[taken], t[taken], is_linked[taken]


def _is_usable(side: Aligned) -> Bools:
    """A rejected candidate that overlaps a connective is no counterpart in its own right."""
    accepted = side.candidates.accepted
    return accepted | (side.candidates.tokens.count(side.covered(accepted)) == 0)


def _is_free(side: Aligned, candidates: Ints) -> Bools:
    """A rejected candidate that surely translates some other word has another use here."""
    is_taken = side.candidates.tokens.count(side.strength >= SURE) > 0
    return (side.candidates.accepted | ~is_taken)[candidates]


def _classes(english: Strings, other: Strings) -> tuple[Bools, Bools]:
    """Whether two senses are of one class, and whether that is Comparison.

    A sentence seldom holds two contrasts, so theirs is the one class that ties distant words.
    """
    senses, ids = numbered(sense or "" for sense in (*english, *other))
    classes = np.array([at_level(sense, 1) for sense in senses], object)[ids].reshape(2, -1)
    agree = (classes[0] == classes[1]) & (classes[0] != "")
    return agree, agree & (classes[0] == "Comparison")


def greedy_matching(left: Ints, right: Ints) -> Ints:
    """The edges that a pass from first to last takes, skipping those that share an end with one.

    An edge that comes first at both its ends is always taken, so whole rounds are taken at once.
    """
    edges, taken = np.arange(len(left)), [np.zeros(0, int)]
    while len(edges):
        one, other = (np.unique(ends[edges], return_index=True)[1] for ends in (left, right))
        taken.append(best := edges[np.intersect1d(one, other)])
        edges = edges[~np.isin(left[edges], left[best]) & ~np.isin(right[edges], right[best])]
    return np.sort(np.concatenate(taken))
