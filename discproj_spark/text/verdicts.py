"""A tagger's verdicts on the candidates of a batch, as arrays."""

from dataclasses import dataclass

from discproj_spark.text.ragged import Bools, Floats, Ints, Ragged, Strings


@dataclass(frozen=True)
class Verdicts:
    """One value a candidate, in order of their first token."""

    tokens: Ragged
    forms: Strings
    probabilities: Floats
    accepted: Bools
    senses: Strings
    sense_probabilities: Floats
    """Of the sense's class at level 2. NaN where there is no sense."""
    categories: Strings
    """The syntactic classes, which place the arguments."""

    def __len__(self) -> int:
        return len(self.tokens)

    def take(self, chosen: Ints | Bools) -> "Verdicts":
        """The verdicts at these indices."""
        tokens, *columns = vars(self).values()
        return Verdicts(tokens.take(chosen), *(column[chosen] for column in columns))
