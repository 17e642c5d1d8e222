"""From the kept candidates to the lexicon's entries."""

from collections.abc import Mapping, Sequence, Set

from discproj_spark.lexicon.ambiguity import LEAST_SENSE, connective_rates
from discproj_spark.lexicon.classes import syntactic_class
from discproj_spark.lexicon.counting import KEY_BITS
from discproj_spark.lexicon.counts import Counts
from discproj_spark.lexicon.settings import InductionSettings
from discproj_spark.lexicon.verdicts import Verdict
from discproj_spark.text.entry import Entry, Example, entry_id, largest_first
from discproj_spark.text.phrase import as_form

_EXAMPLES = 3
_LEAST_COUNTERPART = 0.01


def entries(
    kept: Sequence[Verdict],
    examples: Mapping[int, Example],
    listed: Set[str] | None,
    settings: InductionSettings,
) -> list[Entry]:
    """The kept candidates as entries. `listed` holds the forms of the given list, if any."""
    rates = connective_rates([verdict.with_spellings for verdict in kept])
    found = []
    for verdict in kept:
        one = verdict.with_spellings
        senses = without_noise(one.senses, LEAST_SENSE)
        forms = {one.form, *map(as_form, one.spellings)}
        entry = Entry(
            connective=verdict.headword,
            id=entry_id(one.form),
            total=one.total,
            aligned=one.aligned,
            mean_dice=float(one.mean_dice),
            connective_rate=rates[one.form],
            ambiguous=rates[one.form] < settings.unambiguous_rate,
            syntax=(syntactic_class(one),),
            position=next(iter(largest_first(one.positions))),
            senses={sense: times / sum(senses.values()) for sense, times in senses.items()},
            counterparts=without_noise(one.counterparts, _LEAST_COUNTERPART),
            spellings=largest_first(one.spellings),
            examples=tuple(examples[key] for key in example_keys(one)),
            confidence=verdict.confidence,
            in_list=None if listed is None else not forms.isdisjoint(listed),
        )
        found.append(entry)
    return found


def example_keys(counts: Counts) -> list[int]:
    """The keys of the pairs that show a candidate best."""
    keys = dict.fromkeys(rank % 2**KEY_BITS for rank in sorted(counts.examples))
    return list(keys)[:_EXAMPLES]


def without_noise(counts: Mapping[str, int], least_share: float) -> dict[str, int]:
    """The commonest key, and the others that are seen twice or more and have the share."""
    ranked, least = largest_first(counts), max(2, least_share * sum(counts.values()))
    return {key: n for place, (key, n) in enumerate(ranked.items()) if n >= least or not place}
