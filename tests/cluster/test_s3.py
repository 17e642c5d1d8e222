"""Input and output on a real S3 server."""

import json
import os
import secrets
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import pyarrow as pa
import pytest
from deltalake import DeltaTable
from pyarrow import fs

from cluster.outages import Relay
from discproj_spark.engine.data_files import write_file
from discproj_spark.engine.store import State, StoredTable
from discproj_spark.errors import DiscprojError, InputError
from discproj_spark.files.location import Location
from discproj_spark.schemas import tables

pytestmark = pytest.mark.cluster

KEY, SECRET = f"key{secrets.token_hex(8)}", f"secret{secrets.token_hex(8)}"


@pytest.fixture(scope="module")
def endpoint(processes, tmp_path_factory):
    """The address of a server with the bucket `runs`."""
    tmp_path = tmp_path_factory.mktemp("s3")
    identity = {"name": "test", "credentials": [{"accessKey": KEY, "secretKey": SECRET}]}
    (tmp_path / "s3.json").write_text(
        json.dumps({"identities": [identity | {"actions": ["Admin"]}]})
    )
    names = [
        f"{part}.port{grpc}"
        for part in ("s3", "master", "volume", "filer")
        for grpc in ("", ".grpc")
    ]
    ports = dict(zip(names, processes.free_ports(len(names)), strict=True))
    server = processes.start(
        *[processes.project / ".cluster/seaweedfs/bin/weed", "server", f"-dir={tmp_path}"],
        *["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-s3.port.iceberg=0"],
        *[
            "-s3",
            f"-s3.config={tmp_path}/s3.json",
            "-master.volumeSizeLimitMB=64",
            "-volume.max=40",
        ],
        *[f"-{name}={port}" for name, port in ports.items()],
        cwd=tmp_path,
    )
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    client = fs.S3FileSystem(
        access_key=KEY,
        secret_key=SECRET,
        region="us-east-1",
        endpoint_override=endpoint,
        allow_bucket_creation=True,
    )

    def has_bucket():
        with suppress(OSError):
            client.create_dir("runs")
            return True

    processes.wait_for(has_bucket, server)
    return endpoint


@pytest.fixture
def runs(endpoint, tmp_path, monkeypatch):
    """The bucket. Only a profile says where it is and how to sign, which Hadoop cannot read."""
    (tmp_path / "config").write_text(
        f"[profile work]\nregion = eu-west-1\nendpoint_url = {endpoint}\n"
        f"aws_access_key_id = {KEY}\naws_secret_access_key = {SECRET}\n"
    )
    for name in os.environ.keys() - {"AWS_EC2_METADATA_DISABLED"}:
        if name.startswith("AWS_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "none"))
    monkeypatch.setenv("AWS_PROFILE", "work")
    return Location.of("s3://runs")


def test_a_run_from_s3_to_s3(
    processes, runs, tmp_path, small_config, equals_small_run, reads_as_small_run
):
    for path, _ in Location.of(small_config.parent).files():
        (runs / path).write((small_config.parent / path).read_bytes())
    (logs := tmp_path / "logs").mkdir()
    env = {"TMPDIR": str(logs), "DISCPROJ_CACHE": str(tmp_path / "cache")}

    def discproj(*arguments):
        return processes.run(processes.discproj, *arguments, env=env)

    run = ["run", "s3://runs/run.toml", "--output", "s3a://runs/out"]
    printed = discproj(*run, "--stage", "ingest", "--set", "spark.delta_jars=true")
    pairs = runs / "out/delta/pairs"
    (commit,) = DeltaTable(str(pairs), storage_options=pairs.storage_options).history(1)
    assert commit["engineInfo"].startswith("Apache-Spark")

    printed += discproj(*run)
    assert printed.count("Reading the corpus") == 1
    copy = equals_small_run(runs / "out")
    assert "discproj tag --model s3://runs/out FILE" in printed
    reads_as_small_run("s3://runs/out", env)

    written = [copy / "run.json", copy / "report.html", *logs.glob("discproj-spark-*.log")]
    assert len(written) > 2
    for text in [printed, *(file.read_text() for file in written)]:
        assert KEY not in text
        assert SECRET not in text


def test_the_later_of_two_commits_to_s3_fails(runs, later_commit_fails):
    later_commit_fails(runs / "rivals")


def test_brief_errors_of_s3_lose_no_commit(runs, endpoint, survives_outages, equals_small_run):
    survives_outages("s3://runs/shaky", urlsplit(endpoint).port)
    equals_small_run(runs / "shaky")


@pytest.mark.parametrize("status", [403, 503])
def test_errors_on_a_checkpoint_leave_the_log_alone(runs, endpoint, monkeypatch, status):
    table = tables()["scores"]
    stored = StoredTable(runs / f"checkpoint-{status}", table)
    file = write_file(pa.Table.from_pylist([], table.file_schema), stored.location)
    stored.commit([file], State(stamp="whole", started=0))
    DeltaTable(str(stored.location), storage_options=runs.storage_options).create_checkpoint()
    before = [path for path, _ in stored.location.files()]

    def fault_for(request):
        return status if b"checkpoint.parquet" in request else None

    with Relay(urlsplit(endpoint).port, fault_for) as relay, monkeypatch.context() as patch:
        patch.setenv("http_proxy", f"http://{relay.address}")
        for name in ("no_proxy", "NO_PROXY"):
            patch.delenv(name, raising=False)
        with pytest.raises((DiscprojError, OSError)) as failure:
            StoredTable(Location.of(f"s3://runs/checkpoint-{status}"), table)
        relay.shutdown()
    assert not isinstance(failure.value, InputError)
    assert [path for path, _ in stored.location.files()] == before
    assert StoredTable(runs / f"checkpoint-{status}", table).state.stamp == "whole"


def test_spark_submits_settings_for_a_bucket_win(processes, runs, endpoint, small_config, tmp_path):
    wrong = dict.fromkeys(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"], "wrong")
    own = {"endpoint": endpoint, "access.key": KEY, "secret.key": SECRET}
    (properties := tmp_path / "spark.properties").write_text(
        "spark.ui.enabled false\n"
        + "".join(f"spark.hadoop.fs.s3a.bucket.runs.{key} {each}\n" for key, each in own.items())
    )
    processes.run(
        *[Path(sys.executable).with_name("spark-submit"), "--master", "local[1]"],
        *["--properties-file", properties, "jobs/pipeline.py", small_config],
        *["--output", "s3a://runs/submitted", "--stage", "ingest"],
        env={"PYSPARK_PYTHON": sys.executable} | wrong,
    )
    assert StoredTable(runs / "submitted", tables()["pairs"]).rows == 200
