"""A tagger's verdicts on the candidates of a batch, as arrays."""

from dataclasses import dataclass

from discproj_spark.text.ragged import Bools, Floats, Phrases, Strings


@dataclass(frozen=True)
class Verdicts(Phrases):
    """One value a candidate, in order of their first token."""

    forms: Strings
    probabilities: Floats
    accepted: Bools
    senses: Strings
    sense_probabilities: Floats
    """Of the sense's class at level 2. NaN where there is no sense."""
    categories: Strings
    """The syntactic classes, which place the arguments."""
