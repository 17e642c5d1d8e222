"""delta-spark with its real JARs, and `deltalake`, each on what the other wrote."""

import shutil

import pytest
from deltalake import DeltaTable

pytestmark = pytest.mark.cluster


def test_each_engine_continues_the_others_tables(processes, tmp_path, sample_run, results):
    out = shutil.copytree(sample_run, tmp_path / "Läufe [1]")

    def remake(tables, *options):
        """The engines that wrote the tables, once a run has made them again."""
        for folder in [out / "parquet", *(out / "delta" / table for table in tables)]:
            shutil.rmtree(folder)
        processes.run(processes.discproj, "run", "--output", out, *options)
        assert results(out) == results(sample_run)
        commits = (next(DeltaTable(out / "delta" / table).history(1)) for table in tables)
        return {commit["engineInfo"].split("/")[0].split(":")[0] for commit in commits}

    assert remake(["tokens", "candidate_counts"], "--set", "spark.delta_jars=true") == {
        "Apache-Spark"
    }
    assert remake(["projections", "lexicon"]) == {"delta-rs"}
