"""A run as a Spark application: what it takes from spark-submit, and what it owes to YARN.

pyspark is imported late, since the machine's PYTHONPATH may name another Spark's.
"""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from discproj_spark.errors import DiscprojError

log = logging.getLogger(__name__)


def is_submitted() -> bool:
    """Whether spark-submit started this process, and so a JVM is already waiting."""
    return "PYSPARK_GATEWAY_PORT" in os.environ


def is_application_master() -> bool:
    """Whether this is the driver in YARN's cluster mode, in a folder that goes when it ends."""
    return is_submitted() and "APPLICATION_WEB_PROXY_BASE" in os.environ


@contextmanager
def application() -> Iterator[None]:
    """Surrounds a whole run, from before its config is read."""
    if not is_submitted():
        _forget_other_pysparks()
        yield
        return
    from pyspark import SparkContext

    SparkContext._ensure_initialized()
    jvm = SparkContext._jvm
    _adopt_hadoop_settings(jvm)
    if is_application_master():  # A container has no home folder.
        os.environ.setdefault("XDG_CACHE_HOME", str(Path(".cache").absolute()))
    try:
        yield
    except DiscprojError as error:
        if is_application_master():
            _fail_on_yarn(jvm, error)
        raise


def _forget_other_pysparks() -> None:
    """Shell profiles often put `$SPARK_HOME/python` and its archives on PYTHONPATH."""

    def is_ours(entry: str) -> bool:
        path = Path(entry)
        is_archive = path.suffix == ".zip" and path.name.startswith(("pyspark", "py4j"))
        return not is_archive and not (path.name == "python" and (path / "pyspark").is_dir())

    sys.path[:] = filter(is_ours, sys.path)
    if entries := os.environ.get("PYTHONPATH"):
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(is_ours, entries.split(os.pathsep)))


def _adopt_hadoop_settings(jvm: Any) -> None:
    """Let our own clients reach HDFS and S3 as the cluster's Hadoop does."""
    from discproj_spark.files.hadoop import cluster_settings

    hadoop = jvm.org.apache.spark.deploy.SparkHadoopUtil.get().newConfiguration(jvm.SparkConf())
    cluster_settings.update(hadoop.getValByRegex(r"^(fs|dfs|hadoop\.(rpc|security))\."))
    users = jvm.org.apache.hadoop.security.UserGroupInformation
    if not users.isSecurityEnabled():
        user = os.environ.get("SPARK_USER") or users.getCurrentUser().getShortUserName()
        os.environ.setdefault("HADOOP_USER_NAME", user)


def _fail_on_yarn(jvm: Any, error: DiscprojError) -> None:
    """Put the message in the application's diagnostics, where spark-submit and Airflow read it.

    Spark would report only "User application exited with 2". It has no public way to say more,
    so this asks its ApplicationMaster, which must first have registered a SparkContext.
    """
    from py4j.protocol import Py4JError
    from pyspark import SparkConf, SparkContext

    message = f"discproj ended with status {error.exit_status}: {error}"
    log.error(message)  # The JVM may be gone before the command prints it.
    with suppress(Py4JError):
        SparkContext.getOrCreate(SparkConf().set("spark.archives", ""))  # YARN has unpacked them.
        name = "org.apache.spark.deploy.yarn.ApplicationMaster"
        companion = getattr(getattr(jvm, f"{name}$"), "MODULE$")
        master = getattr(companion, f"{name.replace('.', '$')}$$master")()
        failed = jvm.org.apache.hadoop.yarn.api.records.FinalApplicationStatus.FAILED
        master.finish(failed, error.exit_status, message)
