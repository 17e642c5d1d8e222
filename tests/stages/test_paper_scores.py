"""The paper's seven systems, from German Europarl to their scores on PCC."""

import pyarrow.parquet as pq
import pytest

from discproj_spark.config import load_config
from discproj_spark.pipeline import run_pipeline

pytestmark = pytest.mark.scores

FLOORS = {
    "list-all": 44,
    "crf-refined": 52,
    "crf-intersect": 49,
    "list-classifier": 64.5,
    "induced-classifier": 66,
    "list-crf": 51.5,
    "induced-crf": 51.5,
}
"""About two points under what they score here. The corpus of docs/results.md also has news."""


def test_each_reaches_its_floor(data, spark, tmp_path):
    source, target = (str(data / "bitext" / f"europarl.de-en.{side}.gz") for side in ("en", "de"))
    options = {
        "corpus": [{"source": source, "target": target}],
        "lang": "de",
        "lexicon": str(data / "lexicons" / "de.dimlex.xml"),
        "gold": str(data / "gold" / "pcc"),
        "output": str(tmp_path),
    }
    settings = [f"training.systems={','.join(FLOORS)}", "tag_target=false", "encoder.pairs=0"]
    run_pipeline(load_config(None, options, settings))
    rows = pq.read_table(tmp_path / "parquet" / "scores").to_pylist()
    scores = {row["system"]: round(row["f1"], 1) for row in rows}
    assert {name: f1 for name, f1 in scores.items() if f1 < FLOORS[name]} == {}
