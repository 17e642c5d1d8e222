"""`count_column`, against counts made by eye."""

import pandas as pd
import pytest

import discproj_spark
from discproj_spark.errors import InputError
from support import english_rules

TEXTS = ["If it rains, we stay in. If not, we go because we can.", None, "Cats and dogs!"]
BY_WORD = [
    ("a", 13, "if", 2, 153.846),
    ("a", 13, "because", 1, 76.923),
    ("b", 0, None, 0, 0.0),
    ("c", 3, None, 0, 0.0),
]


@pytest.fixture(scope="module")
def tagger():
    return discproj_spark.ConnectiveTagger.of(english_rules())


@pytest.mark.parametrize("kind", [object, "string[pyarrow]", "category"])
def test_pandas_rows_keep_their_texts_index_and_columns(tagger, kind):
    frame = pd.DataFrame({"key": list("abc"), "body": TEXTS}, [7, 7, 2]).astype({"body": kind})
    counts = discproj_spark.count_column(frame, "body", tagger, by="connective")
    assert list(counts) == ["key", "words", "connective", "count", "per_1000_words"]
    assert list(counts.itertuples(index=False, name=None)) == BY_WORD
    assert (list(counts.index), list(frame)) == ([7, 7, 7, 2], ["key", "body"])
    by_class = discproj_spark.count_column(frame, "body", tagger)
    assert by_class["count"].tolist() == [0, 3, 0, 0] + [0] * 8
    assert discproj_spark.count_column(frame[:0], "body", tagger).shape == (0, 5)


def test_spark_gives_the_same_rows(spark, tagger):
    df = spark.createDataFrame(
        list(zip("abc", TEXTS, strict=True)), "`my.key` string, words string"
    )
    counts = discproj_spark.count_column(df.coalesce(1), "words", tagger, by="connective")
    assert counts.columns == ["my.key", "words", "connective", "count", "per_1000_words"]
    assert list(map(tuple, counts.collect())) == BY_WORD


@pytest.mark.parametrize(("by", "message"), [("sense4", "Choose from"), ("sense", "column count")])
def test_a_wrong_key_or_a_taken_name_stops(tagger, by, message):
    with pytest.raises(InputError, match=message):
        discproj_spark.count_column(pd.DataFrame({"body": [""], "count": [1]}), "body", tagger, by)
