"""Training labels as Versley (2010, §3.1 and §3.2) projects them."""

from collections.abc import Iterable

from discproj_spark.alignment.links import Link
from discproj_spark.projection.pair import AlignedPair
from discproj_spark.projection.project import dice, project
from discproj_spark.text.document import Tokens
from discproj_spark.text.phrase import Match, Matcher


def projected(pair: AlignedPair, links: Iterable[Link]) -> list[Tokens]:
    """For each English connective that has links, the target tokens at their other end."""
    found = (project(each.tokens, links) for each in pair.candidates if each.is_connective)
    return [tokens for tokens in found if tokens]


def listed_projections(pair: AlignedPair, matches: Iterable[Match]) -> list[Match]:
    """The projections, less whatever maps to no entry: the matches that lie within one."""
    projections = list(map(set, projected(pair, pair.alignment.grow_diag_final)))
    return [match for match in matches if any(each >= set(match.tokens) for each in projections)]


def judged_matches(pair: AlignedPair, matcher: Matcher) -> list[tuple[Match, bool]]:
    """Each longest match, and whether the English candidate that it overlaps best is a connective.

    A match that overlaps no candidate's projection is no connective.
    """
    links = pair.alignment.grow_diag_final
    english = [(set(project(each.tokens, links)), each.is_connective) for each in pair.candidates]
    judged = []
    for match in matcher.longest(pair.target):
        tokens = set(match.tokens)
        overlaps = ((dice(tokens, projection), tagged) for projection, tagged in english)
        overlap, tagged = max(overlaps, default=(0.0, False))
        judged.append((match, tagged and overlap > 0))
    return judged
