import json
import subprocess
import sys
from pathlib import Path

from discproj_spark.resources import resource

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "pipeline.py"


def test_a_stage_is_run_and_measured(tmp_path):
    sides = [resource("sample", f"sample.{lang}") for lang in ("en", "de")]
    command = [sys.executable, SCRIPT, tmp_path, "de", *sides, "--until", "ingest"]
    measured = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    assert measured["after"] == "ingest"
    assert measured["peak_mb"]["driver"] > 50
    assert (tmp_path / "delta" / "pairs" / "_delta_log").is_dir()
