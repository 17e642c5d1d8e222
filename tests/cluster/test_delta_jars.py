"""delta-spark with its real JARs, and `deltalake`, each on what the other wrote."""

import pytest
from deltalake import DeltaTable

pytestmark = pytest.mark.cluster


def test_each_engine_continues_the_others_tables(processes, tmp_path, sample_run, results):
    run = [processes.discproj, "run", "--output", tmp_path]
    with_jars = [*run, "--set", "spark.delta_jars=true"]
    processes.run(*run, "--stage", "ingest")
    processes.run(*with_jars, "--stage", "tokenise")
    processes.run(*run, "--stage", "parse_source")
    processes.run(*with_jars)

    def engine(table):
        return DeltaTable(tmp_path / "delta" / table).history(1)[0]["engineInfo"]

    assert all("Apache-Spark" in engine(table) for table in ("tokens", "alignments", "lexicon"))
    assert all("delta-rs" in engine(table) for table in ("pairs", "source_parses"))
    assert results(tmp_path) == results(sample_run)
