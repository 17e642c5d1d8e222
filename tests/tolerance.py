"""Comparing runs from different processors: floats within a tolerance, and all else exactly."""

import re

import numpy as np
import pyarrow.parquet as pq

TOLERANCE = 0.02
"""Training without AVX2 moved a tagger's probabilities by 0.014. Most move by 1e-5."""
_DECIMAL = re.compile(r"\d+\.\d+")


def without_floats(value, floats, path=""):
    """The value less its floats, which go into `floats` by column, and less stored weights."""
    if isinstance(value, dict):
        return {key: without_floats(each, floats, f"{path}.{key}") for key, each in value.items()}
    if isinstance(value, (list, tuple)):
        return [without_floats(each, floats, path) for each in value]
    if isinstance(value, float):
        floats.setdefault(path, []).append(value)
    return type(value).__name__ if isinstance(value, (float, bytes)) else value


def assert_same_results(run, expected):
    """The two folders' published tables, lexicon files and models' names agree."""

    def names(folder):
        patterns = ("parquet/*/*", "lexicon.*", "models/*/*")
        return sorted(file.relative_to(folder) for each in patterns for file in folder.glob(each))

    def table(file):
        rows, floats = pq.read_table(file).to_pylist(), {}
        rows.sort(key=lambda row: repr(without_floats(row, {})))
        return without_floats(rows, floats), floats

    assert names(run) == names(expected)
    assert pq.read_table(expected / "parquet" / "lexicon")
    for name in names(run):
        if name.suffix == ".parquet":
            (found, floats), (wanted, wanted_floats) = table(run / name), table(expected / name)
            assert found == wanted, name
            for column, values in floats.items():
                np.testing.assert_allclose(
                    values, wanted_floats[column], 0, TOLERANCE, err_msg=f"{name}{column}"
                )
        elif name.parts[0] != "models":  # Its figures are those of the tables, rounded.
            texts = [(folder / name).read_text("utf-8") for folder in (run, expected)]
            assert _DECIMAL.sub("", texts[0]) == _DECIMAL.sub("", texts[1]), name
