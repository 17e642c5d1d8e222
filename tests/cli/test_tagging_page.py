"""The commands of docs/tagging.md, in their order, on the sample's commentaries."""

import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

from discproj_spark.resources import resource

PAGE = Path(__file__).parents[2] / "docs" / "tagging.md"


@pytest.mark.encoder
def test_the_page_runs_from_start_to_end(discproj):
    shutil.copytree(resource("sample", "gold"), "essays", ignore=shutil.ignore_patterns("*.jsonl"))
    lines = ["Wir bleiben, weil es regnet.", "Aber morgen gehen wir."]
    Path("chat.txt").write_text("\n".join(lines))
    pd.DataFrame({"key": ["a", "b"], "body": lines}).to_excel("reviews.xlsx")
    for command in re.findall(r"(?m)^    discproj (.*)", PAGE.read_text(encoding="utf-8")):
        if command.startswith("evaluate"):
            pd.read_csv("tags.csv")[1:].to_excel("corrected.xlsx")
        status, out, error = discproj(*shlex.split(command))
        assert status == 0, error
        assert "false alarm: aber" in out or not command.startswith("evaluate")
    rates = pd.read_csv("rates.csv")
    assert (len(rates), Path("essays-model/model.json").is_file()) == (16, True)
    assert rates["count"].sum() > 40
