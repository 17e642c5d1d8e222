import json
import shutil
import subprocess
import sys
import time

import pytest

from discproj_spark.errors import InputError
from discproj_spark.models.protocol import FormRule
from discproj_spark.models.storage import load_model, save_model
from discproj_spark.models.tagger import Tagger
from discproj_spark.resources import resource
from discproj_spark.tagging.loading import model_folder, open_model
from discproj_spark.text.batch import Batch
from support import analyse

TINY = Tagger("de", None, {"ausserdem": FormRule("außerdem")})


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def edit(folder, **changes):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(resource("models", "en-paper"), tmp_path / "model")


def test_saving_loses_nothing_and_gives_the_same_bytes_on_another_day(tmp_path, monkeypatch):
    model = open_model("en-paper")
    save_model(model, tmp_path / "first", "card")
    monkeypatch.setattr(time, "time", lambda: 1e9)
    again = load_model(tmp_path / "first")
    save_model(again, tmp_path / "second", "card")
    assert contents(tmp_path / "first") == contents(tmp_path / "second")
    assert (again.forms, again.use.features) == (model.forms, model.use.features)
    assert (again.sense.weights == model.sense.weights).all()


def test_a_model_without_classifiers_keeps_its_headwords(tmp_path):
    save_model(TINY, tmp_path, "card")
    assert load_model(tmp_path).headword("ausserdem") == "außerdem"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: edit(folder, format=99), "format 99.*Upgrade"),
        (lambda folder: edit(folder, kind="os.system"), "unknown kind"),
        (
            lambda folder: edit(folder, forms={"so": {"headword": "so", "probability": "x"}}),
            "damaged",
        ),
        (
            lambda folder: edit(folder, use={"plain": ["x"], "crossed": []}),
            "unknown feature groups",
        ),
        (lambda folder: (folder / "model.json").write_text("[]"), "damaged"),
        (lambda folder: (folder / "model.json").write_text(""), "damaged"),
        (lambda folder: (folder / "use.npz").unlink(), "use.npz"),
        (lambda folder: (folder / "use.npz").write_bytes(b""), "damaged"),
        (
            lambda folder: (folder / "use.npz").write_bytes(contents(folder)["use.npz"][:999]),
            "damaged",
        ),
    ],
)
def test_a_broken_or_newer_folder_is_named(folder, damage, message):
    damage(folder)
    with pytest.raises(InputError, match=message) as caught:
        load_model(folder)
    assert str(folder) in str(caught.value)


def test_a_model_refuses_text_that_lacks_its_parse():
    model = Tagger("de", "de_core_news_sm", TINY.forms)
    with pytest.raises(InputError, match="de_core_news_sm has parsed"):
        model.tag(Batch.of([analyse("Außerdem regnet es.", "de")]))


def test_a_card_never_replaces_another_readme(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(InputError, match="README"):
        save_model(TINY, tmp_path, "card")
    assert contents(tmp_path) == {"README.md": b"mine"}


def test_a_run_stands_for_its_best_system(tmp_path):
    with pytest.raises(InputError, match="holds no model"):
        model_folder(tmp_path)
    for system in ("crf-refined", "induced-classifier", "best-induced", "best"):
        save_model(TINY, tmp_path / "models" / system, "card")
        assert model_folder(str(tmp_path)).name == system


def test_the_shipped_model_is_small_and_names_its_terms():
    files = contents(resource("models", "en-paper"))
    assert sum(map(len, files.values())) < 5_000_000
    assert b"non-commercial" in files["README.md"]


def test_tagging_imports_nothing_heavy():
    code = """
import sys
import discproj_spark
found = discproj_spark.load("en")("We left because it rained.")
print(len(found), *{"sklearn", "numba", "pyspark"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["1"]
