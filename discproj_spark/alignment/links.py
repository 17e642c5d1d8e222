"""Links between the words of a sentence pair, and Moses' heuristics for joining two directions."""

from collections.abc import Iterable, Set
from dataclasses import dataclass

Link = tuple[int, int]
"""A source (English) token and a target token."""

# Moses' order, sides before corners. The result depends on it.
_NEIGHBOURS = [(-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)]


@dataclass
class Alignment:
    """The links of one sentence pair."""

    intersection: list[Link]
    grow_diag_final: list[Link]
    posteriors: dict[Link, float]
    """The product of the two directions' posteriors, for these links and any other likely one."""


def given_alignment(links: Iterable[Link], backward: Iterable[Link] | None = None) -> Alignment:
    """Another aligner's links, joined already or one set a direction. They count as certain."""
    one = set(links)
    other = one if backward is None else set(backward)
    refined = grow_diag_final(one, other)
    return Alignment(sorted(one & other), refined, dict.fromkeys(refined, 1.0))


def grow_diag_final(forward: Set[Link], backward: Set[Link], *, both: bool = False) -> list[Link]:
    """Grow the intersection towards the union, as Moses does (Koehn, Och & Marcu 2003).

    `forward` gives each target word at most one link, and `backward` each source word. The final
    step adds links of which one word is still unlinked, or `both` (grow-diag-final-and).
    """
    links = set(forward & backward)
    sources, targets = {s for s, _ in links}, {t for _, t in links}
    disputed = forward ^ backward

    def add(source: int, target: int, unlinked: int) -> None:
        if (source not in sources) + (target not in targets) >= unlinked:
            links.add((source, target))
            sources.add(source)
            targets.add(target)

    union = links | disputed
    steps = sorted(
        (near, order, (source, target))
        for source, target in disputed
        if source not in sources or target not in targets
        for order, (down, right) in enumerate(_NEIGHBOURS)
        if (near := (source - down, target - right)) in union
    )
    size = 0
    while size < len(links):
        size = len(links)
        for origin, _, neighbour in steps:
            if origin in links:
                add(*neighbour, unlinked=1)
    for link in [*sorted(backward - links), *sorted(forward - links)]:
        add(*link, unlinked=2 if both else 1)
    return sorted(links)


def error_rate(
    found: Iterable[Set[Link]], sure: Iterable[Set[Link]], possible: Iterable[Set[Link]]
) -> float:
    """Alignment error rate (Och & Ney 2003) over sentences, from 0 to 100."""
    right = total = 0
    for links, must, may in zip(found, sure, possible, strict=True):
        right += len(links & must) + len(links & (must | may))
        total += len(links) + len(must)
    return 100 * (1 - right / total)
