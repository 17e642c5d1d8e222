"""What can be checked of the Kubernetes recipe with no cluster and no Docker engine."""

import json
import re
import shlex
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pyspark
import pytest

pytestmark = pytest.mark.cluster

SPARK = Path(pyspark.__file__).parent


@pytest.fixture
def api():
    """The address of a stand-in for the API server, and the pods that it is asked to start."""
    pods = []

    class Refusing(BaseHTTPRequestHandler):
        def do_POST(self):
            pods.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_error(403)

    with ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", pods
        server.shutdown()


def test_the_manuals_command_asks_for_a_driver_that_suits_the_image(processes, api, tmp_path):
    address, pods = api
    manual = (processes.project / "docs/cluster.md").read_text().replace("\\\n", "")
    (command,) = re.findall(r"^spark-submit (--master k8s.*)", manual, re.MULTILINE)
    arguments = shlex.split(command.replace("https://HOST:6443", address))
    env = {"SPARK_HOME": str(SPARK), "KUBECONFIG": str(tmp_path / "none")}
    processes.run(SPARK / "bin/spark-submit", *arguments, env=env, status=1)

    (driver,) = pods[0]["spec"]["containers"]
    variables = {each["name"]: each.get("value") or each["valueFrom"] for each in driver["env"]}
    assert pods[0]["spec"]["serviceAccountName"] == "spark"
    assert driver["resources"]["limits"]["memory"] == "4096Mi"
    assert variables["AWS_ACCESS_KEY_ID"]["secretKeyRef"] == {"name": "discproj-s3", "key": "id"}
    assert variables["AWS_SECRET_ACCESS_KEY"]["secretKeyRef"]["key"] == "secret"
    assert variables["AWS_REGION"] == "eu-west-1"

    image = (processes.project / "Dockerfile").read_text()
    assert f"FROM spark:{pyspark.__version__}-" in image
    assert f"{variables['PYSPARK_PYTHON']} -m discproj_spark" in image
    (job,) = (each for each in driver["args"] if each.startswith("local://"))
    assert f"COPY jobs/{Path(job).name} {Path(job.removeprefix('local://')).parent}/" in image


def test_the_dag_asks_for_a_driver(processes, airflow, api, tmp_path):
    address, pods = api
    options = {"conf": {"spark.kubernetes.container.image": "IMAGE"}, "retries": 0}
    airflow(
        "s3://bucket/run.toml",
        master=f"k8s://{address}",
        SPARK_HOME=str(SPARK),
        KUBECONFIG=str(tmp_path / "none"),
        DISCPROJ_ONE_TASK="true",
        DISCPROJ_APPLICATION="local:///opt/discproj/jobs/pipeline.py",
        DISCPROJ_SPARK_PROPERTIES=str(processes.project / "conf/spark-kubernetes.properties"),
        DISCPROJ_SPARK_OPTIONS=json.dumps(options),
    )
    (driver,) = pods[0]["spec"]["containers"]
    assert driver["image"] == "IMAGE"
    job = ["local:///opt/discproj/jobs/pipeline.py", "--", "s3://bucket/run.toml"]
    assert driver["args"][-3:] == job
