"""What the stages from `parse_target` to `tag_target` leave in a run."""

import shutil
from collections import Counter

import pyarrow.parquet as pq
import pytest

from discproj_spark.config import load_config
from discproj_spark.errors import InputError
from discproj_spark.formats.annotated.gold import read_gold
from discproj_spark.models.storage import load_model
from discproj_spark.pipeline import run_pipeline
from discproj_spark.resources import resource
from discproj_spark.stages.parse import parse_source, parse_target
from discproj_spark.tagging.loading import model_folder
from discproj_spark.training.systems import SYSTEMS
from support import tag_text

NINE = [name for name in SYSTEMS if name != "best-encoder"]
FLOORS = dict.fromkeys(NINE, 72) | {
    "list-classifier": 90,
    "induced-classifier": 85,
    "best": 84,
    "best-induced": 84,
}
"""The least F1 on the sample's gold, of models that the tested code has just trained."""


def rows(run, table):
    return pq.read_table(run / "parquet" / table).to_pylist()


def test_all_nine_systems_are_trained_and_best_is_recommended(sample_run):
    assert {folder.name for folder in (sample_run / "models").iterdir()} == set(NINE)
    assert model_folder(sample_run).name == "best"


def test_scores_and_errors_equal_a_count_with_the_published_models(sample_run):
    gold = read_gold(resource("sample", "gold", "gold.jsonl"))
    wanted = {(text.name, each.spans) for text in gold for each in text.annotations}
    errors = Counter((row["system"], row["kind"]) for row in rows(sample_run, "errors"))
    scores = {row["system"]: row for row in rows(sample_run, "scores")}
    for system in NINE:
        model = load_model(sample_run / "models" / system)
        found = {(text.name, each.spans) for text in gold for each in tag_text(model, text.text)}
        row = scores[system]
        assert row["f1"] == pytest.approx(200 * len(found & wanted) / (len(found) + len(wanted)))
        assert row["f1_low"] < row["f1"] <= row["f1_high"]
        assert errors[system, "missed"] == len(wanted - found)
        assert errors[system, "false alarm"] == len(found - wanted)


def test_every_system_reaches_its_floor(sample_run):
    scores = {row["system"]: row["f1"] for row in rows(sample_run, "scores")}
    assert {name: scores[name] for name in NINE if scores[name] < FLOORS[name]} == {}


def test_a_run_with_no_target_parser_has_the_same_network(sample_run, spark, tmp_path):
    run = shutil.copytree(sample_run, tmp_path / "run")
    run_pipeline(load_config(None, {"output": str(run)}, ["target_parser=none"]))
    scores = {row["system"]: row["f1"] for row in rows(run, "scores")}
    assert min(scores[name] for name in NINE) >= 70
    assert all(load_model(model).parser is None for model in (run / "models").iterdir())
    ours, theirs = (each / "models" / "best" / "network.npz" for each in (run, sample_run))
    assert ours.read_bytes() == theirs.read_bytes()
    assert load_model(theirs.parent).argument_parser == "de_core_news_sm"
    assert any(row["is_connective"] for row in rows(run, "target_connectives"))


@pytest.mark.scores
def test_portuguese_from_raw_bitext_reaches_its_floor(data, spark, tmp_path):
    source, target = (str(data / "bitext" / f"europarl.pt-en.{side}.gz") for side in ("en", "pt"))
    gold = str(data / "gold" / "disrpt" / "por.pdtb.crpc_dev.conllu.gz")
    options = {"corpus": [{"source": source, "target": target}], "lang": "pt", "gold": gold}
    settings = ["training.systems=best-induced", "tag_target=false"]
    run_pipeline(load_config(None, options | {"output": str(tmp_path / "run")}, settings))
    [scores] = rows(tmp_path / "run", "scores")
    assert scores["f1"] >= 60


@pytest.mark.parametrize(
    ("settings", "pairs", "english", "target"),
    [
        ([], 30_000, None, 1),
        ([], 160_000, None, 0.25),
        ([], 180_000, None, 0.25),  # A corpus that grows a little keeps its parses.
        (["training.systems=crf-refined"], 160_000, None, 0.125),
        (["training.systems=best-induced"], 100_000, None, None),
        (["english_model=en-paper"], 30_000, 1, 1),
        (["parse_all=true"], 160_000, 1, 1),
    ],
)
def test_the_share_of_the_pairs_that_is_parsed(settings, pairs, english, target, tmp_path):
    config = load_config(None, {"output": str(tmp_path)}, settings)
    found = (stage.derive(config, pairs) for stage in (parse_source, parse_target))
    assert [each and each.share for each in found] == [english, target]


@pytest.mark.parametrize(
    ("settings", "pairs", "share"),
    [
        ([], 15_000, 1),
        ([], 120_000, 0.125),
        ([], 135_000, 0.125),
        ([], 2_000_000, 0.04),
        (["encoder.share=1"], 2_000_000, 1),
        (["encoder.pairs=0", "encoder.share=0"], 100, 0),
    ],
)
def test_the_share_of_the_words_that_the_transformer_reads(settings, pairs, share, tmp_path):
    assert load_config(None, {"output": str(tmp_path)}, settings).encoder.budget(pairs) == share


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("encoder.enabled=true", r"brings PyTorch.*pip install '.\[encoder\]'"),
        ("training.systems=best-encoder", "needs --encoder"),
    ],
)
def test_a_run_that_cannot_encode_stops_before_any_work(tmp_path, monkeypatch, setting, message):
    monkeypatch.setattr("discproj_spark.models.transformer.base.find_spec", lambda _: None)
    with pytest.raises(InputError, match=message):
        run_pipeline(load_config(None, {"output": str(tmp_path / "out")}, [setting]))
    assert not (tmp_path / "out" / "delta").exists()
