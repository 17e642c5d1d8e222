"""A run whose store fails at seeded moments, retried as a scheduler would retry it.

    python outages.py CONFIG OUTPUT PORT

All traffic goes through a relay to the server at that port on loopback: for S3 as the proxy, and
for HDFS as the NameNode. It fails unless each error can be retried and no commit is ever lost.
"""

import faulthandler
import os
import random
import re
import select
import socket
import socketserver
import sys
import tempfile
import threading
from contextlib import suppress
from itertools import cycle
from pathlib import Path

from hdfs_native import Client

from discproj_spark.config import load_config
from discproj_spark.errors import DiscprojError
from discproj_spark.files.location import Location
from discproj_spark.pipeline import run_pipeline

SEED = int(os.environ.get("DISCPROJ_TEST_SEED", "0"))
S3_REQUEST = re.compile(rb"(GET|PUT|HEAD|POST|DELETE) http")
WRITES_A_COMMIT = re.compile(rb"^PUT \S*_delta_log/\d+\.json|rename2.*_delta_log/\d+\.json", re.S)
LOST_ANSWER, CUT = "the server acts, and its answer is lost", "the connection is cut"


class Relay(socketserver.ThreadingTCPServer):
    """Passes requests on to a port, but for those that `fault_for` gives a fault."""

    daemon_threads = True

    def __init__(self, port, fault_for):
        super().__init__(("127.0.0.1", 0), Connection)
        self.port, self.fault_for = port, fault_for
        self.address = f"127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Outages:
    """Each starts some requests after a commit, so that every attempt gets a little further."""

    def __init__(self, faults, is_s3):
        self.faults, self.is_s3 = cycle(faults), is_s3
        self.seeded, self.lock = random.Random(SEED), threading.Lock()
        self.is_on, self.commits, self.coming, self.count = True, 0, [], 0

    def __call__(self, data):
        if not self.is_on or (self.is_s3 and not S3_REQUEST.match(data)):
            return None
        with self.lock:
            if not self.coming and WRITES_A_COMMIT.search(data):
                self.commits += 1
                if self.commits % 3 == 0:
                    wait = self.seeded.choice([0, self.seeded.randrange(60)])
                    self.coming = [None] * wait + [next(self.faults)] * self.seeded.choice([1, 4])
                    self.count += 1
            return self.coming.pop(0) if self.coming else None


class Connection(socketserver.BaseRequestHandler):
    def handle(self):
        client = self.request
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.server.port)) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            fault = None
            while data := (end := select.select([client, server], [], [])[0][0]).recv(1 << 16):
                fault = fault or (self.server.fault_for(data) if end is client else None)
                if isinstance(fault, int):
                    client.sendall(b"HTTP/1.1 %d No\r\nContent-Length: 0\r\n\r\n" % fault)
                is_lost = fault == LOST_ANSWER and end is server and b" 100 Continue" not in data
                if is_lost or fault not in (None, LOST_ANSWER):
                    return
                (server if end is client else client).sendall(data)


def commits(run):
    found = (path for path, _ in run.files() if re.search(r"_log.*/\d+\.json$", path))
    return {path: (run / path).read() for path in found}


def main(config, output, port):
    is_s3 = output.startswith("s3")
    outages = Outages([403, 503, LOST_ANSWER, CUT] if is_s3 else [CUT, LOST_ANSWER], is_s3)
    address = Relay(int(port), outages).address
    if is_s3:
        os.environ.update(http_proxy=f"http://{address}", no_proxy="", NO_PROXY="")
    else:  # By default the client would outlast these outages.
        os.environ["HADOOP_CONF_DIR"] = folder = tempfile.mkdtemp()
        Path(folder, "hdfs-site.xml").write_text(
            "<configuration><property><name>dfs.client.failover.max.attempts</name>"
            "<value>1</value></property></configuration>"
        )
        output = f"hdfs://{address}{output}"
    settings, run = load_config(config, {"output": output}), Location.of(output)
    seen, failures, is_finished = {}, 0, False
    while not is_finished:
        try:
            run_pipeline(settings)
            is_finished = True
        except DiscprojError as error:
            print(error, flush=True)
            failures += 1
            assert error.exit_status == 1 and failures <= outages.count
        outages.is_on, outages.coming = False, []
        before, seen = seen, commits(run)
        assert before.items() <= seen.items()
        for path, _ in [] if is_s3 else run.files():
            if path.endswith(".lock"):  # A lease lapses a minute after its process has ended.
                while not Client(f"hdfs://{address}").recover_lease((run / path).path):
                    pass
        outages.is_on = True
    print(f"{outages.count} outages stopped {failures} attempts, and no commit was lost")


if __name__ == "__main__":
    faulthandler.dump_traceback_later(600, exit=True)  # A hang says where it is.
    main(*sys.argv[1:])
