"""How far links between words are from the gold."""

from collections.abc import Iterable, Set

from discproj_spark.text.document import Link


def error_rate(
    found: Iterable[Set[Link]], sure: Iterable[Set[Link]], possible: Iterable[Set[Link]]
) -> float:
    """Alignment error rate (Och & Ney 2003) over sentences, from 0 to 100."""
    right = total = 0
    for links, must, may in zip(found, sure, possible, strict=True):
        right += len(links & must) + len(links & (must | may))
        total += len(links) + len(must)
    return 100 * (1 - right / total)
