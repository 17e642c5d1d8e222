"""Real servers on loopback, each started here and stopped by its process id."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pyarrow as pa
import pytest

from discproj_spark.engine.data_files import write_file
from discproj_spark.engine.store import State, StoredTable
from discproj_spark.errors import DiscprojError
from discproj_spark.resources import resource
from discproj_spark.schemas import tables
from tolerance import TOLERANCE, assert_same_results, without_floats

PROJECT = Path(__file__).parents[2]
# These JVMs live for seconds, too briefly for the optimising compiler or the verifier to pay.
ENV = {
    "SPARK_LOCAL_IP": "127.0.0.1",
    "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xverify:none",
}
SMALL_CONFIG = """
lang = "de"
target_parser = "none"
parse_all = true
shard_size = 50
corpus = [{ source = "in/*.en", target = "in/*.de" }]
training.systems = ["best-induced"]
induction.min_translations = 2
induction.paper.min_aligned = 3
"""


class Processes:
    """Starts programs in the project's folder, and ends them and their children."""

    project = PROJECT
    discproj = Path(sys.executable).with_name("discproj")

    def __init__(self, logs):
        self.logs, self._started = logs, []

    def start(self, *command, env=None, cwd=PROJECT):
        log = self.logs / f"{len(self._started)}.log"
        with log.open("w") as file:
            process = subprocess.Popen(
                list(map(str, command)),
                cwd=cwd,
                env=os.environ | ENV | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        process.log = log
        self._started.append(process)
        return process

    def finish(self, process, status=0):
        """What it printed."""
        assert process.wait(900) == status, process.log.read_text()[-5000:]
        return process.log.read_text()

    def run(self, *command, status=0, **options):
        return self.finish(self.start(*command, **options), status)

    def stop_all(self):
        for process in self._started:
            if process.poll() is None:  # YARN's containers have process groups of their own.
                for child in psutil.Process(process.pid).children(recursive=True):
                    with suppress(psutil.NoSuchProcess):
                        child.kill()
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    @staticmethod
    def free_ports(count):
        with ExitStack() as stack:
            servers = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
            return [stack.enter_context(server).getsockname()[1] for server in servers]

    @staticmethod
    def wait_for(condition, process, every=0.1):
        deadline = time.monotonic() + 600
        while not (found := condition()):
            assert process.poll() is None, process.log.read_text()[-5000:]
            assert time.monotonic() < deadline, process.log.read_text()[-5000:]
            time.sleep(every)
        return found


@pytest.fixture(scope="module", autouse=True)
def no_cloud():
    """No S3 client, here or in a process that we start, asks a cloud's metadata service."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        yield


@pytest.fixture(scope="module")
def processes(tmp_path_factory):
    started = Processes(tmp_path_factory.mktemp("logs"))
    yield started
    started.stop_all()


@pytest.fixture(scope="session")
def small_config(tmp_path_factory):
    """A config beside its corpus: two pairs of files with 100 lines of the sample each."""
    folder = tmp_path_factory.mktemp("small")
    (folder / "in").mkdir()
    for side in ("en", "de"):
        lines = resource("sample", f"sample.{side}").read_bytes().splitlines(keepends=True)
        (folder / "in" / f"a.{side}").write_bytes(b"".join(lines[:100]))
        (folder / "in" / f"b.{side}").write_bytes(b"".join(lines[100:200]))
    (folder / "run.toml").write_text(SMALL_CONFIG)
    return folder / "run.toml"


@pytest.fixture(scope="session")
def small_run(small_config, tmp_path_factory):
    """That config's run on this machine, which every other way of running it must equal."""
    folder = tmp_path_factory.mktemp("local") / "out"
    subprocess.run([Processes.discproj, "run", small_config, "--output", folder], check=True)
    return folder


@pytest.fixture
def equals_small_run(small_run, tmp_path):
    """A function that asserts it of a `Location`. A container may get another BLAS kernel."""

    def check(run):
        shutil.rmtree(copy := tmp_path / "copy", ignore_errors=True)
        for path, _ in run.files():
            if not path.startswith(("delta/", ".discproj/")):
                (copy / path).parent.mkdir(parents=True, exist_ok=True)
                (copy / path).write_bytes((run / path).read())
        assert_same_results(copy, small_run)
        return copy

    return check


@pytest.fixture(scope="module")
def reads_as_small_run(processes, small_config, small_run):
    """A function that asserts it of an address, which the commands query and tag with."""

    def answers(run, env=None):
        query = ["sql", run, "select count(*) from pairs"]
        tag = ["tag", "--model", run, small_config.parent / "in/a.de"]
        printed = [processes.run(processes.discproj, *each, env=env) for each in (query, tag)]
        assert "200" in printed[0]
        tags = [json.loads(line) for line in printed[1].splitlines() if line.startswith("{")]
        return without_floats(tags, floats := {}), floats[".probability"]

    def check(address, env=None):
        (tags, probabilities), (expected, wanted) = answers(address, env), answers(small_run)
        assert tags == expected
        assert probabilities == pytest.approx(wanted, abs=TOLERANCE)

    return check


@pytest.fixture(scope="module")
def airflow(processes, tmp_path_factory):
    """A function that runs the DAG, by default in cluster mode, and tells how each task ended."""
    home, programs = tmp_path_factory.mktemp("airflow"), PROJECT / ".cluster/airflow/bin"
    base = {
        "AIRFLOW_HOME": str(home),
        "AIRFLOW__CORE__DAGS_FOLDER": str(PROJECT / "jobs"),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    processes.run(programs / "airflow", "db", "migrate", env=base)

    def run(config, skipped="", master="yarn", mode="cluster", **env):
        connection = {"conn_type": "spark", "host": master, "extra": {"deploy-mode": mode}}
        env |= base | {"AIRFLOW_CONN_SPARK_DEFAULT": json.dumps(connection)}
        script, outcome = Path(__file__).with_name("run_dag.py"), home / "outcome.json"
        processes.run(programs / "python", script, config, skipped, outcome, env=env)
        return json.loads(outcome.read_text())

    return run


@pytest.fixture
def survives_outages(processes, small_config):
    """A function that makes the small run while its store fails now and then."""

    def run(output, port):
        script = Path(__file__).with_name("outages.py")
        printed = processes.run(sys.executable, script, small_config, output, port)
        print(printed)
        assert int(re.search(r"stopped (\d+) attempts", printed)[1]) >= 2

    return run


@pytest.fixture(scope="session")
def later_commit_fails():
    """A function that asserts it of two runs that make one table in a `Location`."""

    def check(run):
        table = tables()["scores"]

        def commit(stored, stamp):
            file = write_file(pa.Table.from_pylist([], table.file_schema), stored.location)
            stored.commit([file], State(stamp=stamp, started=0))

        commit(StoredTable(run, table), "before")
        first, second = StoredTable(run, table), StoredTable(run, table)
        commit(first, "first")
        with pytest.raises(DiscprojError, match="Another run changed"):
            commit(second, "second")
        assert StoredTable(run, table).state.stamp == "first"

    return check
