"""The large transformer, on the real XLM-R."""

import shutil
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import discproj_spark
from discproj_spark.config import load_config
from discproj_spark.engine.encoder_weights import for_executors
from discproj_spark.errors import DiscprojError, InputError
from discproj_spark.evaluation.scores import evaluate
from discproj_spark.formats.annotated.gold import read_gold
from discproj_spark.models.storage import load_model
from discproj_spark.models.transformer import base
from discproj_spark.models.transformer.subwords import subwords_of
from discproj_spark.models.transformer.transformer import Transformer
from discproj_spark.pipeline import run_pipeline
from discproj_spark.resources import resource
from discproj_spark.tagging.loading import model_folder, shipped_model
from discproj_spark.text.tokenise import tokeniser

pytestmark = pytest.mark.encoder

TEXTS = ["wir bleiben heute hier", "obwohl die haushaltsverhandlungen stocken, bleibt er", "ja"]


def read(texts):
    return Transformer("large").read(tokeniser("de").batch(texts))


def test_the_subwords_are_those_of_the_hubs_tokeniser():
    from transformers import AutoTokenizer

    theirs = AutoTokenizer.from_pretrained(base.NAME, revision=base.REVISION)
    for text in [*TEXTS, "мы остались, потому что шёл снег."]:
        ours = subwords_of(tokeniser("de")(text).words).values.tolist()
        pieces = [piece for piece in theirs.tokenize(text) if piece != "▁"]
        assert ours == theirs.convert_tokens_to_ids(pieces)


def test_a_sentence_gets_the_same_result_in_any_batch():
    assert read(TEXTS) == pytest.approx(np.concatenate([read([text]) for text in TEXTS]), abs=1e-4)


def test_a_connective_is_found_at_the_end_of_a_very_long_sentence():
    text = "We bought " + "apples, pears, plums, " * 60 + "a lot of figs because we were hungry."
    tagger = discproj_spark.load("en-encoder", arguments=False)
    assert [each.text for each in tagger(text)] == ["because"]
    assert list(tagger.pipe(["", "No candidate here.", "Cats and dogs."])) == [[], [], []]


def test_a_folder_needs_the_very_weights_and_no_tokeniser(tmp_path, monkeypatch):
    real, expected = base.base_folder(), read(TEXTS)
    monkeypatch.setenv(base.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(InputError, match=r"has no config\.json"):
        read(TEXTS)
    shutil.copy(real / "config.json", tmp_path)
    (tmp_path / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match=r"model\.safetensors is damaged, or another model's"):
        read(TEXTS)
    (tmp_path / "model.safetensors").unlink()
    (tmp_path / "model.safetensors").symlink_to(real / "model.safetensors")
    own = Transformer("large", weights=Transformer("large").stored_weights())  # It is not cached.
    assert own.read(tokeniser("de").batch(TEXTS)) == pytest.approx(expected)


def test_a_failed_download_can_be_tried_again(monkeypatch):
    def fail(*_, **__):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", fail)
    with pytest.raises(DiscprojError, match=r"Cannot get .* Try again") as stop:
        base._from_hub.__wrapped__()
    assert stop.value.exit_status == 1


def test_a_gpu_that_fails_gives_way_to_the_cpu(monkeypatch, caplog):
    import torch

    from discproj_spark.models.transformer.large import device

    if torch.cuda.is_available():
        pytest.skip("this GPU works")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert device.__wrapped__().type == "cpu"
    assert "Using the CPU, since the GPU fails" in caplog.text


def test_executors_of_a_cluster_get_the_weights_from_spark(spark, tmp_path, monkeypatch):
    for name in base.SHA256:
        (tmp_path / f"{name}.blob").write_text(name)
        (tmp_path / name).symlink_to(f"{name}.blob")
    monkeypatch.setattr("discproj_spark.engine.encoder_weights.base_folder", lambda: tmp_path)
    context = spark.sparkContext

    class Cluster(SimpleNamespace):
        __hash__ = object.__hash__

    cluster = Cluster(master="yarn", addArchive=context.addArchive)
    sent, folder = (
        for_executors(shipped_model("pl-encoder"), cluster).transformer.sent,
        type(tmp_path),
    )
    shutil.rmtree(tmp_path)
    seen = context.parallelize([0], 1).flatMap(
        lambda _: [(file.name, file.read_text()) for file in folder(sent()).iterdir()]
    )
    assert dict(seen.collect()) == {name: name for name in base.SHA256}


def test_a_run_adds_best_encoder_with_the_network_of_best(sample_run, spark, tmp_path):
    run = shutil.copytree(sample_run, tmp_path / "run")
    run_pipeline(load_config(None, {"output": str(run)}, ["encoder.enabled=true"]))
    folder = model_folder(run)
    assert (folder.name, load_model(folder).needs_encoder) == ("best-encoder", True)
    assert (folder / "network.npz").read_bytes() == (run / "models/best/network.npz").read_bytes()
    assert evaluate(load_model(folder), read_gold(resource("sample", "gold"))).exact.f1.value > 84


def test_english_reaches_its_floors_on_a_third_of_gdtb_dev(data):
    gold = read_gold(data / "gold" / "gum", "dev")[::3]
    scores = evaluate(replace(shipped_model("en-encoder"), argument_parser="none"), gold)
    assert scores.exact.f1.value >= 86
    assert scores.senses[2].value >= 78
