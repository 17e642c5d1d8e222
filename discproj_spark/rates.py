"""`discproj count` for a text column of a Spark or pandas DataFrame."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from discproj_spark.api import ConnectiveTagger, load
from discproj_spark.dataframe import Frame, with_column
from discproj_spark.errors import InputError
from discproj_spark.tagging.counts import KEYS, count_columns, count_text

_ROWS = "_discproj_counts"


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
    kind = f"array<struct<words: long, {by}: string, count: long, per_1000_words: double>>"
    counts = partial(_counts, by=by)
    nested = with_column(df, column, replace(tagger, arguments=False), counts, _ROWS, kind)
    if not isinstance(nested, pd.DataFrame):
        return nested.selectExpr("*", f"inline({_ROWS})").drop(nested[column], nested[_ROWS])
    rows = nested.drop(columns=column).explode(_ROWS)
    return rows.assign(**pd.DataFrame(rows.pop(_ROWS).tolist(), rows.index, names))


def _counts(texts: pd.Series, tagger: ConnectiveTagger, by: str) -> pd.Series:
    names, strings = count_columns(by), (text if isinstance(text, str) else "" for text in texts)
    tagged = (blocks for _, blocks in tagger.blocks_of_each(strings, str))
    counted = (count_text(blocks, tagger.model.headword, by) for blocks in tagged)
    structs = [[dict(zip(names, (n, *row), strict=True)) for row in rows] for n, rows in counted]
    return pd.Series(structs, dtype=object)
