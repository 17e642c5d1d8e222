"""The phrases that may be a connective's whole translation.

An aligner links "indeed" to "Tat" and leaves "in der" alone. So beside the linked words we
propose the phrases around them, and the corpus decides which of those are fixed expressions.
"""

from itertools import product

import numpy as np

from discproj_spark.projection.aligned import Aligned, join, project, tally
from discproj_spark.text.ragged import Ints, Ragged, offsets_of

_REACH = 3
"""The most words by which a phrase grows on a side, and the most tokens in a gap that it fills."""
_JOINING = frozenset("',-")
"""The marks that may stand inside a phrase."""


def cores(pairs: Aligned, english: Ragged) -> Ragged:
    """The target words that confident links reach, with any mark that joins two of them."""
    linked = project(english, pairs.confident)
    joins = pairs.target.each_token(_JOINING.__contains__)
    before = np.flatnonzero((np.diff(linked.values) == 2) & (np.diff(linked.owners) == 0))
    before = before[joins[linked.values[before] + 1]]
    return _with(linked, linked.owners[before], linked.values[before] + 1)


def extensions(pairs: Aligned, found: Ragged) -> tuple[Ints, Ragged]:
    """Longer phrases around the cores, none of which may be empty, each with its core's number.

    A core fills its short gaps, and takes in neighbours that have no link of their own. Or it
    takes such a word from the start of a later clause, as in "zwar … aber".
    """
    rows = pairs.target.rows(found)
    gaps = np.append(np.diff(found.values) - 1, 0)
    gaps[(gaps > _REACH) | (np.diff(found.owners, append=-1) != 0)] = 0
    between = Ragged.ranges(found.values + 1, found.values + 1 + gaps)
    filled = _with(found, found.owners[between.owners], between.values)

    lefts, rights = _edges(pairs, found.firsts, rows, -1), _edges(pairs, found.lasts, rows, 1)
    starts, ends = np.concatenate([np.stack(each) for each in product(lefts, rights)], axis=1)
    numbers = np.tile(np.arange(len(found)), len(lefts) * len(rights))
    numbers, starts, ends = (each[(starts >= 0) & (ends >= 0)] for each in (numbers, starts, ends))
    before = Ragged.ranges(starts, found.firsts[numbers])
    after = Ragged.ranges(found.lasts[numbers] + 1, ends + 1)
    grown = _with(filled.take(numbers), before.owners, before.values)
    grown = _with(grown, after.owners, after.values)

    commas = pairs.target.each_token(",".__eq__)
    openers = 1 + np.flatnonzero(commas[:-1] & ~pairs.marks[1:] & (pairs.degrees[1:] == 0))
    paired, opener = join(rows, pairs.target.words.owners[openers])
    later = openers[opener] > found.lasts[paired] + 1
    paired, second = paired[later], openers[opener][later]
    correlated = _with(found.take(paired), np.arange(len(paired)), second)

    numbers = np.concatenate([numbers, paired])
    lengths = np.concatenate([grown.lengths, correlated.lengths])
    phrases = Ragged(np.concatenate([grown.values, correlated.values]), offsets_of(lengths))
    longer = lengths > found.lengths[numbers]
    return numbers[longer], phrases.take(longer)


def _edges(pairs: Aligned, tokens: Ints, rows: Ints, step: int) -> list[Ints]:
    """The tokens, and then each further word that a phrase may end at, or -1 once there is none.

    A word keeps an apostrophe that the corpus has split off, as in "parce qu '".
    """
    target = pairs.target
    # One more place at the end answers for every token outside the batch.
    owners = np.append(target.words.owners, -1)
    joins = np.append(target.each_token(_JOINING.__contains__), False)
    free = np.append(~pairs.marks & (pairs.degrees == 0), False)
    apostrophes = np.append(target.each_token("'".__eq__), False)
    edges = [tokens]
    for _ in range(_REACH):
        near = edges[-1] + step
        near = near + step * joins[near]
        edges.append(np.where((edges[-1] >= 0) & free[near] & (owners[near] == rows), near, -1))
    if step < 0:
        return edges
    return [end + ((end >= 0) & apostrophes[end + 1] & (owners[end + 1] == rows)) for end in edges]


def _with(phrases: Ragged, owners: Ints, tokens: Ints) -> Ragged:
    """The phrases, with each further token in the phrase that owns it."""
    owners, tokens, _ = tally(np.append(phrases.owners, owners), np.append(phrases.values, tokens))
    return Ragged(tokens, offsets_of(np.bincount(owners, minlength=len(phrases))))
