"""Discourse connectives for any language, projected from English over a parallel corpus."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from discproj_spark.api import ConnectiveTagger, TaggedConnective, load
    from discproj_spark.dataframe import tag_column
    from discproj_spark.rates import count_column

__all__ = ["ConnectiveTagger", "TaggedConnective", "count_column", "load", "tag_column"]


def __getattr__(name: str) -> Any:
    """Import on first use, since spaCy and Spark each take a second."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = {"tag_column": ".dataframe", "count_column": ".rates"}.get(name, ".api")
    return getattr(import_module(module, __name__), name)
