import os
import pickle
import re

import pytest
from filelock import Timeout

from discproj_spark.cli import main
from discproj_spark.errors import InputError
from discproj_spark.files.hadoop import cluster_settings
from discproj_spark.files.hdfs import Hdfs
from discproj_spark.files.location import Location
from discproj_spark.files.s3 import S3
from discproj_spark.tagging.loading import model_folder

ENDPOINT = "http://127.0.0.1:9"
HADOOP = "fs.s3a.bucket.runs."


@pytest.fixture(autouse=True)
def machine(monkeypatch, tmp_path):
    """A function that sets variables, on a machine that knows nothing of AWS or Hadoop."""
    for name in [n for n in os.environ if re.match("AWS_|HADOOP_|.*_PROXY$", n.upper())]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)

    def set_variables(**values):
        for name, value in values.items():
            monkeypatch.setenv(name, str(value))

    set_variables(HOME=tmp_path, AWS_EC2_METADATA_DISABLED="true", AWS_CONFIG_FILE="config")
    return set_variables


@pytest.mark.parametrize(
    ("address", "advice"),
    [
        ("dbfs:/x", "/dbfs/"),
        ("gs://bucket/x", "Give a path"),
        ("hdfs:/x", "HADOOP_CONF_DIR"),
        ("hdfs:///x", "HADOOP_CONF_DIR"),
        ("s3:/x", "no bucket"),
        ("s3://id:se/cret@bucket/x", "must not hold credentials"),
    ],
)
def test_an_address_that_is_not_understood_is_no_local_folder(address, advice):
    for read in (Location.of, model_folder):
        with pytest.raises(InputError, match=advice):
            read(address)


@pytest.mark.parametrize("output", ["dbfs:/x", "hdfs:/x"])
def test_such_an_output_stops_a_run_before_it_writes(output, tmp_path, capsys):
    with pytest.raises(SystemExit) as stop:
        main(["run", "--output", output])
    assert stop.value.code == 2
    assert output[:5] in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_paths_may_hold_colons(tmp_path):
    for text in ("a:b", "./hdfs:/x", "C:/x"):
        assert Location.of(text).path == str(tmp_path.resolve() / text)
    assert Location.of("file:/a%20b").path == Location.of("file:///a%20b").path == "/a b"


def test_a_lock_is_held_once_at_a_time(tmp_path):
    file = Location.of(tmp_path / "new" / "stage.lock")
    for _ in range(2):
        with file.lock(), pytest.raises(Timeout), file.lock():
            pass


def test_the_default_name_service_comes_from_hadoops_files(machine, tmp_path):
    for name, key, value in [
        ("core", "fs.defaultFS", "hdfs://main/"),
        ("hdfs", "dfs.ha.namenodes.main", "one,two"),
    ]:
        (tmp_path / f"{name}-site.xml").write_text(
            f"<configuration><property><name>{key}</name><value>{value}</value></property>"
            "<property><name>fs.s3a.secret.key</name><value>hush</value></property></configuration>"
        )
    machine(HADOOP_CONF_DIR=tmp_path)
    sent = pickle.dumps(Hdfs.configured("hdfs", ""))
    assert pickle.loads(sent).prefix == "hdfs://main"
    assert pickle.loads(sent).storage_options()["dfs.ha.namenodes.main"] == "one,two"
    assert b"hush" not in sent


def test_a_profile_reaches_all_three_clients_and_the_executors(machine, tmp_path):
    (tmp_path / "config").write_text(
        f"[profile work]\nregion = eu-west-1\nendpoint_url = {ENDPOINT}\n"
        "aws_access_key_id = my-id\naws_secret_access_key = hush\n"
    )
    machine(AWS_PROFILE="work")
    run = pickle.loads(pickle.dumps(Location.of("s3a://runs/out/")))
    (arrow,), delta, hadoop = (
        run.filesystem.__reduce__()[1],
        run.storage_options,
        run.store.hadoop_settings(),
    )
    for expected, *found in [
        ("eu-west-1", arrow["region"], delta["AWS_REGION"], hadoop[f"{HADOOP}endpoint.region"]),
        (
            ENDPOINT,
            arrow["endpoint_override"],
            delta["AWS_ENDPOINT_URL"],
            hadoop[f"{HADOOP}endpoint"],
        ),
        (
            "hush",
            arrow["secret_key"],
            delta["AWS_SECRET_ACCESS_KEY"],
            hadoop[f"{HADOOP}secret.key"],
        ),
    ]:
        assert found == [expected] * 3
    assert (str(run), run.for_spark) == ("s3://runs/out", "s3a://runs/out")
    assert "hush" not in repr(run)


@pytest.mark.parametrize(
    ("endpoint", "plain"),
    [(ENDPOINT, True), ("https://127.0.0.1:9", False), ("127.0.0.1:9", False), ("", False)],
)
def test_plain_http_only_where_the_endpoint_asks_for_it(machine, endpoint, plain):
    machine(AWS_ENDPOINT_URL=endpoint, AWS_REGION="eu-west-1")
    run = Location.of("s3://runs/out")
    assert (run.storage_options["AWS_ALLOW_HTTP"] == "true") == plain
    assert (run.store.hadoop_settings()[f"{HADOOP}connection.ssl.enabled"] == "false") == plain


def test_a_web_identity_is_left_to_each_client_to_renew(machine, tmp_path):
    (tmp_path / "token").write_text("token")
    machine(AWS_WEB_IDENTITY_TOKEN_FILE="token", AWS_ROLE_ARN="arn:aws:iam::1:role/runs")
    machine(AWS_ENDPOINT_URL=ENDPOINT)
    store = S3.configured("runs")
    assert not store.anonymous
    assert store.storage_options()["AWS_FORCE_CREDENTIAL_LOAD"] == "true"
    assert store.hadoop_settings()[f"{HADOOP}aws.credentials.provider"].endswith(
        "DefaultCredentialsProvider"
    )


@pytest.mark.parametrize(("profile", "cause"), [("role", "assumes a role"), ("typo", "typo")])
def test_a_profile_that_some_client_cannot_use_stops_the_run(machine, tmp_path, profile, cause):
    (tmp_path / "config").write_text(
        "[profile base]\naws_access_key_id = my-id\naws_secret_access_key = hush\n"
        "[profile role]\nrole_arn = arn:aws:iam::1:role/runs\nsource_profile = base\n"
    )
    machine(AWS_PROFILE=profile, AWS_ENDPOINT_URL=ENDPOINT)
    with pytest.raises(InputError, match=cause):
        Location.of("s3://runs/out")


@pytest.fixture
def cluster(monkeypatch):
    """A function that sets what spark-submit's JVM would have."""

    def configure(settings):
        for key, value in settings.items():
            monkeypatch.setitem(cluster_settings, key, value)

    return configure


def clients(bucket="runs"):
    """The settings of pyarrow, of deltalake and of Hadoop, the last without their prefix."""
    run = pickle.loads(pickle.dumps(Location.of(f"s3://{bucket}/data@v1")))
    prefix = f"fs.s3a.bucket.{bucket}."
    hadoop = {key.removeprefix(prefix): each for key, each in run.store.hadoop_settings().items()}
    return run.filesystem.__reduce__()[1][0], run.storage_options, hadoop


@pytest.mark.parametrize(
    ("endpoint", "region"),
    [
        ("s3.eu-central-1.amazonaws.com", "eu-central-1"),
        ("https://s3-us-gov-west-1.amazonaws.com", "us-gov-west-1"),
        ("s3.dualstack.cn-north-1.amazonaws.com.cn", "cn-north-1"),
        ("bucket.vpce-1a2b-x.s3.ap-southeast-2.vpce.amazonaws.com", "ap-southeast-2"),
        ("store.example:9000", "us-east-1"),
    ],
)
def test_a_regional_endpoint_names_the_region(cluster, endpoint, region):
    cluster({"fs.s3a.endpoint": endpoint})
    arrow, delta, hadoop = clients()
    assert arrow["region"] == delta["AWS_REGION"] == hadoop["endpoint.region"] == region


def test_a_buckets_own_settings_win(cluster, machine):
    machine(AWS_ACCESS_KEY_ID="mine", AWS_SECRET_ACCESS_KEY="hush", AWS_REGION="eu-west-1")
    cluster({"fs.s3a.endpoint": "all.example", "fs.s3a.access.key": "everyones"})
    own = {"endpoint": "127.0.0.1:9", "connection.ssl.enabled": "false", "access.key": "its"}
    own |= {"secret.key": "hush", "endpoint.region": "home"}
    cluster({f"fs.s3a.bucket.my.runs.{key}": value for key, value in own.items()})
    for bucket, expected in [
        ("my.runs", [ENDPOINT, "its", "home"]),
        ("other", ["https://all.example", "mine", "eu-west-1"]),
    ]:
        arrow, delta, hadoop = clients(bucket)
        assert [arrow["endpoint_override"], arrow["access_key"], arrow["region"]] == expected
        assert [delta[f"AWS_{k}"] for k in ("ENDPOINT_URL", "ACCESS_KEY_ID", "REGION")] == expected
        assert [hadoop["endpoint"], hadoop["access.key"], hadoop["endpoint.region"]] == expected


@pytest.mark.parametrize("source", ["environment", "hadoop"])
def test_a_proxy_reaches_all_three_clients(cluster, machine, source):
    machine(AWS_ENDPOINT_URL="https://store.example")
    if source == "environment":
        machine(https_proxy="http://me:p%40ss@127.0.0.1:9")
    else:
        proxy = {"host": "127.0.0.1", "port": "9", "username": "me", "password": "p@ss"}
        cluster({f"fs.s3a.proxy.{key}": value for key, value in proxy.items()})
    arrow, delta, hadoop = clients()
    keys, expected = ("host", "port", "username", "password"), ["127.0.0.1", "9", "me", "p@ss"]
    assert [str(arrow["proxy_options"][key]) for key in keys] == expected
    assert [hadoop[f"proxy.{key}"] for key in keys] == expected
    assert delta["proxy_url"] == "http://me:p%40ss@127.0.0.1:9"


def test_no_proxy_is_heeded(machine):
    machine(AWS_ENDPOINT_URL="https://store.example", https_proxy=ENDPOINT, no_proxy=".example")
    assert S3.configured("runs").proxy is None


@pytest.mark.parametrize(
    ("authority", "prefix"),
    [("node", "hdfs://node:8020"), ("node:9000", "hdfs://node:9000"), ("main", "hdfs://main")],
)
def test_a_name_node_has_port_8020_and_a_name_service_none(cluster, authority, prefix):
    cluster({"dfs.ha.namenodes.main": "one,two"})
    assert Hdfs.configured("hdfs", authority).prefix == prefix


@pytest.mark.parametrize(
    ("written", "umask"), [("", 0o022), ("007", 0o007), ("u=rwx,g=rx,o=", 0o027), ("ug=rwx", 0o007)]
)
def test_the_umask_in_either_notation(cluster, written, umask):
    cluster({"fs.permissions.umask-mode": written})
    assert Hdfs.configured("hdfs", "node").umask == umask


def test_hadoops_files_may_include_others_and_use_variables(machine, tmp_path):
    def properties(**values):
        return "".join(
            f"<property><name>{key}</name><value>{value}</value></property>"
            for key, value in values.items()
        )

    shared = properties(host="${env.RACK}-node", port="${env.UNSET_PORT:-9000}")
    (tmp_path / "shared.xml").write_text(f"<configuration>{shared}</configuration>")
    (tmp_path / "core-site.xml").write_text(
        '<configuration xmlns:xi="http://www.w3.org/2001/XInclude"><xi:include href="shared.xml"/>'
        '<xi:include href="optional.xml"><xi:fallback/></xi:include>'
        + properties(**{"fs.defaultFS": "hdfs://${host}:${port}"})
        + "</configuration>"
    )
    machine(HADOOP_CONF_DIR=tmp_path, RACK="r1")
    assert Hdfs.configured("hdfs", "").prefix == "hdfs://r1-node:9000"
