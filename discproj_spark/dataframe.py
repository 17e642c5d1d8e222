"""Tagging and counting in a Spark or pandas DataFrame. Spark is imported only for its own."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import pandas as pd

from discproj_spark.api import ConnectiveTagger, TaggedConnective, load
from discproj_spark.errors import InputError
from discproj_spark.tagging.counts import KEYS, count_columns, count_text

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

Frame = TypeVar("Frame", "DataFrame", pd.DataFrame)

_ROWS = "_discproj_counts"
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
    return _with_column(df, column, tagger, _tagged, output, CONNECTIVES)


def count_column(
    df: Frame, column: str, model: str | Path | ConnectiveTagger, by: str = "sense1"
) -> Frame:
    """A row for each text and value of `by`, with the text's other columns and its counts.

    A null text counts as an empty one. In pandas, each row keeps its text's index.

    >>> frame = pd.DataFrame({"author": ["Ann"], "body": ["We left because it rained."]})
    >>> count_column(frame, "body", "en", by="connective")
      author  words connective  count  per_1000_words
    0    Ann      5    because      1           200.0
    """
    if by not in KEYS:
        raise InputError(f"Connectives cannot be counted by {by}. Choose from: {', '.join(KEYS)}.")
    names = count_columns(by)
    if taken := [name for name in df.columns if name != column and str(name).lower() in names]:
        raise InputError(f"The counts have a column {taken[0]} too. Rename or drop the table's.")
    tagger = model if isinstance(model, ConnectiveTagger) else load(model, arguments=False)
    dtype = f"array<struct<words: long, {by}: string, count: long, per_1000_words: double>>"
    counts = partial(_counts, by=by)
    nested = _with_column(df, column, replace(tagger, arguments=False), counts, _ROWS, dtype)
    if not isinstance(nested, pd.DataFrame):
        return nested.selectExpr("*", f"inline({_ROWS})").drop(nested[column], nested[_ROWS])
    rows = nested.drop(columns=column).explode(_ROWS)
    return rows.assign(**pd.DataFrame(rows.pop(_ROWS).tolist(), rows.index, names))


def _with_column(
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
        dtype = pd.api.types.infer_dtype(df[column].dropna().astype(object))
        if dtype not in ("string", "empty"):
            raise InputError(f"The column {column} holds {dtype} values. Name one of strings.")
        result = df.copy(deep=False)
        result[output] = function(df[column], tagger).to_numpy()
        return result

    from pyspark.sql import functions as F
    from pyspark.sql.types import StringType

    from discproj_spark.engine.encoder_weights import for_executors

    dtype = df.select(column).schema[0].dataType
    if not isinstance(dtype, StringType):
        raise InputError(f"The column {column} holds {dtype.simpleString()}. Name one of strings.")
    context = df.sparkSession.sparkContext
    shipped = context.broadcast(replace(tagger, model=for_executors(tagger.model, context)))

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


def _counts(texts: pd.Series, tagger: ConnectiveTagger, by: str) -> pd.Series:
    names, strings = count_columns(by), (text if isinstance(text, str) else "" for text in texts)
    tagged = (blocks for _, blocks in tagger.blocks_of_each(strings, str))
    counted = (count_text(blocks, tagger.model.headword, by) for blocks in tagged)
    structs = [[dict(zip(names, (n, *row), strict=True)) for row in rows] for n, rows in counted]
    return pd.Series(structs, dtype=object)
