"""The tables and models that a release stored must open for good."""

import csv
import json
from pathlib import Path

import pytest

import discproj_spark
from discproj_spark.analysis.run import Run

ENCODERS = ["encoder", "encoder-with-network"]


def stored_tags():
    return json.loads(Path("tags.json").read_bytes())


def check_tags(model, expected, tolerance):
    """Probabilities are stored to four places, and their last digits depend on the processor."""
    found = discproj_spark.load(model)(Path("text.txt").read_text("utf-8"))
    fields = expected[0].keys() - {"probability"}
    verdicts = [{key: getattr(each, key) for key in fields} for each in found]
    assert json.loads(json.dumps(verdicts)) == [{k: each[k] for k in fields} for each in expected]
    assert [each.probability for each in found] == pytest.approx(
        [each["probability"] for each in expected], abs=tolerance
    )


def test_each_kind_of_model_tags_as_it_did(release):
    models = stored_tags().keys() - ENCODERS
    assert len(models) == 10
    for model in sorted(models):
        check_tags(model, stored_tags()[model], 2e-4)


@pytest.mark.encoder
@pytest.mark.parametrize("model", ENCODERS)
@pytest.mark.parametrize("release", ["0.2.0"], indirect=True)
def test_an_encoder_model_tags_as_it_did(release, model):
    expected = json.loads(Path(__file__).with_name("encoder-tags.json").read_bytes())
    check_tags(model, expected[model], 0.005)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (["examples run because"], "weil"),
        (["translations run because --by sense"], "weil"),
        (["links run"], "0-0"),
        (["shifts run --by sense"], "English only"),
        (["sample run"], "verdict"),
        (["sql run", "select count(*) from pairs"], "300"),
    ],
)
def test_the_query_commands_read_the_run(release, discproj, command, expected, capsys):
    discproj(*command)
    assert expected in capsys.readouterr().out


def test_python_reads_every_table_whole(release):
    run = Run("run")
    stages = run.description["stages"].values()
    stored = {name: rows for stage in stages for name, rows in stage["rows"].items()}
    for table in Path("run/parquet").iterdir():
        assert len(run.sql(f"FROM {table.name}").df()) == stored[table.name]


@pytest.mark.parametrize("release", ["0.2.0"], indirect=True)
def test_a_checked_sample_corrects_the_counts_as_it_did(release, discproj, capsys):
    def counts(text):
        rows = csv.DictReader(text.splitlines())
        return {(row["language"], row["outcome"]): (row["count"], row["total"]) for row in rows}

    discproj("shifts run --checked checked.csv --format csv")
    assert counts(capsys.readouterr().out) == counts(Path("shifts.csv").read_text("utf-8"))
