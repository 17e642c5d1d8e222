"""Real servers on loopback, each started here and stopped by its process id."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
# These JVMs live for seconds, too briefly for the optimising compiler to pay.
ENV = {"SPARK_LOCAL_IP": "127.0.0.1", "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1"}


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
        assert process.wait(1500) == status, process.log.read_text()[-5000:]
        return process.log.read_text()

    def run(self, *command, status=0, **options):
        return self.finish(self.start(*command, **options), status)

    def stop_all(self):
        for process in self._started:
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


@pytest.fixture
def processes(tmp_path_factory):
    started = Processes(tmp_path_factory.mktemp("logs"))
    yield started
    started.stop_all()
