"""The DAG, run by Airflow in its own environment."""

import json
import os
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.cluster

RUN_THE_DAG = """
import json, runpy, sys
dag = runpy.run_path("jobs/dag.py")["dag"]
run = dag.test(run_conf={"config": sys.argv[1]})
graph = {task.task_id: sorted(task.upstream_task_ids) for task in dag.tasks}
json.dump({"state": run.state, "graph": graph}, open(sys.argv[2], "w"))
"""


def test_the_dag_gives_the_same_tables(processes, tmp_path, sample_run, results):
    config = tmp_path / "my run.toml"
    config.write_text('output = "out"\n')
    airflow = processes.project / ".cluster" / "airflow" / "bin"
    env = {
        "AIRFLOW_HOME": str(tmp_path / "airflow"),
        "AIRFLOW__CORE__DAGS_FOLDER": str(processes.project / "jobs"),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        "AIRFLOW_CONN_SPARK_DEFAULT": json.dumps({"conn_type": "spark", "host": "local[2]"}),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    processes.run(airflow / "airflow", "db", "migrate", env=env)
    processes.run(airflow / "python", "-c", RUN_THE_DAG, config, tmp_path / "dag.json", env=env)

    outcome = json.loads((tmp_path / "dag.json").read_text())
    assert outcome["state"] == "success"
    for stage in ("parse_source", "parse_target", "train_alignment"):
        assert outcome["graph"][stage] == ["tokenise"]
    assert results(tmp_path / "out") == results(sample_run)
