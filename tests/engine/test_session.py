import os
import subprocess
import sys
from pathlib import Path

import pytest


def run(output, *options, **env):
    command = [Path(sys.executable).with_name("discproj"), "run", "--output", output, *options]
    done = subprocess.run(command, env=os.environ | env, capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    return done


def test_a_bad_master_is_one_message(tmp_path):
    done = run(tmp_path, "--set", "spark.master=locl")
    assert done.returncode == 2
    assert "did not start with the master locl" in done.stderr


def test_a_bad_corpus_is_refused_before_spark_starts(tmp_path):
    (tmp_path / "c.en").write_text("a\nb\nc\n")
    (tmp_path / "c.de").write_text("A\nB\n")
    done = run(tmp_path / "out", "--source", tmp_path / "c.en", "--target", tmp_path / "c.de")
    assert done.returncode == 2
    assert "3 lines" in done.stderr
    assert "Spark" not in done.stderr


@pytest.mark.parametrize(
    ("banner", "problem"), [(None, "holds none"), ('openjdk version "1.8.0_402"', "is Java 8")]
)
def test_a_missing_or_old_java_says_what_to_install(tmp_path, banner, problem):
    if banner:
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin" / "java").write_text(f"#!/bin/sh\necho '{banner}' >&2\n")
        (tmp_path / "bin" / "java").chmod(0o755)
    done = run(tmp_path / "out", JAVA_HOME=str(tmp_path))
    assert done.returncode == 1
    assert problem in done.stderr
    assert "openjdk-17" in done.stderr


def test_the_machines_spark_settings_do_not_reach_a_local_run(tmp_path):
    other = tmp_path / "spark-3.5"
    (other / "python" / "pyspark").mkdir(parents=True)
    (other / "python" / "pyspark" / "__init__.py").write_text("raise SystemExit('another pyspark')")
    (other / "spark-defaults.conf").write_text("spark.eventLog.enabled true\n")
    (other / "spark-env.sh").write_text("exit 1\n")
    (other / "core-site.xml").write_text("not XML")
    run(tmp_path / "out", "--stage", "ingest")
    done = run(
        tmp_path / "out",
        *["--stage", "tokenise"],
        PYTHONPATH=os.pathsep.join([str(other / "python"), os.environ.get("PYTHONPATH", "")]),
        **dict.fromkeys(["SPARK_HOME", "SPARK_CONF_DIR", "HADOOP_CONF_DIR"], str(other)),
        **dict.fromkeys(["PYSPARK_PYTHON", "PYSPARK_DRIVER_PYTHON"], str(other / "python3")),
        PYSPARK_SUBMIT_ARGS="--no-such-option pyspark-shell",
        SPARK_REMOTE="sc://127.0.0.1:9",
    )
    assert done.returncode == 0, done.stderr
    assert "Splitting it into words" in done.stderr
