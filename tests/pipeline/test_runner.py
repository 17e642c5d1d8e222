"""What is skipped, what is redone, and that the result is that of a clean run."""

import pytest

from discproj_spark.cli import main
from discproj_spark.config import load_config
from discproj_spark.engine.runner import Runner, stage_lock
from discproj_spark.engine.store import StoredTable
from discproj_spark.errors import DiscprojError, InputError
from discproj_spark.files.location import Location
from discproj_spark.pipeline import run_pipeline
from discproj_spark.schemas import tables

PARSING = ["ingest", "tokenise", "parse_source"]


def sample_config(output, *sets):
    return load_config(None, {"output": str(output)}, sets)


def stored(run, name):
    return StoredTable(Location.of(run), tables()[name])


def rows(run, name):
    return stored(run, name).records()


@pytest.fixture
def parse(spark, tmp_path):
    """Parses every corpus in the temporary folder, in shards of five lines."""

    def parse(output, stages=PARSING, **settings):
        corpus = {"source": str(tmp_path / "*.en"), "target": str(tmp_path / "*.de")} | settings
        options = {"corpus": [corpus], "lang": "de", "output": str(tmp_path / output)}
        for stage in stages:
            run_pipeline(load_config(None, options, ["shard_size=5", "parse_all=true"]), stage)
        return tmp_path / output

    return parse


def test_a_second_run_does_no_work(rerun, monkeypatch):
    monkeypatch.setattr(Runner, "spark", property(lambda _: pytest.fail("Spark was needed")))

    def files():
        return {f: f.stat().st_mtime_ns for f in rerun.rglob("*.*") if ".discproj" not in f.parts}

    run_pipeline(sample_config(rerun))  # The copy's run.json still names the original's folder.
    before = files()
    run_pipeline(sample_config(rerun))
    assert files() == before


def test_an_induction_threshold_reruns_nothing_before_induction(spark, rerun, versions):
    before = versions(rerun)
    config = sample_config(rerun, "induction.paper.min_aligned=9")
    for stage in [*PARSING, "tag_source", "train_alignment", "align", "project", "count", "induce"]:
        run_pipeline(config, stage)
    changed = {name for name, version in versions(rerun).items() if version != before[name]}
    assert changed == {"candidate_stats", "entries"}
    with pytest.raises(InputError, match="out of date"):
        run_pipeline(config, "publish")


def test_new_edited_and_removed_files(parse, write_corpus, tmp_path):
    write_corpus("b", slice(0, 10))
    write_corpus("gone", slice(10, 15))
    run = parse("out")
    first, *_ = stored(run, "source_parses").files()

    write_corpus("a", slice(20, 25))
    for side in ("en", "de"):
        (tmp_path / f"gone.{side}").unlink()
    lines = (tmp_path / "b.en").read_text().splitlines()
    (tmp_path / "b.en").write_text("\n".join([*lines[:9], f"However, {lines[9]}"]))
    parse("out")

    assert first.path in [file.path for file in stored(run, "source_parses").files()]
    assert len(rows(run, "source_parses")) == 15
    assert rows(run, "source_parses") == rows(parse("clean"), "source_parses")
    assert rows(run, "tokens")[-1]["source_words"][0] == "However"


def test_a_renamed_corpus_with_new_metadata_is_not_parsed_again(
    parse, write_corpus, tmp_path, monkeypatch
):
    write_corpus("old", slice(0, 10))
    before = rows(parse("out"), "source_parses")
    for side in ("en", "de"):
        (tmp_path / f"old.{side}").rename(tmp_path / f"new.{side}")
    monkeypatch.setattr("discproj_spark.stages.parse._parse", lambda *_: pytest.fail("parsed"))
    after = rows(parse("out", original_language="de"), "source_parses")
    assert after == [row | {"pair_id": row["pair_id"].replace("old", "new")} for row in before]


def test_a_lost_file_is_made_again(spark, rerun):
    before = rows(rerun, "tokens")
    stored(rerun, "tokens").files()[1].delete()
    run_pipeline(sample_config(rerun))
    assert rows(rerun, "tokens") == before


def test_only_the_training_sample_is_parsed(spark, rerun):
    sets = ["training.systems=crf-refined", "training.crf_pairs=100"]
    run_pipeline(sample_config(rerun, *sets), "parse_target")
    assert 80 < stored(rerun, "target_parses").rows < 150


def test_a_long_stage_resumes_after_its_last_commit(parse, write_corpus, monkeypatch):
    write_corpus("a", slice(0, 90))  # 18 shards, of which two cores take 16 at first
    run = parse("out", PARSING[:2])
    write = StoredTable.commit

    def crash_at_the_second_commit(table, *arguments):
        if table.state:
            raise KeyboardInterrupt
        write(table, *arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(StoredTable, "commit", crash_at_the_second_commit)
        parse("out", ["parse_source"])
    committed = {file.path for file in stored(run, "source_parses").files()}
    assert len(committed) == 16
    with pytest.raises(InputError, match="Run the stage parse_source first"):
        parse("out", ["tag_source"])

    parse("out", ["parse_source"])
    assert committed < {file.path for file in stored(run, "source_parses").files()}
    assert [r["pair_id"] for r in rows(run, "source_parses")] == [f"a:{n:07}" for n in range(1, 91)]


def test_other_partitions_and_shards_give_identical_tables(spark, tmp_path, sample_run, results):
    run_pipeline(sample_config(tmp_path, "spark.partitions=7", "shard_size=100"))
    assert results(tmp_path) == results(sample_run)


def test_a_stage_is_locked_and_others_are_not(rerun):
    with stage_lock(Location.of(rerun), "align"):
        run_pipeline(sample_config(rerun), "parse_target")
        with pytest.raises(DiscprojError, match="Another run is at the stage align"):
            run_pipeline(sample_config(rerun), "align")
    run_pipeline(sample_config(rerun), "align")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("run #2", "'#'"),
        ("why?", "'?'"),
        ("a\\b", "a backslash"),
        ("my%20runs/out", "an escape"),
        ("runs [1]/12:30", "both a colon"),
    ],
)
def test_a_folder_that_delta_would_misread_is_refused_before_any_work(tmp_path, name, cause):
    with pytest.raises(InputError) as refusal:
        run_pipeline(sample_config(tmp_path / name))
    assert f"the path holds {cause}" in str(refusal.value)
    assert not list(tmp_path.iterdir())


def test_a_run_names_the_steps_that_did_something(spark, rerun, caplog):
    run_pipeline(sample_config(rerun, "gold=none"))  # Scoring then leaves empty tables.
    steps = [message[:28].strip() for message in caplog.messages if " s  " in message]
    assert steps == ["Writing the results"]
    caplog.clear()
    run_pipeline(sample_config(rerun))
    assert caplog.messages == [f"Nothing to do: {rerun} is up to date."]


def test_a_first_look_is_remembered_until_it_is_lifted(write_corpus, tmp_path):
    def pairs(*options):
        with pytest.raises(SystemExit, match="0"):
            main(["run", "--output", str(tmp_path / "out"), "--stage", "ingest", *options])
        return stored(tmp_path / "out", "pairs").rows

    write_corpus("a", slice(0, 90))
    corpus = ["--source", str(tmp_path / "a.en"), "--target", str(tmp_path / "a.de")]
    assert [pairs(*corpus, "--max-pairs", "25"), pairs(), pairs("--max-pairs", "0")] == [25, 25, 90]
    assert [pairs("--max-pairs", "25"), pairs(*corpus)] == [25, 90]
