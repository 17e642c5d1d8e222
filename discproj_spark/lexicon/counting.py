"""One shard's share of every field of `Counts`, worked out on arrays."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from discproj_spark.lexicon.counts import DICE_SCALE, KEY_BITS
from discproj_spark.lexicon.english import is_signal, with_cues
from discproj_spark.lexicon.forms import initial
from discproj_spark.lexicon.paper import without_additions
from discproj_spark.projection.aligned import Aligned, Links, join, nested, overlaps, project, tally
from discproj_spark.projection.strings import Encoded, spellings
from discproj_spark.text.batch import numbered
from discproj_spark.text.matcher import Matcher, Matches
from discproj_spark.text.punctuation import positions
from discproj_spark.text.ragged import Bools, Floats, Ints, Ragged

_EXAMPLE_LENGTH = 14
_EXAMPLE_SLOTS = 8
_SHORT, _SHORT_ENGLISH = 5, 4


class Tally(NamedTuple):
    """Values to add to a field of some forms. For `examples`, the least of each key is kept."""

    field: str
    forms: Ints
    values: Ints
    keys: Encoded | None = None


def count(
    pairs: Aligned, matcher: Matcher, keys: Ints, repeats: Bools, as_entries: bool
) -> Iterator[Tally]:
    """The tallies of the matcher's forms. Each pair has a key, and may repeat an earlier one.

    A candidate counts wherever it occurs, and an entry only outside longer ones.
    """
    matches = matcher.find(pairs.target)
    if as_entries:
        inner, _ = nested(matches.tokens)
        matches = matches.take(np.setdiff1d(np.arange(len(matches)), inner))
    yield _total("total", matches.forms)
    yield from _paper_statistics(pairs if as_entries else without_additions(pairs), matches)
    matches = matches.take(~repeats[pairs.target.rows(matches.tokens)])
    tagged = pairs.candidates.tokens.take(pairs.candidates.accepted)
    yield _total("to_connective", matches.forms[_reach(pairs, matches, tagged, pairs.confident)])

    english = with_cues(pairs.candidates, pairs.source)
    signals = english.take(is_signal(english))
    yield from _occurrences(pairs, matches, english.tokens, signals.tokens)
    translated, places = _translations(pairs, matches, signals.tokens)
    found, counterparts = matches.take(places), signals.take(translated)
    yield _total("translations", found.forms)
    yield _by_key("counterparts", found.forms, *numbered(counterparts.forms))
    yield _by_key("spellings", found.forms, *spellings(pairs.target, found.tokens))
    yield _by_key("positions", found.forms, *numbered(positions(pairs.target, found.tokens)))
    yield _examples(pairs, found, counterparts.probabilities, keys)
    if as_entries:
        sensed = counterparts.senses.astype(bool)
        yield _by_key("senses", found.forms[sensed], *numbered(counterparts.senses[sensed]))
    else:
        yield _glosses(pairs, matches)
        yield _within(translated, found, matcher.forms)
        yield from _edges(pairs, found)


def _paper_statistics(pairs: Aligned, matches: Matches) -> Iterator[Tally]:
    """Versley's §3.3. An occurrence that reaches two connectives takes the better Dice."""
    tagged, links = pairs.candidates.tokens.take(pairs.candidates.accepted), pairs.grow_diag_final
    aligned = matches.take(_reach(pairs, matches, tagged, links))
    english = project(aligned.tokens, links.reversed())
    found, connectives, shared = overlaps(english, tagged)
    sizes = english.lengths[found] + tagged.lengths[connectives]
    best = np.zeros(len(aligned), np.int64)
    np.maximum.at(best, found, 2 * shared * DICE_SCALE // sizes)
    yield _total("aligned", aligned.forms)
    yield _total("dice_sum", aligned.forms, best)


def _occurrences(
    pairs: Aligned, matches: Matches, english: Ragged, signals: Ragged
) -> Iterator[Tally]:
    """Every occurrence, by the punctuation around it and by where its confident links lead."""
    before, after = _neighbours(pairs, matches.tokens)
    bounds = np.append(pairs.marks, True)
    flags = {
        "occurrences": np.ones(len(matches), bool),
        "opening": bounds[before],
        "closing": bounds[after],
        "linked": matches.tokens.count(pairs.degrees > 0) > 0,
        "to_candidate": _reach(pairs, matches, english, pairs.confident),
        "to_signal": _reach(pairs, matches, signals, pairs.confident),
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


def _translations(pairs: Aligned, matches: Matches, english: Ragged) -> tuple[Ints, Ints]:
    """The English phrases and the occurrences that have exactly the same confident links."""
    links = pairs.confident
    near = np.flatnonzero(_reach(pairs, matches, english, links))
    numbers = np.arange(len(links.sources))
    # Projected onto the links' own numbers, each phrase becomes the set of its links.
    theirs = project(english, links._replace(targets=numbers))
    ours = project(matches.tokens.take(near), links.reversed()._replace(targets=numbers))
    candidates, found, shared = overlaps(theirs, ours)
    same = (shared == theirs.lengths[candidates]) & (shared == ours.lengths[found])
    return candidates[same], near[found[same]]


def _within(translated: Ints, found: Matches, names: Sequence[str]) -> Tally:
    """For each translation, the forms of the longer ones of the same connective that hold it."""
    inner, outer = nested(found.tokens)
    same = translated[inner] == translated[outer]
    inner, longer, _ = tally(inner[same], found.forms[outer[same]])
    return _by_key("within", found.forms[inner], names, longer)


def _edges(pairs: Aligned, found: Matches) -> Iterator[Tally]:
    """Whether each word of a translation is linked, and how the word after it begins."""
    target, is_unlinked = pairs.target, (pairs.degrees == 0) & ~pairs.marks
    yield _total("exact", found.forms[found.tokens.count(is_unlinked) == 0])
    _, after = _neighbours(pairs, found.tokens)
    words, which = np.unique(np.append(target.words.values, -1)[after], return_inverse=True)
    initials, ids = numbered(initial(target.norms[word]) if word >= 0 else "" for word in words)
    yield _by_key("after", found.forms, initials, ids[which])


def _examples(pairs: Aligned, found: Matches, probabilities: Floats, keys: Ints) -> Tally:
    """A good example is short and surely tagged. Keys spread equally good ones over the corpus.

    The best pair of each of a few slots is kept, since a minimum is cheaper to merge than a list.
    """
    rows = pairs.target.rows(found.tokens)
    doubt = (10 * (1 - probabilities)).astype(np.int64)
    flaws = np.minimum(abs(pairs.target.words.lengths[rows] - _EXAMPLE_LENGTH) // 5 + doubt, 1000)
    ranks, slots = flaws << KEY_BITS | keys[rows], keys[rows] % _EXAMPLE_SLOTS
    order = np.argsort(ranks)
    best = order[np.unique((found.forms * _EXAMPLE_SLOTS + slots)[order], return_index=True)[1]]
    names = list(map(str, range(_EXAMPLE_SLOTS)))
    return Tally("examples", found.forms[best], ranks[best], Encoded(names, slots[best]))


def _neighbours(pairs: Aligned, phrases: Ragged) -> tuple[Ints, Ints]:
    """The token before each phrase and the one after it, or -1 at the edge of its text."""
    rows, offsets = pairs.target.rows(phrases), pairs.target.words.offsets
    before, after = phrases.firsts - 1, phrases.lasts + 1
    before[before < offsets[rows]] = -1
    after[after >= offsets[rows + 1]] = -1
    return before, after


def _reach(pairs: Aligned, matches: Matches, english: Ragged, links: Links) -> Bools:
    """Whether each occurrence is linked to one of the English phrases."""
    is_reached = np.zeros(len(pairs.target.starts), bool)  # by target token
    is_reached[links.targets[np.isin(links.sources, english.values)]] = True
    return matches.tokens.count(is_reached) > 0


def _total(field: str, forms: Ints, weights: Ints | None = None) -> Tally:
    counts = np.bincount(forms, weights).astype(np.int64)
    return Tally(field, np.flatnonzero(counts), counts[counts > 0])


def _by_key(field: str, forms: Ints, names: Sequence[str], ids: Ints) -> Tally:
    forms, ids, counts = tally(forms, ids)
    return Tally(field, forms, counts, Encoded(names, ids))
