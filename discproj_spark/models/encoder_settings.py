"""The transformer's settings in a run."""

from math import ceil, log2

from pydantic import Field, NonNegativeInt

from discproj_spark.settings import Settings


class EncoderSettings(Settings):
    """The transformer, which reads those sentences of a corpus that the network doubts most."""

    enabled: bool = False
    """Whether to make `best-encoder`, as `--encoder` does. It needs the extra `[encoder]`."""
    pairs: NonNegativeInt = 15_000
    """The transformer reads as many words as so many pairs have. A thousand take a core 4 s."""
    share: float = Field(default=0.04, ge=0, le=1)
    """It reads at least this share of the words. At 1 a corpus is tagged as by `discproj tag`."""

    def budget(self, pairs: int) -> float:
        """The share of a corpus of so many pairs, in steps that let it grow and keep its tags."""
        wanted = min(self.pairs / max(pairs, 1), 1)
        return max(self.share, 2 ** (ceil(4 * log2(wanted)) / 4) if wanted else 0)
