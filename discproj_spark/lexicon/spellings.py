"""Which candidates are spellings of another. The corpus tells, and no list of words.

A spelling looks like its head in one of three ways, and translates the same English connectives.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product

from discproj_spark.lexicon.counts import Counts, cosine
from discproj_spark.lexicon.forms import initial, words
from discproj_spark.text.normalise import as_in_capitals, fold
from discproj_spark.text.phrase import GAP

_SAME_MEANING = 0.6
_SAME_GLOSSES = 0.3
_HEAD_SHARE = 0.15  # So that "além disso" is no spelling of the far rarer "além deste".
# The least ratio of a spelling's share of translations to its head's. It keeps "où" from "ou".
# An elided word may stand for several others ("s'" for "si" and "se"), and so needs less.
_RESPELT_SHARE, _ELIDED_SHARE = 0.4, 0.04
_ELIDED_TIMES = 8


def heads(candidates: Mapping[str, Counts]) -> dict[str, str]:
    """For each form that is a spelling of another, that other."""
    attested = {form: one for form, one in candidates.items() if one.translations}
    found: dict[str, str] = {}

    def root(form: str) -> str:
        return root(found[form]) if form in found else form

    for one, head in (*_elided(attested), *_fused(attested, candidates), *_respelt(attested)):
        if one.form not in found and root(head.form) != one.form:
            found[one.form] = head.form
    return {form: root(form) for form in found}


def merged(candidates: Mapping[str, Counts], head_of: Mapping[str, str]) -> dict[str, Counts]:
    """The candidates, each spelling counted under its head."""
    found = {form: one for form, one in candidates.items() if form not in head_of}
    for form, head in head_of.items():
        found[head] += candidates[form]
    for form, one in found.items():
        if not head_of.keys().isdisjoint(one.within):
            within: Counter[str] = Counter()
            for longer, times in one.within.items():
                within[head_of.get(longer, longer)] += times
            within.pop(form, None)
            found[form] = replace(one, within=dict(within))
    return found


def _elided(attested: Mapping[str, Counts]) -> Iterator[tuple[Counts, Counts]]:
    """An apostrophe stands for the last letter: "lorsqu'", "parce qu'", "s'".

    Not if the rest is a word of its own, as in Italian "e'" for "è". Nor if the form is so much
    commoner than the head that it must stand for another word, as "n'" for "ne" and not "ni".
    """
    for family in _families(attested.values(), lambda form: form[:-1]):
        elided = (
            each for each in family if each.form[-1] == "'" and each.form[:-1] not in attested
        )
        for one, head in product(elided, (each for each in family if each.form[-1] != "'")):
            if one.occurrences <= _ELIDED_TIMES * head.occurrences and _alike(
                one, head, _ELIDED_SHARE
            ):
                yield one, head


def _fused(
    attested: Mapping[str, Counts], candidates: Mapping[str, Counts]
) -> Iterator[tuple[Counts, Counts]]:
    """A phrase's last word has fused with the next: "a causa del", "depois do", "grâce au".

    Such a word begins like the plain one, is rarer, and is linked to the same English words.
    """
    phrases = [one for one in attested.values() if len(words(one.form)) > 1]
    phrases = [one for one in phrases if GAP not in one.form and _takes_a_word(one)]
    last = {one.form: candidates.get(words(one.form)[-1]) for one in phrases}
    ending = {form: word for form, word in last.items() if word and form.endswith(word.form)}

    def stem(form: str) -> str:
        return form.removesuffix(ending[form].form) + initial(ending[form].form)

    for family in _families((attested[form] for form in ending), stem):
        family.sort(key=lambda one: -ending[one.form].occurrences)
        for place, one in enumerate(family):
            for head in family[:place]:
                ours, theirs = ending[one.form], ending[head.form]
                is_plain = len(theirs.form) <= len(ours.form) and not theirs.form.endswith("'")
                same = is_plain and cosine(ours.glosses, theirs.glosses) >= _SAME_GLOSSES
                common = head.translations >= _HEAD_SHARE * one.translations
                if same and common and _alike(one, head, _ELIDED_SHARE):
                    yield one, head


def _respelt(attested: Mapping[str, Counts]) -> Iterator[tuple[Counts, Counts]]:
    """The same letters but for accents, spaces and commas: "причем", "perchè", "statt dessen"."""

    def letters(form: str) -> str:
        return as_in_capitals(fold(form)).replace(" ", "").replace(",", "")

    for head, *others in _families(attested.values(), letters):
        for one in others:
            if fold(one.form) == fold(head.form) or _alike(one, head, _RESPELT_SHARE):
                yield one, head


def _takes_a_word(one: Counts) -> bool:
    """Whether punctuation seldom follows it: "grâce à", but not "après tout"."""
    return 4 * one.after.get("", 0) <= one.translations


def _families(candidates: Iterable[Counts], key: Callable[[str], str]) -> list[list[Counts]]:
    """The groups of several candidates with the same key, each with the best attested first."""
    groups = defaultdict(list)
    for one in sorted(candidates, key=lambda one: (-one.translations, one.form)):
        groups[key(one.form)].append(one)
    return [group for group in groups.values() if len(group) > 1]


def _alike(one: Counts, head: Counts, ratio: float) -> bool:
    """Whether the two translate the same connectives, about as readily."""
    readily = min(one.share / head.share, head.share / one.share) >= ratio
    return readily and cosine(one.counterparts, head.counterparts) >= _SAME_MEANING
