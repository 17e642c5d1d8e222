import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "accuracy.py"


def test_the_tables_of_a_model_and_of_a_run(data, sample_run):
    command = [sys.executable, SCRIPT, data, "--runs", sample_run, "--documents", "1"]
    command += ["--only", "shipped", "budgets", "systems", "ablation"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rows = [line.strip("| ").split(" | ") for line in printed.splitlines()]
    stored = pq.read_table(sample_run / "parquet" / "scores").to_pylist()
    best = next(f"{row['f1']:.1f}" for row in stored if row["system"] == "best")
    assert next(row[5] for row in rows if row[2:3] == ["`best`"]).startswith(best)
    assert (
        abs(float(next(row[1] for row in rows if row[0] == "none").split(" / ")[1]) - float(best))
        < 5
    )
    assert float(next(row[6] for row in rows if row[0] == "`en`").split()[0]) > 70
