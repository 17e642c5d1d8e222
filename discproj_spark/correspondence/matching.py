"""Matching the connectives of each sentence pair with each other, a batch at a time."""

from typing import NamedTuple

import numpy as np

from discproj_spark.correspondence.association import USUAL
from discproj_spark.correspondence.settings import MatchSettings
from discproj_spark.correspondence.status import Status
from discproj_spark.correspondence.unmatched import judge_unmatched
from discproj_spark.correspondence.view import View
from discproj_spark.projection.aligned import CONFIDENT, join
from discproj_spark.text.ragged import Bools, Ints, Ragged, Strings

_CERTAIN = 0.75
"""Two connectives with this probability can be matched though the corpus does not tie them."""
_PLAUSIBLE = 0.2
"""A rejected candidate with this probability may well be a connective."""


class Counterparts(NamedTuple):
    """What answers to each candidate of one side."""

    statuses: Strings
    """Empty for a rejected candidate that answers to no connective."""
    partners: Ints
    """The number of the candidate across, or -1."""
    wording: Ragged
    """With `other wording`, the tokens across. A last, empty list answers for the number -1."""


def correspond(source: View, target: View, settings: MatchSettings) -> list[Counterparts]:
    """Match the connectives, then look for other wording. Gives the source's, then the target's."""
    suspect = np.minimum(source.linked_shares, target.linked_shares) < settings.min_linked
    english, other, is_linked = _matches(source, target, suspect, settings)
    found = []
    for view, matched, across in (source, english, other), (target, other, english):
        size, accepted = len(view.side.candidates), view.side.candidates.accepted
        statuses, partners = np.full(size, "", object), np.full(size, -1)
        statuses[accepted] = Status.SUSPECT.value
        statuses[matched] = np.where(is_linked, Status.LINKED, Status.KNOWN)
        partners[matched] = across
        left = np.flatnonzero(accepted & (partners < 0) & ~suspect[view.side.rows])
        statuses[left], words = judge_unmatched(view, left, view.across.covered(across), settings)
        wording = Ragged.grouped(words.values, left[words.owners], size + 1)
        found.append(Counterparts(statuses, partners, wording))
    return found


def _matches(
    source: View, target: View, suspect: Bools, settings: MatchSettings
) -> tuple[Ints, Ints, Bools]:
    """The English and target candidates that answer to each other, and whether they are linked."""
    english, other = source.side, target.side
    s, t = join(english.rows, other.rows)
    tagged = english.candidates.accepted[s], other.candidates.accepted[t]
    usable = (tagged[0] | tagged[1]) & source.is_usable[s] & target.is_usable[t]
    s, t, both = s[usable], t[usable], (tagged[0] & tagged[1])[usable]

    forward, backward = source.ties_to(s, t), target.ties_to(t, s)
    posterior = forward.posterior
    association = np.maximum(forward.association, backward.association)
    near, far = np.sort([forward.distance, backward.distance], axis=0)
    is_beside = (near == 0) & (far <= settings.max_distance)
    gaps = forward.in_gap.astype(int) + backward.in_gap
    is_near = is_beside | (gaps > 0) | (posterior > 0)
    probabilities = english.candidates.probabilities[s], other.candidates.probabilities[t]
    lower, higher = np.sort(probabilities, axis=0)
    classes = source.classes[s]
    agree = (classes == target.classes[t]) & (classes != "")
    is_free = source.is_free[s] & target.is_free[t] & ~suspect[english.rows[s]]
    is_known, is_usual = association >= settings.min_association, association >= USUAL
    is_linked = (posterior >= CONFIDENT) & (is_known | both)
    is_plausible = (gaps > 0) | (lower >= _PLAUSIBLE) & (far == 0)
    is_placed = np.where(
        both,
        # A sentence seldom holds two contrasts, so theirs is the one class that ties distant words.
        is_usual & (is_near | agree & (classes == "Comparison"))
        | agree & (is_known & is_near | (lower >= _CERTAIN) & is_beside & (gaps == 2)),
        is_usual & is_beside & is_plausible & (higher >= settings.min_probability),
    )
    options = np.flatnonzero(is_linked | is_placed & is_free)
    ranks = (-association, far, -gaps, -posterior, ~both, ~is_linked)
    taken, sources, targets = [], set(), set()
    for option in options[np.lexsort([rank[options] for rank in ranks])]:  # Best first.
        if s[option] not in sources and t[option] not in targets:
            taken.append(option)
            sources.add(s[option])
            targets.add(t[option])
    return s[taken], t[taken], is_linked[taken]
