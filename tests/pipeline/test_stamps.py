"""Which stages a change reruns, as in docs/runs.md, and that a new result has a new version."""

import hashlib
import json
import os
import shutil
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from discproj_spark.config import load_config
from discproj_spark.engine.stage import texts_of
from discproj_spark.engine.store import StoredTable
from discproj_spark.files.location import Location
from discproj_spark.pipeline import run_pipeline
from discproj_spark.resources import resource
from discproj_spark.schemas import tables
from discproj_spark.stages import STAGES
from discproj_spark.text.parser_models import parser_folder
from discproj_spark.training.systems import SYSTEMS
from tolerance import without_floats

RECORD = Path(__file__).with_name("stage_results.json")
SHARDS = ["a_1", "b_1"]
FROM_TRAIN = "train evaluate tag_target curate rate_entries count_links match"
FROM_INDUCE = f"induce label {FROM_TRAIN}"
FROM_COUNT = f"count {FROM_INDUCE}"


def work(folder, sets=(), shards=SHARDS):
    """For each stage, its stamp and the shards that it has to compute."""
    config = load_config(None, {"output": str(folder)}, sets)
    fingerprint, stamps, found = cache(config.fingerprint), {}, {}
    for stage in STAGES[1:]:
        inputs = {name: stamps[name] for name in stage.reads if name in stamps}
        sharded = shards if any(tables()[name].by_shard for name in stage.reads) else []
        stamp = stage.stamp(fingerprint, stage.derive(config, 777), inputs, sharded)
        stamps |= dict.fromkeys(stage.writes, stamp)
        names = map(texts_of if stage.texts_only else str, shards if stage.by_shard else ["all"])
        found[stage.name] = {(stamp, name) for name in names}
    return found


def redone(before, after):
    return {name: len(new) for name in after if (new := after[name] - before.get(name, set()))}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("spark.partitions=3", ""),
        ("storage.keep_hours=1", ""),
        ("english_model=en-paper", f"parse_source tag_source project {FROM_COUNT}"),
        ("target_parser={tmp}/moved", f"parse_target {FROM_TRAIN}"),
        ("induction.min_translations=9", FROM_INDUCE),
        ("lexicon={tmp}/list.txt", f"find_list {FROM_INDUCE}"),
        ("gold={tmp}/gold/gold.jsonl", "evaluate"),
    ],
)
def test_a_setting(tmp_path, change, expected):
    (tmp_path / "list.txt").write_text("weil\nobwohl\n")
    (tmp_path / "moved").symlink_to(parser_folder("de_core_news_sm"))
    gold = shutil.copytree(resource("sample", "gold"), tmp_path / "gold") / "gold.jsonl"
    gold.write_bytes(gold.read_bytes().partition(b"\n")[2])
    after = work(tmp_path, [change.format(tmp=tmp_path)])
    assert redone(work(tmp_path), after).keys() == set(expected.split())


@pytest.mark.parametrize("shards", [[*SHARDS, "c_1"], ["a_1", "c_1"]], ids=["new file", "edit"])
def test_new_text_is_tokenised_parsed_and_tagged_alone(tmp_path, shards):
    found = redone(work(tmp_path), work(tmp_path, shards=shards))
    assert found.keys() == work(tmp_path).keys()
    assert found["tokenise"] == found["parse_target"] == found["tag_source"] == 1
    assert found["align"] == len(shards)


def test_names_and_metadata_redo_no_costly_work(tmp_path):
    found = redone(work(tmp_path), work(tmp_path, shards=["a_2", "b_2"]))
    assert found.keys() == {"find_list", *FROM_COUNT.split()}


def test_a_new_tokeniser_redoes_everything(tmp_path, monkeypatch):
    before = work(tmp_path)
    module = import_module("discproj_spark.stages.tokenise")
    monkeypatch.setattr(module, "tokeniser_version", lambda _: "next")
    assert redone(before, work(tmp_path)).keys() == before.keys()


def summary(run, stage):
    """A digest of all but its tables' floats and weights, and two means of each float column."""
    floats, exact = {}, []
    for name in stage.writes:
        for row in StoredTable(Location.of(run), tables()[name]).records():
            if stage.name == "evaluate" and SYSTEMS[row["system"]].transformer:
                continue
            row.pop("stamp", None)
            exact.append(without_floats(row, floats, name))
    means = []
    for values in (np.nan_to_num(floats[column]) for column in sorted(floats)):
        by_place = np.average(values, weights=np.arange(1, len(values) + 1))
        means += [round(float(values.mean()), 5), round(float(by_place), 5)]
    return [hashlib.sha256(repr(exact).encode()).hexdigest()[:12], *means]


def test_a_stage_whose_result_changes_has_a_new_version(sample_run, spark, tmp_path, monkeypatch):
    """To record new results, run it with DISCPROJ_TEST_RECORD=1. That too needs a new version.

    Weights vary with the processor, so a change in them shows in the stages that use them.
    The transformer is left out, since its 8-bit products can turn a verdict near the threshold.
    """
    monkeypatch.setattr("discproj_spark.stages.examples.LANGUAGES", [])
    run = shutil.copytree(sample_run, tmp_path / "run")
    run_pipeline(load_config(None, {"output": str(run)}, ["encoder.pairs=0", "encoder.share=0"]))
    found = {stage.name: [stage.version, *summary(run, stage)] for stage in STAGES}
    recorded, redone_tables = json.loads(RECORD.read_bytes()), set()
    for stage in STAGES:
        version, digest, *means = found[stage.name]
        old_version, old_digest, *old_means = recorded.get(stage.name, [0, ""])
        is_same = digest == old_digest and means == pytest.approx(old_means, rel=2e-3, abs=2e-3)
        is_redone = version != old_version or not redone_tables.isdisjoint(stage.reads)
        assert is_same or is_redone, f"raise the version of {stage.name}"
        if is_redone and not (stage.is_source and is_same):
            redone_tables.update(stage.writes)
    if os.environ.get("DISCPROJ_TEST_RECORD"):
        lines = (f"{json.dumps(name)}: {json.dumps(each)}" for name, each in found.items())
        RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    else:
        versions = [{name: each[0] for name, each in one.items()} for one in (found, recorded)]
        assert versions[0] == versions[1], "record the new results"
