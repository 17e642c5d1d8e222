"""The settings of counting and of induction, kept apart so that a threshold recounts nothing."""

from pydantic import Field, PositiveInt

from discproj_spark.settings import Settings


class CountSettings(Settings):
    """Which strings are counted."""

    max_candidates: PositiveInt = 30_000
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

    min_confidence: float = Field(default=0.65, ge=0, le=1)
    """The least probability, by the scorer, that an entry is a whole connective."""
    min_translations: PositiveInt = 2
    """The fewest distinct pairs in which an entry translates an English connective or cue."""
    min_per_million: float = Field(default=10, ge=0)
    """The same for each million pairs, since chance translations add up in a large corpus."""
    min_share: float = Field(default=0.002, ge=0, le=1)
    """The least share of its occurrences that are such translations."""
    min_meaning: float = Field(default=0.01, ge=0, le=1)
    """The least share of its linked occurrences that reach a potential connective or a cue."""
    min_together: float = Field(default=0.4, ge=0, le=1)
    """For a form with a gap: the least share of translations among its occurrences that reach a
    connective or a cue. In the others, its parts translate different words."""
    min_outside: float = Field(default=0.2, ge=0, le=1)
    """The least share of its translations that stand outside longer entries."""
    scorer: str | None = None
    """The path of another scorer, as `recipes/lexicon_scorer.py` writes it."""
    unambiguous_rate: float = Field(default=0.8, ge=0, le=1)
    """An entry is unambiguous if at least this share of its occurrences are connectives."""
    added_weight: PositiveInt = 17
    """A curator's word for an added entry weighs as much as so many of its linked occurrences."""
    paper: PaperSettings = PaperSettings()
