"""An entry of the induced lexicon: one row of the table `lexicon`."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Example:
    """A sentence pair in which the entry translates an English connective."""

    pair_id: int
    source_text: str
    target_text: str


@dataclass(frozen=True)
class Entry:
    """A connective and what the corpus says of it. Each mapping has its largest value first."""

    connective: str
    """The headword, in its commonest spelling: "außerdem", "entweder … oder"."""
    form: str
    """The normalised string under which it is matched: "ausserdem"."""
    total: int
    aligned: int
    mean_dice: float
    connective_rate: float
    """The estimated share of its occurrences that are connectives."""
    ambiguous: bool
    """Whether it often has another use."""
    syntax: str
    """coordinator, subordinator, preposition or adverbial."""
    position: str
    """Where it mostly stands: sentence-initial, clause-initial or medial."""
    senses: dict[str, float] = field(default_factory=dict)
    """Each sense's share of the aligned occurrences."""
    counterparts: dict[str, int] = field(default_factory=dict)
    """English connectives, and how often it translates each."""
    spellings: dict[str, int] = field(default_factory=dict)
    examples: tuple[Example, ...] = ()
    in_list: bool | None = None
    """Whether the given list has it; None where no list is given."""
