"""A master and two workers, with nothing of ours but the packed environment."""

from pathlib import Path

import psutil
import pyspark
import pytest

from discproj_spark.files.location import Location

pytestmark = pytest.mark.cluster

SPARK = Path(pyspark.__file__).parent


def test_a_submitted_job_survives_a_killed_executor(
    processes, tmp_path, small_config, equals_small_run
):
    env = {"SPARK_HOME": str(SPARK), "SPARK_SCALA_VERSION": "2.13"}
    env["SPARK_MASTER_OPTS"] = "-Dspark.master.rest.enabled=false"
    (port,) = processes.free_ports(1)
    address = f"spark://127.0.0.1:{port}"

    def daemon(name, *arguments):
        command = [SPARK / "bin" / "spark-class", f"org.apache.spark.deploy.{name}"]
        options = ["--host", "127.0.0.1", "--webui-port", 0]
        return processes.start(*command, *options, *arguments, env=env, cwd=tmp_path)

    daemon("master.Master", "--port", port)
    workers = [
        daemon("worker.Worker", "--cores", 1, "--memory", "2g", "-d", tmp_path / name, address)
        for name in ("one", "two")
    ]

    job = processes.start(
        *[SPARK / "bin" / "spark-submit", "--master", address],
        *["--properties-file", "conf/spark-cluster.properties", "--conf", "spark.ui.enabled=false"],
        *["jobs/pipeline.py", small_config, "--output", tmp_path / "out"],
        *["--set", "spark.master=local[1]"],
        env=env,
    )
    processes.wait_for(lambda: "Splitting it into words" in job.log.read_text(), job)
    children = (child for worker in workers for child in psutil.Process(worker.pid).children())
    executor = next(child for child in children if child.name() == "java" and child.children())
    python = Path(executor.children()[0].cmdline()[0])
    assert (executor.cwd() / python).parent.resolve().is_relative_to(tmp_path.resolve())
    executor.kill()

    assert "Lost executor" in processes.finish(job)
    equals_small_run(Location.of(tmp_path / "out"))
