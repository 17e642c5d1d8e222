"""The whole build of both sizes, on a few sentences."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from discproj_spark.resources import resource

pytestmark = pytest.mark.encoder

ROOT = Path(__file__).parents[2]
BARE = """
import runpy, sys
sys.modules.update(dict.fromkeys(["spacy", "thinc", "pydantic", "onnx", "onnxruntime"]))
runpy.run_module("recipes.transformer.train", run_name="__main__")
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The folder of a build. Its sources are named as the real ones, and hold the sample's text."""
    folder = tmp_path_factory.mktemp("build")
    for lang, ntrex in (("en", "src.eng"), ("de", "ref.deu")):
        text = resource("sample", f"sample.{lang}").read_text("utf-8")
        for name in (f"europarl-v7.de-en.{lang}", f"newstest2019-{ntrex}.txt"):
            (folder / name).write_text(text, "utf-8")
    (gum := folder / "gum").mkdir()
    (gum / "a.txt").write_text("We left because it rained. Cats and dogs slept.")
    record = {"doc": "a.txt", "spans": [[8, 15]], "sense": "Contingency.Cause.Reason"}
    (gum / "train.jsonl").write_text(json.dumps(record))
    options = ["--recipe", "test", "--work", folder / "work", "--output", folder / "out"]
    command = [sys.executable, "-m", "recipes.transformer", gum, folder, folder, *options]
    subprocess.run(command, check=True, cwd=ROOT)
    return folder


def test_the_graph_gives_what_pytorch_gives(built):
    from discproj_spark.models.transformer import large, small
    from recipes.transformer.train import RECIPES, Training

    training = Training(built / "work", RECIPES["test"])
    student, windows = training.trained_student(), training.gold.windows()
    layers, embeddings = small.session(str(built / "out/layers.onnx")), built / "out/embeddings.npy"
    ours, theirs = (
        small.logits(layers, np.load(embeddings), windows),
        large.logits(student, windows),
    )
    assert np.abs(ours - theirs).mean() < 0.1 * np.abs(theirs).mean()
    assert "| `de` | German |" in (built / "out" / "README.md").read_text("utf-8")


def test_training_resumes_with_only_pytorch_transformers_and_peft(built):
    files = [built / "work" / f"{name}.safetensors" for name in ("large", "small")]
    before = [file.read_bytes() for file in files]
    for file in files:
        file.unlink()
    checkpoint = built / "work" / "small.checkpoint"
    written = checkpoint.stat().st_mtime_ns
    command = [sys.executable, "-c", BARE, built / "work", "--recipe", "test"]
    subprocess.run(command, check=True, cwd=ROOT)
    assert [file.read_bytes() for file in files] == before
    assert checkpoint.stat().st_mtime_ns == written
