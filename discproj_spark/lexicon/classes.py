"""An entry's syntactic class. It needs no parser."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from discproj_spark.lexicon.counts import Counts
from discproj_spark.lexicon.english import english_phrases
from discproj_spark.lexicon.forms import words

_VOTES = 10**6  # Every entry has as many, however common it is.


def categories(entries: Sequence[Counts]) -> dict[str, str]:
    """Each form's class: coordinator, subordinator, preposition or adverbial.

    Its English counterparts vote. A phrase also gets the votes of the entries that end in the same
    word, since a last word such as "dass" or "de" decides what may follow.
    """
    votes = {one.form: _counterparts_by_category(one) for one in entries}
    by_last_word: dict[str, Counter[str]] = defaultdict(Counter)
    for form in filter(words, votes):
        by_last_word[words(form)[-1]] += votes[form]
    found = {}
    for one in entries:
        own = votes[one.form]
        if len(words(one.form)) > 1:
            own = own + by_last_word[words(one.form)[-1]]
        found[one.form] = _by_position(one, max(sorted(own), key=own.__getitem__))
    return found


def _counterparts_by_category(one: Counts) -> Counter[str]:
    """Its votes, shared out as its translations are."""
    votes: Counter[str] = Counter()
    for english, times in one.counterparts.items():
        votes[_english_categories(english)[0]] += times * _VOTES // one.translations
    return votes


def _english_categories(form: str) -> list[str]:
    """The shipped list has every English connective that is not an adverbial."""
    listed = english_phrases().get(form)
    return listed.category.split() if listed and listed.category else ["adverbial"]


def _by_position(one: Counts, category: str) -> str:
    """Translators turn clauses into noun phrases and back, but only a subordinator opens one."""
    medial = one.positions.get("medial", 0) / one.translations
    if category == "subordinator" and medial > 0.6 and " " not in one.form:
        # Many languages put no comma before a clause. A word that mostly stands for "because" or
        # "when" is therefore a subordinator wherever it stands.
        is_usual = one.translations >= 0.25 * one.occurrences
        if not is_usual or "preposition" in _english_categories(one.meaning):
            return "preposition"
    return "subordinator" if category == "preposition" and medial < 0.1 else category
