import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "baseline.py"


def test_the_usable_pairs_are_parsed_and_then_aligned(tmp_path):
    pytest.importorskip("thot")
    texts = {"en": "It rains.\n\nWe stay.\n", "de": "Es regnet.\nLeer.\nWir bleiben.\n"}
    for lang, text in texts.items():
        (tmp_path / lang).write_bytes(gzip.compress(text.encode()))
    command = [sys.executable, SCRIPT, tmp_path / "en", tmp_path / "de", "de"]
    measured = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    assert measured["pairs"] == 2
    assert 0 < measured["limit"] <= measured["baseline"]
