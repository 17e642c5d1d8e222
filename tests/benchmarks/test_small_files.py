import subprocess
import sys
from pathlib import Path

from discproj_spark.resources import resource

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "small_files.py"


def test_the_same_pairs_are_run_as_one_file_and_as_many():
    sides = [resource("sample", f"sample.{lang}") for lang in ("en", "de")]
    command = [sys.executable, SCRIPT, *sides, "de", "--files=5", "--stage=ingest"]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    assert [line.partition(",")[0] for line in printed.splitlines()] == [
        "1 × 10 pairs: 1 shard(s)",
        "5 × 2 pairs: 1 shard(s)",
    ]
