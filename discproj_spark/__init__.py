"""Discourse connectives for any language, projected from English over a parallel corpus."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from discproj_spark.api import ConnectiveTagger, TaggedConnective, load
    from discproj_spark.dataframe import count_column, tag_column

__all__ = ["ConnectiveTagger", "TaggedConnective", "count_column", "load", "tag_column"]


def __getattr__(name: str) -> Any:
    """Import on first use, since spaCy and Spark each take a second."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = ".dataframe" if name.endswith("_column") else ".api"
    return getattr(import_module(module, __name__), name)
