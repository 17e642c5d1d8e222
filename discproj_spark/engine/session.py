"""Starting Spark: quietly on one machine, or as spark-submit has set it up."""

import logging
import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import pyspark
from py4j.protocol import Py4JJavaError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from discproj_spark.engine.application import is_application_master, is_submitted
from discproj_spark.errors import DiscprojError, InputError
from discproj_spark.files.hdfs import Hdfs
from discproj_spark.files.location import Location
from discproj_spark.files.s3 import S3
from discproj_spark.settings import SparkSettings

DELTA_EXTENSION = "io.delta.sql.DeltaSparkSessionExtension"
_S3_CONNECTOR = "org.apache.hadoop.fs.s3a.S3AFileSystem"
_OLDEST_JAVA = 17
_TASKS = "spark.discproj.tasks"
_SPARK_HOME = Path(pyspark.__file__).parent

_DEFAULTS = {
    "spark.app.name": "discproj",
    "spark.ui.showConsoleProgress": "false",
    # The Delta log names every file, so there is nothing to list in parallel.
    "spark.sql.sources.parallelPartitionDiscovery.threshold": "100000",
    "spark.sql.parquet.compression.codec": "zstd",
    "spark.executorEnv.OMP_NUM_THREADS": "1",
}
_ON_ONE_MACHINE = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    # The JVM only plans and schedules, which never repays its optimising compiler. Verifying the
    # bytecode of Spark's own classes would be a fifth of its start.
    "spark.driver.extraJavaOptions": "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 "
    "-XX:MetaspaceSize=256m -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote",
    "spark.python.daemon.module": "discproj_spark.engine.worker",
    # A class loader for each session asks the driver for every class that generated code names.
    "spark.sql.artifact.isolation.enabled": "false",
}

log = logging.getLogger(__name__)


def start_session(settings: SparkSettings, run: Location | None = None) -> SparkSession:
    """The running session or a new one, able to reach the run's folder."""
    spark = SparkSession.getActiveSession()
    if not spark:
        spark = _submitted(settings) if is_submitted() else _launched(settings, run)
    spark.conf.set(_TASKS, settings.partitions or 0)
    if has_delta(spark):
        # A commit carries its stage's stamp, so one that leaves a table empty matters too.
        spark.conf.set("spark.databricks.delta.skipRecordingEmptyCommits", "false")
        if run and isinstance(run.store, S3):
            _configure_s3(spark, run.store)
    if run and run.is_local and not str(spark.sparkContext.master).startswith("local"):
        _check_shared(spark, run)
    return spark


def task_count(spark: SparkSession, shards: int) -> int:
    """Enough tasks that no core waits long, and no more, since each has its overhead."""
    cores = spark.sparkContext.defaultParallelism
    fixed, rounds = int(spark.conf.get(_TASKS, "0") or 0), 1 + shards // (8 * cores)
    tasks = max(1, min(shards, fixed or cores * rounds))
    spark.conf.set("spark.sql.shuffle.partitions", tasks)
    return tasks


def has_delta(spark: SparkSession) -> bool:
    """Whether the session commits to Delta tables itself."""
    return DELTA_EXTENSION in (spark.conf.get("spark.sql.extensions", "") or "")


def _submitted(settings: SparkSettings) -> SparkSession:
    """A session in spark-submit's JVM, whose settings win over ours."""
    SparkContext._ensure_initialized()
    conf = _DEFAULTS | settings.conf | dict(SparkConf().getAll())
    if conf["spark.master"] == "yarn":
        # YARN has unpacked them. Spark would ship them again, from a path of the submitting host.
        conf["spark.archives"] = ""
    return _session(conf)


def _launched(settings: SparkSettings, run: Location | None) -> SparkSession:
    """A session in a JVM of our own, which writes to a log file instead of the terminal."""
    conf = _DEFAULTS | {
        "spark.master": settings.master,
        "spark.driver.memory": settings.driver_memory,
    }
    store, hidden = run.store if run else None, {}
    if settings.master.startswith("local"):
        conf |= _ON_ONE_MACHINE
        _ignore_the_machines_spark()
        if not (settings.delta_jars and isinstance(store, Hdfs)):
            names = {"HADOOP_CONF_DIR", "YARN_CONF_DIR"} & os.environ.keys()
            hidden = {name: os.environ.pop(name) for name in names}
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    os.environ.setdefault("SPARK_HOME", str(_SPARK_HOME))
    if settings.delta_jars:
        conf["spark.jars.packages"] = _delta_packages(store)
    conf |= settings.conf
    launch = SparkConf(loadDefaults=False).setAll([*conf.items()])
    with tempfile.NamedTemporaryFile(prefix="discproj-spark-", suffix=".log", delete=False) as file:
        log.info("Starting Spark, which logs to %s", file.name)
        try:
            if not SparkContext._gateway:
                gateway = launch_gateway(launch, {"stdout": file, "stderr": file})
                SparkContext._ensure_initialized(gateway=gateway)
            return _session(conf)
        except (PySparkException, Py4JJavaError, OSError) as error:
            _check_java()
            raise InputError(
                f"Spark did not start with the master {settings.master}. {file.name} says why. "
                "Check the [spark] settings, and the network if JARs had to be fetched."
            ) from error
        finally:
            os.environ.update(hidden)


def _delta_packages(store: S3 | Hdfs | None) -> str:
    """The Maven coordinates of the JARs that suit the installed Spark, and reach the store."""
    spark = ".".join(pyspark.__version__.split(".")[:2])
    delta = f"io.delta:delta-spark_{spark}_2.13:{version('delta-spark')}"
    hadoop = next(_SPARK_HOME.glob("jars/hadoop-client-api-*.jar")).stem.rpartition("-")[2]
    return f"{delta},org.apache.hadoop:hadoop-aws:{hadoop}" if isinstance(store, S3) else delta


def _ignore_the_machines_spark() -> None:
    """Another Spark, its defaults, its Python or a Connect server must not reach a local run."""
    for name in list(os.environ):
        if name.startswith(("SPARK_", "PYSPARK_")) and name != "SPARK_LOCAL_DIRS":
            del os.environ[name]
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"


def _session(conf: dict[str, str]) -> SparkSession:
    if _has_class(DELTA_EXTENSION):
        others = filter(None, conf.get("spark.sql.extensions", "").split(","))
        conf["spark.sql.extensions"] = ",".join(sorted({DELTA_EXTENSION, *others}))
        catalog = "org.apache.spark.sql.delta.catalog.DeltaCatalog"
        conf.setdefault("spark.sql.catalog.spark_catalog", catalog)
        conf.setdefault("spark.databricks.delta.snapshotPartitions", "2")
    return SparkSession.builder.config(map=dict(conf)).getOrCreate()


def _has_class(name: str) -> bool:
    assert SparkContext._jvm is not None
    loader = SparkContext._jvm.Thread.currentThread().getContextClassLoader()
    return bool(loader.getResource(name.replace(".", "/") + ".class"))


def _configure_s3(spark: SparkSession, store: S3) -> None:
    """Set in memory, since Spark's properties show in the list of processes and in its UI."""
    if not _has_class(_S3_CONNECTOR):
        assert SparkContext._jvm is not None
        release = SparkContext._jvm.org.apache.hadoop.util.VersionInfo.getVersion()
        raise InputError(
            "This Spark has Delta's JARs, which reach S3 through Hadoop, but no S3 connector. "
            f"Add org.apache.hadoop:hadoop-aws:{release} to --packages, or leave out Delta's JARs."
        )
    hadoop = spark.sparkContext._jsc.hadoopConfiguration()
    for key, value in store.hadoop_settings().items():
        hadoop.set(key, value)


def _check_shared(spark: SparkSession, run: Location) -> None:
    """Refuse a folder that goes with the driver's container, or that executors do not see."""
    advice = "Give an hdfs:// or s3:// address as the output, or a path that every machine mounts."
    if is_application_master() and Path(run.path).is_relative_to(Path.cwd().resolve()):
        raise InputError(f"YARN deletes {run} when the application ends. {advice}")
    run.make_folder()
    with tempfile.NamedTemporaryFile(dir=run.path, prefix=".") as probe:
        Path(probe.name).chmod(0o644)
        paths = spark.sparkContext.parallelize([probe.name] * spark.sparkContext.defaultParallelism)
        if not all(paths.map(os.path.exists).collect()):
            raise InputError(f"The executors do not see {run}. {advice}")


def _check_java() -> None:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=home and str(Path(home, "bin")))
    problem = f"JAVA_HOME ({home}) holds none" if home else "none is installed"
    if java:
        banner = subprocess.run([java, "-version"], capture_output=True, text=True, check=False)
        if found := re.search(r'version "(?:1\.)?(\d+)', banner.stderr):
            if int(found[1]) >= _OLDEST_JAVA:
                return
            problem = f"{java} is Java {found[1]}"
    raise DiscprojError(
        f"Spark needs Java {_OLDEST_JAVA} or later, and {problem}. Install it with "
        "`apt install openjdk-17-jre-headless` or `brew install openjdk@17`, and set JAVA_HOME."
    )
