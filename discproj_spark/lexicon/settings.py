"""The settings of counting and of induction, kept apart so that a threshold recounts nothing."""

from pydantic import Field, PositiveInt

from discproj_spark.settings import Settings


class CountSettings(Settings):
    """Which strings are counted."""

    max_candidates: PositiveInt = 5000
    """Only this many are counted: those that are proposed most often."""


class PaperSettings(Settings):
    """The thresholds of the paper's list, which the `induced-*` systems use."""

    min_aligned: PositiveInt = 15
    """The fewest occurrences that are linked to a tagged English connective."""
    min_dice: float = Field(default=0.7, ge=0, le=1)
    """The least mean overlap between that connective and the words linked to the candidate."""
    min_ratio: float = Field(default=0.04, ge=0, allow_inf_nan=False)
    """The least product of that mean and the ratio of aligned to unaligned occurrences."""


class InductionSettings(Settings):
    """The thresholds of the published lexicon."""

    min_translations: PositiveInt = 5
    """The fewest times that an entry translates a tagged English connective."""
    min_per_million: float = Field(default=15, ge=0)
    """The same for each million pairs, since chance translations add up in a large corpus."""
    min_share: float = Field(default=0.015, ge=0, le=1)
    """The least share of its occurrences that are such translations. Rare entries need more."""
    min_meaning: float = Field(default=0.1, ge=0, le=1)
    """The least share of its linked occurrences that reach a potential English connective."""
    min_exact: float = Field(default=0.3, ge=0, le=1)
    """The least share of a phrase's translations in which all its words are linked."""
    min_lift: float = Field(default=3, ge=1)
    """A phrase is fixed if a part is this many times likelier a translation in it than outside."""
    max_within: float = Field(default=0.5, ge=0, le=1)
    """A candidate is a fragment if a larger share of its translations stands in fixed phrases."""
    min_correlate: float = Field(default=0.15, ge=0, le=1)
    """The least share of an entry's translations that a second entry must follow, as a pair."""
    max_padding: float = Field(default=0.7, ge=0, le=1)
    """A phrase is padded if a larger share of it translates what an entry inside it does."""
    unambiguous_rate: float = Field(default=0.8, ge=0, le=1)
    """An entry is unambiguous if at least this share of its occurrences are connectives."""
    paper: PaperSettings = PaperSettings()
