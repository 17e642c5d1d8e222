import gzip
import subprocess
import sys
from pathlib import Path

from discproj_spark.resources import resource

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "tagging.py"


def test_a_way_to_tag_is_timed_against_the_parse(tmp_path):
    (tmp_path / "bitext").mkdir()
    german = resource("sample", "sample.de").read_bytes()
    (tmp_path / "bitext" / "news.de-en.de.gz").write_bytes(gzip.compress(german))
    command = [sys.executable, SCRIPT, tmp_path, "--lines=2", "--only=--fast"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    parse, fast = (line.strip("| ").split(" | ") for line in printed.splitlines()[2:])
    assert (parse[0], parse[2]) == ("spaCy's parse alone", "2 sentences")
    assert parse[4].endswith("(1.0 ×)")
    assert (fast[0], fast[2]) == ("`tag --no-arguments --fast`", "16 sentences")
    assert 50 < int(fast[5].removesuffix(" MB")) < 2000
