"""`discproj run --output RUN` on a release's run gives what a fresh run with its settings gives."""

import json
import shutil
from pathlib import Path

import pytest

from discproj_spark.config import load_config

CORPUS = "--source sample.en --target sample.de --gold gold/gold.jsonl --set shard_size=150"
GIVEN = {
    "0.1.0": f"{CORPUS} --lexicon connectives.txt --set induction.paper.min_aligned=3 "
    "--set induction.min_translations=2",
    "0.2.0": f"{CORPUS} --lexicon curated.tsv --set induction.paper.min_aligned=3 "
    "--set encoder.pairs=200",
}


def test_a_continued_run_equals_a_fresh_one(release, discproj, spark, results):
    discproj("run --output run")
    discproj(f"run --output fresh {GIVEN[release]}")
    continued, fresh = results(Path("run")), results(Path("fresh"))
    assert len(fresh["lexicon"]) > 30
    assert [name for name in continued | fresh if continued.get(name) != fresh.get(name)] == []


@pytest.mark.parametrize("release", ["0.1.0"], indirect=True)
@pytest.mark.parametrize("is_continued", [False, True])
def test_the_defaults_of_0_1_0_are_not_taken_as_given(release, is_continued, caplog):
    if is_continued:
        record = Path(__file__).with_name("continued-by-0.2.0.json")
        shutil.copy(record, "run/.discproj/settings.json")
    given = {
        "corpus": [{"source": "sample.en", "target": "sample.de"}],
        "lexicon": "connectives.txt",
        "gold": "gold/gold.jsonl",
        "shard_size": 150,
        "induction": {"min_translations": 2, "paper": {"min_aligned": 3}},
    }
    folder = {"output": "run"}
    assert load_config(None, folder).model_dump() == load_config(None, given | folder).model_dump()
    assert "Ignoring" not in caplog.text


@pytest.mark.parametrize("release", ["0.2.0"], indirect=True)
def test_a_setting_that_is_gone_is_named_and_ignored(release, caplog):
    file = Path("run/.discproj/settings.json")
    record = json.loads(file.read_bytes())
    record["given"] |= {"gone": {"a": 1}}
    record["given"]["induction"]["paper"]["min_lift"] = 2
    record["given"]["corpus"][0]["dialect"] = "excel"
    file.write_text(json.dumps(record))
    assert load_config(None, {"output": "run"}).induction.paper.min_aligned == 3
    for key in ("gone", "induction.paper.min_lift", "corpus.dialect"):
        assert f"Ignoring {key}," in caplog.text
