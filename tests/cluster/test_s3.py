"""Input and output on a real S3 server."""

import json
import secrets
from contextlib import suppress

import pytest
from pyarrow import fs

from discproj_spark.resources import resource

pytestmark = pytest.mark.cluster

KEY, SECRET = f"key{secrets.token_hex(8)}", f"secret{secrets.token_hex(8)}"


@pytest.fixture
def s3(processes, tmp_path):
    """A client of a server with the bucket `runs`, and the variables that name the server."""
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
    return client, {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }


def test_a_run_from_s3_to_s3(processes, s3, tmp_path, sample_run, results):
    client, env = s3
    for side in ("en", "de"):
        file = resource("sample", f"sample.{side}")
        fs.copy_files(str(file), f"runs/in/{file.name}", destination_filesystem=client)
    (logs := tmp_path / "logs").mkdir()
    env |= {"TMPDIR": str(logs), "DISCPROJ_CACHE": str(tmp_path / "cache")}
    run = [
        *[processes.discproj, "run", "sample", "--output", "s3a://runs/out"],
        *["--source", "s3://runs/in/*.en", "--target", "s3a://runs/in/*.de"],
        *["--lexicon", resource("sample", "connectives.txt")],
        *["--gold", resource("sample", "gold", "gold.jsonl")],
    ]
    printed = processes.run(*run, "--stage", "ingest", env=env)

    rivals = [processes.start(*run, "--stage", "tokenise", env=env) for _ in range(2)]
    winner, loser = sorted(rivals, key=lambda rival: rival.wait())
    processes.finish(winner)
    assert "Another run changed s3://runs/out/delta/tokens" in processes.finish(loser, status=1)

    printed += processes.run(*run, env=env)
    query = [processes.discproj, "sql", "s3://runs/out", "select count(*) from pairs"]
    assert "777" in processes.run(*query, env=env)
    (copy := tmp_path / "copy").mkdir()
    fs.copy_files("runs/out", str(copy), source_filesystem=client)
    ours, expected = results(copy), results(sample_run)
    for name in (name for name in expected if not name.endswith("README.md")):
        assert ours[name] == expected[name], name

    written = [copy / "run.json", copy / "report.html", *logs.glob("discproj-spark-*.log")]
    assert len(written) > 2
    for text in [printed, *(file.read_text() for file in written)]:
        assert KEY not in text
        assert SECRET not in text
