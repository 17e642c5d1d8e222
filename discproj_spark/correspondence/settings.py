"""The settings under `[match]`."""

from pydantic import Field, PositiveInt

from discproj_spark.settings import Settings


class MatchSettings(Settings):
    """How the connectives of the two sides are matched."""

    min_known: PositiveInt = 2
    """How often a connective must be linked to a word for that to be a known translation."""
    min_association: float = Field(default=0.01, gt=0, le=1)
    """The least Ochiai coefficient of a connective and a known translation."""
    max_distance: int = Field(default=3, ge=0)
    """A connective is near another if at most this many tokens part it from that one's clause."""
    min_linked: float = Field(default=0.35, ge=0, le=1)
    """A pair is suspect if a smaller share of either side's words has a confident link."""
    min_probability: float = Field(default=0.85, ge=0, le=1)
    """A tagged word needs this probability, or a candidate across that bears it out, to count."""
    min_confidence: float = Field(default=0.8, ge=0, le=1)
    """The confidence that `no counterpart` needs. Lower values leave less `unresolved`."""
