"""A master and two workers, with nothing of ours but the packed environment."""

from pathlib import Path

import psutil
import pyspark
import pytest

pytestmark = pytest.mark.cluster

SPARK = Path(pyspark.__file__).parent


def test_a_submitted_job_survives_a_killed_executor(processes, tmp_path, sample_run, results):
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
        *["jobs/pipeline.py", "--output", tmp_path / "out", "--set", "spark.master=local[1]"],
        env=env,
    )
    processes.wait_for(lambda: "777 tokens" in job.log.read_text(), job)
    processes.wait_for(lambda: any(tmp_path.glob("out/.discproj/drafts/parse_source/*/*")), job)
    children = (child for worker in workers for child in psutil.Process(worker.pid).children())
    executors = [child for child in children if child.name() == "java"]
    pythons = [child.cmdline()[0] for executor in executors for child in executor.children()]
    executors[0].kill()

    assert "Lost executor" in processes.finish(job)
    assert "./env/bin/python" in pythons
    assert results(tmp_path / "out") == results(sample_run)
