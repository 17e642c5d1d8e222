"""Tagging strings from Python."""

from pathlib import Path

from discproj_spark.tagging.loading import open_model, with_options
from discproj_spark.tagging.text_tagger import ConnectiveTagger
from discproj_spark.text.connective import TaggedConnective

__all__ = ["ConnectiveTagger", "TaggedConnective", "load"]


def load(
    model: str | Path,
    *,
    arguments: bool = True,
    fast: bool = False,
    threshold: float | None = None,
    lexicon: str | Path | None = None,
) -> ConnectiveTagger:
    """A shipped model ("pl", "de-encoder"), a model's folder, or a run's recommended model.

    Without `arguments`, Arg1 and Arg2 stay empty, and no parser is loaded for them. The other
    options are those of `discproj tag`.

    >>> load("en")("We stayed in because it rained.")[0].sense
    'Contingency.Cause.Reason'
    >>> load("pl", arguments=False)("Zostajemy, bo pada.")[0].arg1
    ()
    """
    chosen = with_options(open_model(model), fast, threshold, lexicon)
    return ConnectiveTagger.of(chosen, arguments=arguments)
