"""What the network sees of a candidate: a fixed number of slots, each a bag of string features.

    landmarks | words before | the candidate | words after

Nothing outside the candidate's sentence shows, since a line of a corpus has no neighbours.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from discproj_spark.models.form_tagger import Candidates
from discproj_spark.text.punctuation import CLAUSE_ENDS
from discproj_spark.text.ragged import Bools, Ints
from discproj_spark.text.sentences import SENTENCE_ENDS

BEFORE, AFTER, LANDMARKS = 6, 10, 6
SLOTS = LANDMARKS + BEFORE + 1 + AFTER
BAG = 5
"""The number of features in a slot."""

_LAYOUTS = (6, 6, 6, 6)
"""The values that the binary logarithm of each of four distances can take."""
_OUTSIDE = ("outside",) * BAG


class Slots(NamedTuple):
    """Each distinct slot is described once, so that it is embedded once."""

    bags: Sequence[tuple[str, ...]]
    ids: Ints
    """A row for each candidate, of indices into `bags`."""


def feature_rows(bags: Sequence[tuple[str, ...]], features: Mapping[str, int]) -> Ints:
    """Each bag's rows in a table of embeddings. Unknown features share row 0."""
    found = map(features.get, chain.from_iterable(bags), repeat(0))
    return np.fromiter(found, np.int32).reshape(-1, BAG)


def slots_of(candidates: Candidates) -> Slots:
    """The slots of each candidate. The words after a discontinuous one follow its first part."""
    batch, tokens = candidates.batch, candidates.tokens
    first, last = tokens.firsts, tokens.lasts
    parts, owners = tokens.runs()
    after = parts.lasts[np.diff(owners, prepend=-1) > 0] + 1
    opens = batch.sentence_starts
    start, stop = _stretch_around(opens, first)
    is_break = batch.each_token((CLAUSE_ENDS | SENTENCE_ENDS).__contains__)
    cuts = opens | is_break | np.roll(is_break, 1)
    clause_start, _ = _stretch_around(cuts, first)
    _, clause_stop = _stretch_around(cuts, after - 1)

    places = np.column_stack(
        [
            stop - 1,  # a question mark
            clause_stop,  # the next punctuation, and the word before it: a clause-final verb
            clause_stop - 1,
            np.where(last >= after, last + 1, -1),  # what follows the last of several parts
            first,  # for its capitals, and in case the form is new
            first[:, None] + np.arange(-BEFORE, 0),
            after[:, None] + np.arange(AFTER),
        ]
    )
    inside = (places >= start[:, None]) & (places < stop[:, None])
    word_ids = np.where(inside, batch.words.values[np.where(inside, places, 0)], -1)
    sizes = np.column_stack([first - start, first - clause_start, clause_stop - after])
    sizes = np.minimum(np.frexp(np.column_stack([sizes, last + 1 - after]))[1], _LAYOUTS[0] - 1)

    forms = [_form_bag(form, rule.family) for form, rule in candidates.rules.items()]
    bags: list[tuple[str, ...]] = []

    def described(keys: Ints, bag: Callable[[int], tuple[str, ...]]) -> Ints:
        present = np.bincount(keys.ravel()) > 0
        numbers = len(bags) + np.cumsum(present) - 1
        bags.extend(map(bag, np.flatnonzero(present).tolist()))
        return numbers[keys].astype(np.int32)

    words, norms = batch.vocabulary, batch.norms
    slots = described(
        word_ids + 1, lambda key: word_bag(words[key - 1], norms[key - 1]) if key else _OUTSIDE
    )
    layout = described(np.ravel_multi_index(tuple(sizes.T), _LAYOUTS), _layout_bag)
    slots = np.insert(slots, 0, layout, axis=1)
    own = described(candidates.form_ids, forms.__getitem__)
    return Slots(bags, np.insert(slots, LANDMARKS + BEFORE, own, axis=1))


def _stretch_around(opens: Bools, tokens: Ints) -> tuple[Ints, Ints]:
    """The start and stop of each token's stretch, given the tokens that open one."""
    bounds = np.append(np.flatnonzero(opens), len(opens))
    number = np.searchsorted(bounds, tokens, side="right")
    return bounds[number - 1], bounds[number]


def word_bag(word: str, norm: str) -> tuple[str, ...]:
    """A word's features: itself, its first and last letters, and its case."""
    initial = word[:1]
    shape = "A" if initial.isupper() else "a" if initial.isalpha() else str(initial.isdigit())
    return (
        f"w={norm}",
        f"p={norm[:3]}",
        f"s3={norm[-3:]}",
        f"s2={norm[-2:]}",
        f"{shape}={norm[-1:]}",
    )


def _form_bag(form: str, family: str) -> tuple[str, ...]:
    words = form.split()
    first, last, size = words[0], words[-1], min(len(words), 4)
    return f"form={form}", f"kind={family}", f"first={first}", f"last={last}", f"size={size}"


def _layout_bag(key: int) -> tuple[str, ...]:
    """The distances to the sentence's start, to the clause's two ends, and to the last part."""
    place, left, right, gap = np.unravel_index(key, _LAYOUTS)
    return f"place={place}", f"left={left}", f"right={right}", f"gap={gap}", f"sides={left}{right}"
