"""What the corpus says of each candidate. No threshold of the induction enters here."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import hypot
from typing import Any

from discproj_spark.text.entry import largest_first

KEY_BITS = 53
"""A pair's key, a hash of its texts, has so many bits. An example's flaws stand above them."""

DICE_SCALE = 232_792_560
"""Dice is summed in whole units, so that sums do not depend on their order. Every number up to
22 divides the scale, which makes a sum exact unless a freak overlap has more words than that."""


@dataclass
class Counts:
    """The occurrences of one form: a row of `candidate_counts`, whose schema explains each field.

    An occurrence is a *translation* if confident links join it to a tagged English connective
    or a cue, and join neither of the two to any other word. The paper's statistics come first.
    They count a repeated pair every time, and the others count it once.
    """

    form: str
    proposed: int = 0
    projected: int = 0
    total: int = 0
    aligned: int = 0
    dice_sum: int = 0

    occurrences: int = 0
    opening: int = 0
    closing: int = 0
    linked: int = 0
    to_candidate: int = 0
    to_connective: int = 0
    to_signal: int = 0
    translations: int = 0
    exact: int = 0
    glosses: dict[str, int] = field(default_factory=dict)
    after: dict[str, int] = field(default_factory=dict)
    within: dict[str, int] = field(default_factory=dict)
    counterparts: dict[str, int] = field(default_factory=dict)
    spellings: dict[str, int] = field(default_factory=dict)
    positions: dict[str, int] = field(default_factory=dict)
    examples: list[int] = field(default_factory=list)
    senses: dict[str, int] = field(default_factory=dict)
    """Its translations by sense. They are counted only for entries, and are not stored."""

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> "Counts":
        """The counts in a row of `candidate_counts`."""
        return cls(**{**row, **{name: dict(row[name]) for name in MAPS if name in row}})

    @property
    def mean_dice(self) -> Fraction:
        """The mean over aligned occurrences, or 0 where there is none."""
        return Fraction(self.dice_sum, DICE_SCALE * self.aligned or 1)

    @property
    def headword(self) -> str:
        """The commonest way of writing it."""
        return next(iter(largest_first(self.spellings)), self.form)

    @property
    def meaning(self) -> str:
        """Its commonest English counterpart."""
        return next(iter(largest_first(self.counterparts)))

    @property
    def example_keys(self) -> list[int]:
        """The keys of the three pairs that show it best."""
        return list(dict.fromkeys(rank % 2**KEY_BITS for rank in sorted(self.examples)))[:3]

    @property
    def share(self) -> float:
        """The share of its occurrences that are translations, smoothed so that it is never 0."""
        return (self.translations + 0.5) / (self.occurrences + 1)

    def __add__(self, other: "Counts") -> "Counts":
        """With the occurrences of another spelling."""
        ours, theirs = vars(self), vars(other)
        sums = {name: ours[name] + theirs[name] for name in ours if name not in MAPS}
        maps = {name: dict(Counter(ours[name]) + Counter(theirs[name])) for name in MAPS}
        return Counts.from_row(sums | maps | {"form": self.form})


MAPS = [name for name, value in vars(Counts("")).items() if isinstance(value, dict)]
"""The fields that count by a key."""


def cosine(a: Mapping[str, int], b: Mapping[str, int]) -> float:
    """How alike two distributions are, from 0 to 1."""
    shared = sum(a[key] * b[key] for key in a.keys() & b.keys())
    return shared and shared / (hypot(*a.values()) * hypot(*b.values()))
