"""Tagging a text column of a Spark or pandas DataFrame. Spark is imported only for its own."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import pandas as pd

from discproj_spark.api import ConnectiveTagger, TaggedConnective, load
from discproj_spark.errors import InputError

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

Frame = TypeVar("Frame", "DataFrame", pd.DataFrame)

_SPANS = "array<array<int>>"
CONNECTIVES = (
    f"array<struct<text: string, spans: {_SPANS}, probability: double, sense: string, "
    f"arg1: {_SPANS}, arg2: {_SPANS}, sense_probability: double>>"
)


def tag_column(
    df: Frame, column: str, model: str | Path | ConnectiveTagger, output: str = "connectives"
) -> Frame:
    """The DataFrame with one more column: each text's connectives, or null for a null text.

    In Spark, the model and its parser are sent to the executors, which need only this package.

    >>> frame = pd.DataFrame({"body": ["We left because it rained.", None]})
    >>> found, nothing = tag_column(frame, "body", "en")["connectives"]
    >>> found[0]["text"], found[0]["spans"], nothing
    ('because', [[8, 15]], None)
    """
    tagger = model if isinstance(model, ConnectiveTagger) else load(model)
    return with_column(df, column, tagger, _tagged, output, CONNECTIVES)


def with_column(
    df: Frame,
    column: str,
    tagger: ConnectiveTagger,
    function: Callable[[pd.Series, ConnectiveTagger], pd.Series],
    output: str,
    spark_type: str,
) -> Frame:
    """The DataFrame with a function of a column of texts, which Spark calls on each batch."""
    if isinstance(df, pd.DataFrame):
        if list(df.columns).count(column) != 1:
            names = ", ".join(map(str, df.columns))
            raise InputError(f"No single column is named {column}. Name one of: {names}.")
        kind = pd.api.types.infer_dtype(df[column].dropna().astype(object))
        if kind not in ("string", "empty"):
            raise InputError(f"The column {column} holds {kind} values. Name one of strings.")
        result = df.copy(deep=False)
        result[output] = function(df[column], tagger).to_numpy()
        return result

    from pyspark.sql import functions as F
    from pyspark.sql.types import StringType

    kind = df.select(column).schema[0].dataType
    if not isinstance(kind, StringType):
        raise InputError(f"The column {column} holds {kind.simpleString()}. Name one of strings.")
    context = df.sparkSession.sparkContext
    if tagger.model.needs.encoder:
        from discproj_spark.engine.encoder_weights import with_weights

        tagger = replace(tagger, model=with_weights(tagger.model, context))
    shipped = context.broadcast(tagger)

    def tag(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
        return (function(texts, shipped.value) for texts in batches)

    # Spark may evaluate a deterministic function again for each filter on its result.
    tag_once = F.pandas_udf(tag, spark_type).asNondeterministic()  # type: ignore[call-overload]
    return df.withColumn(output, tag_once(column))


def _tagged(texts: pd.Series, tagger: ConnectiveTagger) -> pd.Series:
    found = zip(tagger.pipe(texts), texts.isna(), strict=True)
    return pd.Series(
        [None if null else list(map(_struct, one)) for one, null in found], dtype=object
    )


def _struct(connective: TaggedConnective) -> dict[str, object]:
    return {
        name: list(map(list, value)) if isinstance(value, tuple) else value
        for name, value in vars(connective).items()
    }
