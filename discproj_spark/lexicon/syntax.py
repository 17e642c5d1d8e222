"""An entry's syntactic class, from its English counterparts and its place. It needs no parser."""

from collections import Counter

from discproj_spark.lexicon.counts import Counts

# An English connective is classed by its whole form, or else by its last or its first word.
_ENGLISH = {
    "coordinator": "and, but, or, nor, either, neither, both, not, plus, as well as",
    "subordinator": "after, albeit, although, as, because, before, if, in order, lest, no matter, "
    "once, since, that, though, till, unless, until, when, whenever, where, whereas, whereby, "
    "whether, while, whilst, provided, providing, assuming, insofar, in case, rather than",
    "preposition": "by, despite, for, from, given, of, to, upon, with, without, except, unlike",
    "adverbial": "for example, for instance, by contrast, as a result, as an example, after all, "
    "after that, as well, since then, that is, that is why, for this reason, for that reason, "
    "to this end, to that end, to sum up, by comparison, by the way",
}
_CLASS = {form: name for name, forms in _ENGLISH.items() for form in forms.split(", ")}


def syntactic_class(entry: Counts) -> str:
    """coordinator, subordinator, preposition or adverbial."""
    votes: Counter[str] = Counter()
    for english, times in sorted(entry.counterparts.items()):
        words = english.split()
        found = _CLASS.get(english) or _CLASS.get(words[-1]) or _CLASS.get(words[0])
        votes[found or "adverbial"] += times
    return votes.most_common(1)[0][0]
