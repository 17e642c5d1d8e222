"""Discourse connectives for any language, projected from English over a parallel corpus."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from discproj_spark.api import ConnectiveTagger, TaggedConnective, load
    from discproj_spark.dataframe import tag_column

__all__ = ["ConnectiveTagger", "TaggedConnective", "load", "tag_column"]


def __getattr__(name: str) -> Any:
    """Import on first use, since spaCy and Spark each take a second."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".dataframe" if name == "tag_column" else ".api", __name__), name)
