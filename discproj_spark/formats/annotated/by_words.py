"""Finding a connective and its arguments by their words, as someone typed them into a table."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from discproj_spark.formats.annotated.offsets import GAP_MARK, Place, cuts_word, letters

FARTHEST = 1000
"""The most characters between two parts of a phrase, or between a connective and an argument."""
_WRONG_SIDE = 5  # Characters. In "A but B but C", B is the Arg2 of the first "but".


class WordFinder:
    """Searches one text, whatever the letter case, the spacing and the kind of quotation marks."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _index(self) -> tuple[str, list[int]]:
        """The text's `letters`, and the offset in the text of each."""
        folded = list(map(letters, self._text))
        return "".join(folded), [offset for offset, own in enumerate(folded) for _ in own]

    def connectives(self, typed: str) -> list[Place]:
        """As `places`, but words round square brackets are only context: "tired [but] glad"."""
        pieces = re.split(r"\[([^][]+)\]", typed)
        return self._unbroken(pieces) if len(pieces) > 1 else self.places(typed)

    def places(self, typed: str) -> list[Place]:
        """Everywhere that the words stand. After "…" comes the nearest match of the next part."""
        parts = [self._unbroken(["", part]) for part in GAP_MARK.split(typed) if letters(part)]
        places = parts[0] if parts else []
        for part in parts[1:]:
            nearest = (bisect_left(part, place[-1][1], key=lambda p: p[0][0]) for place in places)
            places = [
                place + part[index]
                for place, index in zip(places, nearest, strict=True)
                if index < len(part) and part[index][0][0] - place[-1][1] <= FARTHEST
            ]
        return places

    def in_context(self, spans: Place) -> str:
        """The place with some words on either side, as `connectives` takes it."""
        text, start, end = self._text, spans[0][0], spans[-1][1]
        gaps = (f"]{text[one[1] : other[0]]}[" for one, other in pairwise(spans))
        parts = "".join(text[a:b] + next(gaps, "") for a, b in spans)
        before = re.sub(r"^\S*\s", "", text[start - 20 : start]) if start > 20 else text[:start]
        after = re.sub(r"\s\S*$", "", text[end : end + 20])
        return " ".join(f"{before}[{parts}]{after}".split())

    def _unbroken(self, pieces: Sequence[str]) -> list[Place]:
        """Where the pieces together stand as whole words: the spans of every second piece."""
        folded, offsets = self._index
        wanted = list(map(letters, pieces))
        places = []
        for match in re.finditer(f"(?=({re.escape(''.join(wanted))}))", folded):
            bounds = list(pairwise(accumulate(map(len, wanted), initial=match.start())))
            if not all(first < stop for first, stop in bounds[1::2]):
                return []
            start, end = offsets[match.start()], offsets[match.end(1) - 1] + 1
            is_whole = letters(self._text[start:end]) == match[1]  # "e" is not half of "é".
            if is_whole and not cuts_word(self._text, start) and not cuts_word(self._text, end):
                places.append(tuple((offsets[a], offsets[b - 1] + 1) for a, b in bounds[1::2]))
        return places


def nearest(places: Sequence[Place], connective: Place, argument: str) -> tuple[int, Place]:
    """Of the places of the words of `arg1` or `arg2`, the nearest to the connective, and how near.

    Arg2 is expected after it, and Arg1 before. With no place, the distance is above `FARTHEST`.
    """

    def distance(place: Place) -> int:
        after, before = place[0][0] - connective[-1][1], connective[0][0] - place[-1][1]
        is_wrong_side = before >= 0 if argument == "arg2" else after >= 0
        return max(after, before, 0) + (_WRONG_SIDE if is_wrong_side else 0)

    return min(((distance(place), place) for place in places), default=(FARTHEST + 1, ()))
