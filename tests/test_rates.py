"""`count_column`, against counts made by eye."""

from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient

import discproj_spark
from discproj_spark.errors import InputError
from discproj_spark.models.storage import save_model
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


def test_the_notebook_compares_two_folders(tmp_path, monkeypatch):
    """Each text has ten words. One group has a "because" in every text, and one in half of them."""
    with_one, without = "We stayed at home all day because it was raining.", "A b c d e f g h i j."
    for group, texts in {"a": [with_one, without] * 20, "b": [with_one] * 40}.items():
        (tmp_path / group).mkdir()
        for number, text in enumerate(texts):
            (tmp_path / group / f"{number}.txt").write_text(text)
    save_model(english_rules(), tmp_path / "model", "")
    monkeypatch.setenv("DISCPROJ_TEXTS", str(tmp_path))
    monkeypatch.setenv("DISCPROJ_MODEL", str(tmp_path / "model"))
    notebook = nbformat.read(Path(__file__).parents[1] / "notebooks" / "5-two-groups.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_code_cell('print(*result.loc["b less a", "all"])'))
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    printed = list(map(float, notebook.cells[-1].outputs[0].text.split()))
    margin = 196 * (0.25 / 40) ** 0.5  # the binomial interval of a half
    assert printed == pytest.approx([50, 50 - margin, 50 + margin], abs=2.5)
    assert (tmp_path / "two-groups.pdf").read_bytes().startswith(b"%PDF")
