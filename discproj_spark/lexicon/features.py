"""What the scorer sees of a candidate: shares and ratios of counts.

It sees no word of either language, so that what it learns carries over to other languages.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import log

from discproj_spark.lexicon.counts import Counts, cosine
from discproj_spark.lexicon.forms import stretches, words
from discproj_spark.text.phrase import GAP

Ratios = dict[str, float]

_PLENTY = 100  # More translations tell nothing more, so no corpus is too large for the scorer.


def features(
    pool: Sequence[Counts], merged: Mapping[str, Counts], counted: Mapping[str, Counts], pairs: int
) -> list[Ratios]:
    """A row for each candidate of the pool, in a corpus of so many pairs.

    `merged` has all candidates with each spelling under its head, and `counted` has them apart.
    """
    best: Counter[str] = Counter()  # How often each English connective has its usual translation.
    for one in merged.values():
        best |= Counter(one.counterparts)
    return [
        _links(one, pairs)
        | _place(one)
        | _english(one, best, pairs)
        | _words(one, counted, pairs)
        | _longer(one)
        | _shorter(one, merged)
        | peers
        for one, peers in zip(pool, _peers(pool), strict=True)
    ]


def inner(one: Counts, merged: Mapping[str, Counts]) -> list[Counts]:
    """The attested candidates that are a stretch of this one, the shortest first."""
    forms = sorted(stretches(one.form) & merged.keys(), key=lambda form: (len(form), form))
    found = [merged[form] for form in forms if merged[form].translations]
    if " " in one.form:
        return found
    # In a script without spaces, only the tokeniser knows whether 但是 holds the word 但.
    return [part for part in found if 2 * part.within.get(one.form, 0) > one.translations]


def _links(one: Counts, pairs: int) -> Ratios:
    return {
        "translations": log(min(one.translations, _PLENTY)),
        "per_pair": log(one.translations / pairs),
        "log_share": log(one.share),
        "linked": _rate(one.linked, one.occurrences),
        "to_candidate": _rate(one.to_candidate, one.linked),
        "log_to_connective": log(_rate(one.to_connective, one.linked)),
        "log_to_signal": log(_rate(one.to_signal, one.linked)),
        "whole": _rate(one.translations, one.to_signal),
        "exact": _rate(one.exact, one.translations),
    }


def _place(one: Counts) -> Ratios:
    """A whole phrase often has punctuation around it."""
    return {
        "opening": _rate(one.opening, one.occurrences),
        "closing": _rate(one.closing, one.occurrences),
        "medial": _rate(one.positions.get("medial", 0), one.translations),
    }


def _english(one: Counts, best: Mapping[str, int], pairs: int) -> Ratios:
    times, counterparts = one.translations, one.counterparts.items()
    return {
        "one_meaning": one.counterparts[one.meaning] / (times + 1),
        "prominence": log(max(n / (best[english] + 2) for english, n in counterparts)),
        "english_words": sum(n * min(len(e.split()), 4) for e, n in counterparts) / times,
        "english_frequency": log(best[one.meaning] / pairs),
    }


def _words(one: Counts, counted: Mapping[str, Counts], pairs: int) -> Ratios:
    own = [counted.get(word, one) for word in words(one.form)] or [one]
    totals = [max(word.occurrences, 1) for word in own]
    return {
        "words": min(len(own), 6),
        "gaps": one.form.count(GAP),
        "cohesion": log(min(one.occurrences / min(totals), 1)),
        "first_frequency": log(totals[0] / pairs),
        "last_frequency": log(totals[-1] / pairs),
        "first_share": own[0].share,
        "last_share": own[-1].share,
        "last_opening": _rate(own[-1].opening, own[-1].occurrences),
    }


def _longer(one: Counts) -> Ratios:
    """The most of its translations in one longer candidate, by where that adds its words."""
    found = dict.fromkeys(["within_left", "within_right", "within_closed"], 0.0)
    for form, times in one.within.items():
        if form.count(GAP) < one.form.count(GAP):
            name = "within_closed"
        elif form.count(GAP) == one.form.count(GAP):
            name = "within_right" if form.startswith(one.form) else "within_left"
        else:
            continue
        found[name] = max(found[name], times / (one.translations + 1))
    return found


def _shorter(one: Counts, merged: Mapping[str, Counts]) -> Ratios:
    """What it adds to its longest beginning, its longest ending and its main part."""
    shorter = inner(one, merged)
    parts = {
        "beginning": [part for part in shorter if one.form.startswith(part.form)],
        "ending": [part for part in shorter if one.form.endswith(part.form)],
        "part": sorted(shorter, key=lambda p: (p.within.get(one.form, 0), p.translations)),
    }
    found: Ratios = {}
    for name in filter(parts.get, parts):
        part = parts[name][-1]
        inside = part.within.get(one.form, 0)
        outside = _rate(part.translations - inside, part.occurrences - one.occurrences)
        meant = one.counterparts[one.meaning], part.counterparts.get(one.meaning, 0)
        found |= {
            f"{name}_log_inside": log(_rate(inside, part.translations)),
            f"{name}_covered": min(one.occurrences / part.occurrences, 1),
            f"{name}_lift": log(_rate(inside, one.occurrences) / outside),
            f"{name}_same_meaning": cosine(one.counterparts, part.counterparts),
            f"{name}_owns_meaning": _rate(*meant),
            f"{name}_share": part.share,
        }
    return found


def _peers(pool: Sequence[Counts]) -> list[Ratios]:
    """How readily other phrases that begin or end in the same word are translations: "que"."""
    found: list[Ratios] = [{} for _ in pool]
    for name, edge in ("first_word", 0), ("last_word", -1):
        families: dict[str, dict[int, float]] = defaultdict(dict)
        for number, one in enumerate(pool):
            if len(own := words(one.form)) > 1:
                families[own[edge]][number] = one.exact / (one.occurrences + 2)
        for shares in families.values():
            total = sum(shares.values())
            for number, share in shares.items():
                found[number][name] = (total - share + 0.05) / len(shares)
    return found


def _rate(part: int, whole: int) -> float:
    """A share by the Jeffreys prior. Overlapping matches can make a part exceed its whole."""
    return (max(part, 0) + 0.5) / (max(part, whole, 0) + 1)
