"""One shard's share of every field of `Counts`, worked out on arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from discproj_spark.lexicon.counts import DICE_SCALE
from discproj_spark.lexicon.cues import is_signal, with_cues
from discproj_spark.lexicon.forms import initial
from discproj_spark.projection.aligned import Aligned, Links, join, project, tally
from discproj_spark.projection.strings import Labels, spellings
from discproj_spark.text.batch import numbered
from discproj_spark.text.matcher import Matcher, Matches
from discproj_spark.text.punctuation import positions
from discproj_spark.text.ragged import Bools, Ints, Ragged

KEY_BITS = 53
"""A pair's key, a hash of its texts, has so many bits. An example's flaws stand above them."""

_EXAMPLE_LENGTH = 14
_EXAMPLE_SLOTS = 8
_SHORT, _SHORT_ENGLISH = 5, 4


class Tally(NamedTuple):
    """Values to add to a field of some forms. For `examples`, the least of each key is kept."""

    field: str
    forms: Ints
    values: Ints
    keys: Labels | None = None


def count(pairs: Aligned, matcher: Matcher, keys: Ints, repeats: Bools) -> Iterator[Tally]:
    """The tallies of the matcher's forms. Each pair has a key, and may repeat an earlier one."""
    matches = matcher.find(pairs.target)
    yield _total("total", matches.forms)
    yield from _paper_statistics(pairs, matches)
    if repeats.any():
        matches = matches.take(~repeats[pairs.target.rows(matches.tokens)])
    tagged_alone = pairs.candidates.tokens.take(pairs.candidates.accepted)
    to_connective = matches.tokens.count(_reached(pairs, tagged_alone, pairs.confident)) > 0
    yield _total("to_connective", matches.forms[to_connective])

    english = with_cues(pairs.candidates, pairs.source)
    pairs, tagged = replace(pairs, candidates=english), is_signal(english)
    yield from _occurrences(pairs, matches, tagged)
    yield _glosses(pairs, matches)

    candidates, places = _translations(pairs, matches)
    names, ids = numbered(english.forms)
    is_signalled = tagged[candidates]
    untagged = ~np.isin(places, places[is_signalled])
    yield _by_key("untagged", matches.forms[places[untagged]], names, ids[candidates[untagged]])
    candidates, found = candidates[is_signalled], matches.take(places[is_signalled])
    yield _by_key("counterparts", found.forms, names, ids[candidates])
    yield _total("tagged", found.forms[english.accepted[candidates]])
    sensed = english.senses[candidates].astype(bool)
    yield _by_key("senses", found.forms[sensed], *numbered(english.senses[candidates[sensed]]))
    yield _within(candidates, found, matcher.forms)
    yield from _shapes(pairs, found)
    yield _examples(pairs, candidates, found, keys)


def _paper_statistics(pairs: Aligned, matches: Matches) -> Iterator[Tally]:
    """Versley's §3.3. An occurrence that reaches two connectives takes the better Dice."""
    tagged, links = pairs.candidates.tokens.take(pairs.candidates.accepted), pairs.grow_diag_final
    aligned = matches.take(matches.tokens.count(_reached(pairs, tagged, links)) > 0)
    english = project(aligned.tokens, links.reversed())
    ours, theirs = join(english.values, tagged.values)
    found, connectives, shared = tally(english.owners[ours], tagged.owners[theirs])
    sizes = english.lengths[found] + tagged.lengths[connectives]
    best = np.zeros(len(aligned), np.int64)
    np.maximum.at(best, found, 2 * shared * DICE_SCALE // sizes)
    yield _total("aligned", aligned.forms)
    forms, which = np.unique(aligned.forms, return_inverse=True)
    sums = np.zeros(len(forms), np.int64)
    np.add.at(sums, which, best)
    yield Tally("dice_sum", forms, sums)


def _occurrences(pairs: Aligned, matches: Matches, tagged: Bools) -> Iterator[Tally]:
    """Every occurrence, by the punctuation around it and by where its confident links lead."""
    tokens, english, links = matches.tokens, pairs.candidates.tokens, pairs.confident
    before, after = _neighbours(pairs, tokens)
    bounds = np.append(pairs.marks, True)
    linked = tokens.count(pairs.degrees > 0) > 0
    connectives = english.take(tagged)
    unlinked = connectives.take(project(connectives, links).lengths == 0)
    has_unlinked = np.bincount(pairs.source.rows(unlinked), minlength=len(pairs.source)) > 0
    flags = {
        "occurrences": np.ones(len(matches), bool),
        "opening": bounds[before],
        "closing": bounds[after],
        "linked": linked,
        "to_candidate": tokens.count(_reached(pairs, english, links)) > 0,
        "to_signal": tokens.count(_reached(pairs, connectives, links)) > 0,
        "beside_unlinked": ~linked & has_unlinked[pairs.target.rows(tokens)],
    }
    return (_total(name, matches.forms[flag]) for name, flag in flags.items())


def _glosses(pairs: Aligned, matches: Matches) -> Tally:
    """The links between short words, which show that "del" means what "di" does."""
    source, links = pairs.source, pairs.confident
    lengths = source.each_token(len, int)[links.sources], pairs.target.each_token(len, int)
    links = links.where((lengths[0] <= _SHORT_ENGLISH) & (lengths[1][links.targets] <= _SHORT))
    words = matches.take(matches.tokens.lengths == 1)
    found, link = join(words.tokens.values, links.targets)
    names, ids = numbered(source.norms)
    english = ids[source.words.values[links.sources[link]]]
    return _by_key("glosses", words.forms[found], names, english)


def _translations(pairs: Aligned, matches: Matches) -> tuple[Ints, Ints]:
    """The English candidates and the occurrences that have exactly the same confident links."""
    english, links = pairs.candidates.tokens, pairs.confident

    def links_of(phrases: Ragged, ends: Ints) -> tuple[Ints, Ints, Ints]:
        tokens, found = join(phrases.values, ends)
        owners = phrases.owners[tokens]
        return owners, found, np.bincount(owners, minlength=len(phrases))

    near = np.flatnonzero(matches.tokens.count(_reached(pairs, english, links)))
    candidates, their_links, their_sizes = links_of(english, links.sources)
    found, our_links, our_sizes = links_of(matches.tokens.take(near), links.targets)
    theirs, ours = join(their_links, our_links)
    candidates, found, shared = tally(candidates[theirs], found[ours])
    same = (shared == their_sizes[candidates]) & (shared == our_sizes[found])
    return candidates[same], near[found[same]]


def _within(candidates: Ints, found: Matches, names: Sequence[str]) -> Tally:
    """For each translation, the forms of the longer ones of the same connective that hold it."""
    tokens = found.tokens
    first, second = join(tokens.values, tokens.values)
    inner, outer, shared = tally(tokens.owners[first], tokens.owners[second])
    holds = (shared == tokens.lengths[inner]) & (shared < tokens.lengths[outer])
    holds &= candidates[inner] == candidates[outer]
    inner, longer, _ = tally(inner[holds], found.forms[outer[holds]])
    return _by_key("within", found.forms[inner], names, longer)


def _shapes(pairs: Aligned, found: Matches) -> Iterator[Tally]:
    """How the translations are linked, written and surrounded."""
    target, tokens, linked = pairs.target, found.tokens, pairs.degrees > 0
    before, after = _neighbours(pairs, tokens)
    free = np.append(~linked & ~pairs.marks, False)
    flags = {
        "translations": np.ones(len(found), bool),
        "exact": tokens.count(free) == 0,
        "first_linked": linked[tokens.firsts],
        "last_linked": linked[tokens.lasts],
        "unlinked_before": free[before],
        "unlinked_after": free[after],
    }
    yield from (_total(name, found.forms[flag]) for name, flag in flags.items())
    words, which = np.unique(
        np.append(target.words.values, -1)[[before, after]], return_inverse=True
    )
    initials, ids = numbered(initial(target.norms[word]) if word >= 0 else "" for word in words)
    for name, neighbours in zip(("before", "after"), ids[which].reshape(2, -1), strict=True):
        yield _by_key(name, found.forms, initials, neighbours)
    yield _by_key("spellings", found.forms, *spellings(target, tokens))
    yield _by_key("positions", found.forms, *numbered(positions(target, tokens)))


def _examples(pairs: Aligned, candidates: Ints, found: Matches, keys: Ints) -> Tally:
    """A good example is short and surely tagged. Keys spread equally good ones over the corpus.

    The best pair of each of a few slots is kept, since a minimum is cheaper to merge than a list.
    """
    rows = pairs.target.rows(found.tokens)
    doubt = (10 * (1 - pairs.candidates.probabilities[candidates])).astype(np.int64)
    flaws = np.minimum(abs(pairs.target.words.lengths[rows] - _EXAMPLE_LENGTH) // 5 + doubt, 1000)
    ranks, slots = flaws << KEY_BITS | keys[rows], keys[rows] % _EXAMPLE_SLOTS
    order = np.argsort(ranks)
    best = order[np.unique((found.forms * _EXAMPLE_SLOTS + slots)[order], return_index=True)[1]]
    names = list(map(str, range(_EXAMPLE_SLOTS)))
    return Tally("examples", found.forms[best], ranks[best], Labels(names, slots[best]))


def _neighbours(pairs: Aligned, phrases: Ragged) -> tuple[Ints, Ints]:
    """The token before each phrase and the one after it, or -1 at the edge of its text."""
    rows, offsets = pairs.target.rows(phrases), pairs.target.words.offsets
    before, after = phrases.firsts - 1, phrases.lasts + 1
    return np.where(before < offsets[rows], -1, before), np.where(
        after < offsets[rows + 1], after, -1
    )


def _reached(pairs: Aligned, english: Ragged, links: Links) -> Bools:
    """Whether each target token is linked to one of the English phrases."""
    inside = np.zeros(len(pairs.source.starts), bool)
    inside[english.values] = True
    return np.bincount(links.targets[inside[links.sources]], minlength=len(pairs.marks)) > 0


def _total(field: str, forms: Ints) -> Tally:
    counts = np.bincount(forms)
    return Tally(field, np.flatnonzero(counts), counts[counts > 0])


def _by_key(field: str, forms: Ints, names: Sequence[str], ids: Ints) -> Tally:
    forms, ids, counts = tally(forms, ids)
    return Tally(field, forms, counts, Labels(names, ids))
