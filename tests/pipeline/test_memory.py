"""A run's folder remembers its run, and nothing replaces one by accident."""

import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from discproj_spark.config import load_config
from discproj_spark.corpus.expansion import expand
from discproj_spark.engine.runner import stage_lock
from discproj_spark.errors import InputError, RivalRun
from discproj_spark.files.location import Location
from discproj_spark.formats.parallel.settings import Corpus
from discproj_spark.pipeline import run_pipeline


@pytest.fixture
def mine(write_corpus, tmp_path, monkeypatch):
    """A run that was started from another folder, with relative paths."""
    write_corpus("mine", slice(0, 30))
    monkeypatch.chdir(tmp_path)
    options = {"corpus": [{"source": "mine.en", "target": "mine.de"}], "output": "run"}
    run_pipeline(load_config(None, options, ["seed=7", "alignment.prefix=4"]), "ingest")
    monkeypatch.chdir(tmp_path.parent)
    return {"output": str(tmp_path / "run")}


def test_a_run_continues_with_the_options_given(mine, tmp_path):
    config = load_config(None, mine | {"lexicon": "list.txt"}, ["alignment.sample=9"])
    assert [corpus.source for corpus in config.corpus] == [str(tmp_path / "mine.en")]
    assert (config.seed, config.alignment.prefix, config.alignment.sample) == (7, 4, 9)
    assert (config.lexicon, config.gold) == (str(tmp_path.parent / "list.txt"), None)
    assert load_config(None, {}, [f"output={mine['output']}"]).seed == 7


def test_a_list_can_be_dropped(rerun):
    assert load_config(None, {"output": str(rerun)}).lexicon
    assert load_config(None, {"output": str(rerun), "lexicon": "none"}).lexicon is None


@pytest.mark.parametrize("overwrite", [False, True])
def test_the_sample_never_replaces_a_run(mine, overwrite):
    with pytest.raises(InputError, match="sample must not replace"):
        run_pipeline(load_config("sample", mine), overwrite=overwrite)


def test_another_language_needs_overwrite(mine, tmp_path):
    (tmp_path / "fr.tsv").write_text("en\tfr\nIt is raining today.\tIl pleut aujourd'hui.\n")
    config = load_config(
        None, mine | {"corpus": [{"path": str(tmp_path / "fr.tsv")}], "lang": "fr"}
    )
    with pytest.raises(InputError, match=r"a run for de, not fr.*--overwrite"):
        run_pipeline(config, "ingest")
    run_pipeline(config, "ingest", overwrite=True)
    assert load_config(None, mine).lang == "fr"


def test_a_copy_without_the_hidden_files_works(rerun, sample_run, results):
    shutil.rmtree(rerun / ".discproj")
    run_pipeline(load_config(None, {"output": str(rerun)}))
    assert results(rerun) == results(sample_run)
    assert not (rerun / "previous").exists()


@pytest.mark.parametrize(
    "name", [".discproj/published.json", "run.json", "parquet/pairs/pairs.parquet"]
)
def test_a_file_that_is_cut_short_is_made_again(rerun, sample_run, results, name):
    (rerun / name).write_bytes((rerun / name).read_bytes()[:100])
    run_pipeline(load_config(None, {"output": str(rerun)}))
    assert results(rerun) == results(sample_run)
    assert json.loads((rerun / "run.json").read_bytes())["sample"]


def test_a_rerun_says_which_models_it_removes(spark, rerun, caplog):
    options = {"output": str(rerun), "lexicon": "none", "gold": "none"}
    run_pipeline(load_config(None, options, ["training.systems=crf-refined", "tag_target=false"]))
    assert "Removing models/best, models/best-induced" in caplog.text
    assert [model.name for model in (rerun / "models").iterdir()] == ["crf-refined"]


def test_run_json_names_what_was_read(spark, write_corpus, tmp_path):
    from discproj_spark.stages import STAGES

    write_corpus("a", slice(0, 60))
    corpus = {"source": str(tmp_path / "*.en"), "target": str(tmp_path / "*.de")}
    options = {"corpus": [corpus], "lang": "de", "output": str(tmp_path / "out")}
    config = load_config(None, options, ["training.systems=crf-refined", "parse_all=true"])
    run_pipeline(config, "ingest")
    write_corpus("late", slice(60, 90))
    for stage in [*(stage.name for stage in STAGES[1:]), "publish"]:
        run_pipeline(config, stage)
    assert "late" not in json.dumps(json.loads((tmp_path / "out/run.json").read_bytes())["inputs"])
    assert (tmp_path / "out/parquet/source_parses/source_parses.parquet").exists()


def test_ctrl_c_is_one_line(tmp_path):
    command = [Path(sys.executable).with_name("discproj"), "run", "--output", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        next(line for line in run.stderr if line.startswith("Splitting"))
        run.send_signal(signal.SIGINT)
        rest = run.stderr.read()
    assert run.returncode == 130
    assert rest.splitlines()[-1] == "discproj: Interrupted. Run the same command again to resume."
    assert "Traceback" not in rest


@pytest.mark.parametrize("source", ["mine.en", "*.en"])
def test_a_copied_project_reads_its_own_files(write_corpus, tmp_path, monkeypatch, caplog, source):
    write_corpus("mine", slice(0, 30))
    (project := tmp_path / "project").mkdir()
    for file in tmp_path.glob("mine.*"):
        file.rename(project / file.name)
    (project / "list.txt").write_text("weil\n")
    (tmp_path / "shared.txt").write_text("although\n")
    monkeypatch.chdir(project)
    corpus = {"source": source, "target": source.replace(".en", ".de")}
    files = {"lexicon": "list.txt", "english_connectives": "../shared.txt"}
    run_pipeline(load_config(None, {"corpus": [corpus], "lang": "de"} | files), "ingest")

    copy = shutil.copytree(project, tmp_path / "deeper" / "copy")
    config = load_config(None, {"output": str(copy / "out")})
    assert (config.corpus[0].source, config.lexicon) == (str(copy / source), str(copy / "list.txt"))
    assert config.english_connectives == str(tmp_path / "shared.txt")
    assert f"lexicon: {copy / 'list.txt'}" in caplog.text


def test_a_run_that_stops_at_a_lock_is_not_remembered(mine):
    with stage_lock(Location.of(mine["output"]), "tokenise"), pytest.raises(RivalRun):
        run_pipeline(load_config(None, mine, ["seed=8"]))
    assert load_config(None, mine).seed == 7


def test_systems_that_all_wait_for_a_list_stop_the_run_at_its_start(rerun, sample_run, results):
    config = load_config(None, {"output": str(rerun), "lexicon": "none"}, ["training.systems=best"])
    with pytest.raises(InputError, match="only best, and there is no list"):
        run_pipeline(config)
    assert results(rerun) == results(sample_run)
    assert load_config(None, {"output": str(rerun)}).training.systems is None


@pytest.mark.parametrize("output", ["out", "."])
@pytest.mark.parametrize("hidden", ["kept", "lost"])
def test_a_runs_own_files_are_no_corpus(sample_run, write_corpus, tmp_path, output, hidden):
    write_corpus("mine", slice(0, 30))
    shutil.copytree(sample_run, tmp_path / output, dirs_exist_ok=True)
    if hidden == "lost":
        shutil.rmtree(tmp_path / output / ".discproj")
    unread = []
    [corpus] = expand(Corpus(path=str(tmp_path)), "de", None, unread)
    assert ([file.name for file in corpus.files], unread) == (["mine.en", "mine.de"], [])
