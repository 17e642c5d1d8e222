"""Many short lists of integers in one flat array."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]
Bools = NDArray[np.bool_]
Strings = NDArray[np.object_]
T = TypeVar("T")


def offsets_of(lengths: Ints | Sequence[int]) -> Ints:
    """Where lists of these lengths begin, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def split(values: list[T], offsets: Ints) -> list[list[T]]:
    """The values, cut at the offsets."""
    return [values[start:end] for start, end in pairwise(offsets.tolist())]


@dataclass(frozen=True, eq=False)
class Ragged:
    """List `n` is `values[offsets[n]:offsets[n + 1]]`."""

    values: Ints
    offsets: Ints

    @classmethod
    def of(cls, lists: Iterable[Sequence[int]]) -> "Ragged":
        """The same lists in one array."""
        lists = list(lists)
        values = np.fromiter(chain.from_iterable(lists), np.int64)
        return cls(values, offsets_of(list(map(len, lists))))

    @classmethod
    def ranges(cls, starts: Ints, stops: Ints) -> "Ragged":
        """A list for each `range(start, stop)`."""
        offsets = offsets_of(stops - starts)
        shifts = np.repeat(starts - offsets[:-1], stops - starts)
        return cls(np.arange(offsets[-1]) + shifts, offsets)

    @classmethod
    def grouped(cls, values: Ints, owners: Ints, size: int) -> "Ragged":
        """`size` lists, from each value and the number of its list. Values keep their order."""
        order = np.argsort(owners, kind="stable")
        return cls(values[order], offsets_of(np.bincount(owners, minlength=size)))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> Ints:
        """Each list's length."""
        return np.diff(self.offsets)

    @cached_property
    def owners(self) -> Ints:
        """For each value, the number of its list."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @property
    def firsts(self) -> Ints:
        """Each list's first value. None may be empty."""
        return self.values[self.offsets[:-1]]

    @property
    def lasts(self) -> Ints:
        """Each list's last value. None may be empty."""
        return self.values[self.offsets[1:] - 1]

    def take(self, chosen: Ints | Bools) -> "Ragged":
        """Some of the lists, by number or by a mask."""
        places = Ragged.ranges(self.offsets[:-1][chosen], self.offsets[1:][chosen])
        return Ragged(self.values[places.values], places.offsets)

    def runs(self) -> tuple["Ragged", Ints]:
        """The lists cut at their gaps, and the number of the list to which each run belongs."""
        opens = (np.diff(self.values, prepend=-2) != 1) | (np.diff(self.owners, prepend=-1) != 0)
        starts = np.flatnonzero(opens)
        return Ragged(self.values, np.append(starts, len(opens))), self.owners[starts]

    def plus(self, amounts: Ints) -> "Ragged":
        """With each list's amount added to its values."""
        return Ragged(self.values + amounts[self.owners], self.offsets)

    def count(self, flags: Bools) -> Ints:
        """How many of each list's values index a true flag."""
        return np.diff(offsets_of(flags[self.values].astype(np.int64))[self.offsets])

    def tuples(self) -> list[tuple[int, ...]]:
        """A tuple for each list."""
        return list(map(tuple, split(self.values.tolist(), self.offsets)))


@dataclass(frozen=True)
class Phrases:
    """The tokens of some phrases. Each field that a subclass adds has one value a phrase."""

    tokens: Ragged

    def __len__(self) -> int:
        return len(self.tokens)

    def take(self, chosen: Ints | Bools) -> Self:
        """The phrases at these indices, or where the mask is true."""
        columns = {name: each[chosen] for name, each in vars(self).items() if name != "tokens"}
        return replace(self, tokens=self.tokens.take(chosen), **columns)
