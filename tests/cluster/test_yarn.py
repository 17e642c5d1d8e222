"""Hadoop's own ResourceManager, NodeManager, NameNode and DataNode, and Airflow on top of them.

The tests submit as alice, while the containers run as whoever started the cluster.
"""

import gc
import json
import re
import shutil
from functools import partial
from pathlib import Path
from urllib.request import ProxyHandler, build_opener
from xml.etree import ElementTree
from zipfile import ZipFile

import pyspark
import pytest
from filelock import Timeout
from hdfs_native import Client

from discproj_spark.errors import DiscprojError
from discproj_spark.files import hdfs
from discproj_spark.files.hadoop import cluster_settings
from discproj_spark.files.location import Location
from discproj_spark.pipeline import stage_graph
from tests.cluster.outages import CUT, Relay

pytestmark = pytest.mark.cluster

SPARK = Path(pyspark.__file__).parent
CONFIG = "hdfs:///user/alice/run.toml"
# The pip package has no JARs where YARN looks, so a job starts only if these defaults are read.
SPARK_DEFAULTS = f"""
spark.yarn.jars local:{SPARK}/jars/*
spark.yarn.am.waitTime 600s
spark.executor.instances 1
spark.ui.enabled false
spark.yarn.report.interval 250ms
"""


def vendors_pyspark(folder):
    """The archives of a cluster whose pyspark has another version than the packed one."""
    ours, vendors = SPARK / "python/lib/pyspark.zip", folder / "pyspark.zip"
    with ZipFile(ours) as source, ZipFile(vendors, "w") as target:
        for name in source.namelist():
            suffix = b'\n__version__ += "+vendor"' * (name == "pyspark/version.py")
            target.writestr(name, source.read(name) + suffix)
    return f"{vendors},{next(ours.parent.glob('py4j-*.zip'))}"


class Cluster:
    """The running cluster, as a user's machine sees it."""

    def __init__(self, processes, folder):
        self.processes, self.folder = processes, folder
        (conf := folder / "conf").mkdir()
        (conf / "spark-defaults.conf").write_text(SPARK_DEFAULTS)
        server = processes.start(
            *["java", "--add-opens=java.base/java.lang=ALL-UNNAMED"],
            *["-cp", processes.project / ".cluster/hadoop/*"],
            *[Path(__file__).with_name("MiniCluster.java"), folder],
            cwd=folder,
        )
        processes.wait_for((conf / "core-site.xml").exists, server)
        properties = ElementTree.parse(conf / "core-site.xml").iter("property")
        self.settings = {each.findtext("name"): each.findtext("value") for each in properties}
        self.admin = Client(self.settings["fs.defaultFS"])
        self.admin.mkdirs("/user/alice", create_parent=True)
        self.admin.set_owner("/user/alice", "alice")
        self.env = {
            "HADOOP_CONF_DIR": str(conf),
            "HADOOP_USER_NAME": "alice",
            "SPARK_CONF_DIR": str(conf),
            "SPARK_HOME": str(SPARK),
            "PYSPARK_ARCHIVES_PATH": vendors_pyspark(folder),
            "DISCPROJ_CACHE": str(folder / "cache"),
        }
        # To save unpacking it for each application, most use the environment where it was built.
        python = processes.project / "dist/env/bin/python"
        packed = (processes.project / "conf/spark-cluster.properties").read_text()
        self.in_place = folder / "in-place.properties"
        self.in_place.write_text(f"{packed}\nspark.archives\nspark.pyspark.python {python}\n")

    def submit(self, *arguments, mode="cluster", options=(), properties=None, status=0):
        return self.processes.run(
            *[SPARK / "bin/spark-submit", "--master", "yarn", "--deploy-mode", mode, *options],
            *["--properties-file", properties or self.in_place, "--load-spark-defaults"],
            *["jobs/pipeline.py", *arguments],
            status=status,
        )

    def applications(self):
        """What the ResourceManager says of each, oldest first."""
        address = f"http://{self.settings['yarn.resourcemanager.webapp.address']}"
        with build_opener(ProxyHandler({})).open(f"{address}/ws/v1/cluster/apps") as answer:
            found = (json.load(answer)["apps"] or {}).get("app", [])
        return sorted(found, key=lambda application: application["id"])

    def driver_log(self):
        """What the last application's master printed."""
        files = self.folder.glob(f"**/*logDir*/{self.applications()[-1]['id']}/*_000001/std*")
        return "".join(file.read_text() for file in files)


@pytest.fixture(scope="module")
def yarn(processes, tmp_path_factory, small_config):
    cluster = Cluster(processes, tmp_path_factory.mktemp("yarn"))
    with pytest.MonkeyPatch.context() as patch:
        for name, value in cluster.env.items():
            patch.setenv(name, value)
        home = Location.of("hdfs:/user/alice")
        for path, _ in Location.of(small_config.parent).files():
            (home / path).write((small_config.parent / path).read_bytes())
        (home / "run.toml").write(b'output = "out"\n' + small_config.read_bytes())
        (home / "short.de").write(b"Nur eine Zeile.\n")
        corpus = b'corpus = { source = "in/a.en", target = "short.de" }'
        (home / "bad.toml").write(b'output = "bad"\n' + corpus)
        yield cluster


@pytest.fixture(scope="module")
def out(yarn):
    """A whole run in cluster mode, by the manual's command, with the packed environment."""
    yarn.submit(CONFIG, properties="conf/spark-cluster.properties")
    return Location.of("hdfs:/user/alice/out")


def delete_tree(folder):
    hdfs._client(folder.store).delete(folder.path, recursive=True)


def test_yarn_runs_from_hdfs_to_hdfs_as_one_machine_does(yarn, out, equals_small_run):
    copy = equals_small_run(out)
    versions = json.loads((copy / "run.json").read_text())["versions"]
    assert versions["pyspark"] == f"{pyspark.__version__}+vendor"
    assert {file.owner for file in yarn.admin.list_status(out.path, recursive=True)} == {"alice"}


def test_yarn_succeeds_with_nothing_to_do(yarn, out):
    def written():
        return {path: info.mtime for path, info in out.files() if not path.endswith(".lock")}

    before = written()
    yarn.submit(CONFIG)
    assert yarn.applications()[-1]["finalStatus"] == "SUCCEEDED"
    assert "Nothing to do" in yarn.driver_log()
    assert written() == before


def test_yarn_fails_on_bad_input_with_our_message(yarn):
    printed = yarn.submit("hdfs:/user/alice/bad.toml", status=1)
    application = yarn.applications()[-1]
    assert application["finalStatus"] == "FAILED"
    for text in (application["diagnostics"], printed):
        assert re.search(r"discproj ended with status 2: .*100 lines", text)


def test_yarn_refuses_an_output_that_would_go_with_the_container(yarn, small_config):
    yarn.submit("run.toml", options=["--files", small_config], status=1)
    assert re.search(r"YARN deletes .*/out when", yarn.applications()[-1]["diagnostics"])


def test_yarn_in_client_mode_resumes_a_stage(yarn, out, equals_small_run):
    lost = next(path for path, _ in out.files() if path.startswith("delta/tokens/shard="))
    (out / lost).delete()
    printed = yarn.submit(CONFIG, mode="client")
    assert re.search(r"into words: \d+ of \d+ shards are done already", printed)
    equals_small_run(out)


def test_a_yarn_run_is_queried_and_tags_where_it_lies(out, reads_as_small_run):
    reads_as_small_run("hdfs:/user/alice/out")


def test_hdfs_under_yarn_admits_one_run_at_a_time(yarn, later_commit_fails, monkeypatch):
    later_commit_fails(Location.of("hdfs:/user/alice/rivals"))
    monkeypatch.setattr(hdfs, "LEASE_SECONDS", 0)
    file = Location.of("hdfs:/user/alice/rivals/.discproj/align.lock")
    for _ in range(2):
        with file.lock(), pytest.raises(Timeout), file.lock():
            pass


def test_hdfs_under_yarn_names_what_is_wrong(yarn, processes):
    with pytest.raises(PermissionError, match="Permission denied: user=alice"):
        Location.of("hdfs:/user/bob/x").write(b"")
    (closed,) = processes.free_ports(1)
    with pytest.raises(DiscprojError, match=f"Cannot reach hdfs://127.0.0.1:{closed}") as failure:
        Location.of(f"hdfs://127.0.0.1:{closed}/x")
    assert failure.value.exit_status == 1


def test_hdfs_files_follow_the_umask(yarn, later_commit_fails, monkeypatch):
    monkeypatch.setitem(cluster_settings, "fs.permissions.umask-mode", "007")
    later_commit_fails(Location.of("hdfs:/user/alice/team/run"))
    found = yarn.admin.list_status("/user/alice/team", recursive=True)
    assert {(each.isdir, each.permission) for each in found} == {(True, 0o770), (False, 0o660)}


def test_brief_errors_of_hdfs_lose_no_commit(yarn, survives_outages, equals_small_run):
    survives_outages("/user/alice/shaky", yarn.settings["fs.defaultFS"].rpartition(":")[2])
    equals_small_run(Location.of("hdfs:/user/alice/shaky"))


@pytest.mark.parametrize("call", [b"addBlock", b"complete"])
def test_a_write_that_is_cut_off_fails_and_is_not_taken_up_again(yarn, call):
    calls, port = [], int(yarn.settings["fs.defaultFS"].rpartition(":")[2])

    def fault_for(request):
        calls.append(request)
        return CUT if call in request else None

    impatient = (("dfs.client.failover.max.attempts", "0"),)
    store = hdfs.Hdfs(f"hdfs://{Relay(port, fault_for).address}", impatient, "alice")
    with pytest.raises(OSError), store.filesystem().open_output_stream("/user/alice/cut") as file:
        file.write(b"content")
    del file
    gc.collect()
    assert call in calls[-1]
    assert sum(b"complete" in each for each in calls) == (call == b"complete")


@pytest.fixture(scope="module")
def run_dag(yarn, airflow, processes, tmp_path_factory):
    """Runs the DAG on YARN, with an application that lies apart from it."""
    job = shutil.copy(processes.project / "jobs/pipeline.py", tmp_path_factory.mktemp("job"))
    return partial(
        airflow,
        DISCPROJ_SPARK_PROPERTIES=str(yarn.in_place),
        DISCPROJ_APPLICATION=job,
        DISCPROJ_SPARK_OPTIONS=json.dumps({"conf": {"spark.yarn.tags": "nightly"}}),
    )


def test_the_dag_on_yarn_as_one_task(yarn, out, run_dag, equals_small_run):
    config = out.parent / "my run.toml"
    config.write(Location.of(CONFIG).read())
    for lost in ("delta/lexicon", "delta/correspondences", "parquet"):
        delete_tree(out / lost)
    outcome = run_dag(config, DISCPROJ_ONE_TASK="true")
    assert outcome["state"] == "success"
    assert outcome["tasks"]["run"]["assets"] == ["discproj_tables"]
    assert "nightly" in yarn.applications()[-1]["applicationTags"]
    equals_small_run(out)


def test_the_dag_on_yarn_with_a_task_for_each_stage(yarn, out, run_dag, equals_small_run):
    """Each application takes a while to start, so only the last two stages are really run."""
    delete_tree(out / "delta/correspondences")
    delete_tree(out / "parquet")
    outcome = run_dag(CONFIG, skipped="(?!(match|publish)$).*")
    assert outcome["state"] == "success"
    assert [each["name"] for each in yarn.applications()[-2:]] == [
        "discproj match",
        "discproj publish",
    ]
    tasks = outcome["tasks"]
    assert {name: task["after"] for name, task in tasks.items()} == {
        name: sorted(earlier) for name, earlier in stage_graph().items()
    }
    assert [name for name, task in tasks.items() if task["assets"]] == ["publish"]
    equals_small_run(out)


@pytest.mark.parametrize(("master", "mode"), [("yarn", "cluster"), ("local[1]", "client")])
def test_the_dag_on_yarn_or_locally_does_not_retry_bad_input(run_dag, master, mode):
    outcome = run_dag("hdfs:/user/alice/bad.toml", master=master, mode=mode)
    assert outcome["state"] == "failed"
    assert outcome["tasks"]["ingest"]["state"] == "failed"
    assert outcome["tasks"]["ingest"]["tries"] == 1
