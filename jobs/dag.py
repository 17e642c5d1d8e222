"""An Airflow 3 DAG with one spark-submit for each stage.

Airflow's environment needs only the Spark provider. The stages come from `stages.json`, which
`make docs` writes from the package's own list. docs/cluster.md shows the set-up.
"""

import json
import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

from airflow.providers.apache.spark.operators.spark_submit import SparkSubmitOperator
from airflow.sdk import DAG, Param

JOBS = Path(__file__).resolve().parent
WAITS_FOR: dict[str, list[str]] = json.loads((JOBS / "stages.json").read_text(encoding="utf-8"))

with DAG(
    "discproj",
    description="Project discourse connectives over a parallel corpus",
    schedule="@daily",
    start_date=datetime(2026, 1, 1, tzinfo=UTC),
    catchup=False,
    max_active_runs=1,
    default_args={"retries": 2, "retry_delay": timedelta(minutes=5)},
    params={
        "config": Param(
            os.environ.get("DISCPROJ_CONFIG", "/etc/discproj/run.toml"),
            type="string",
            description="The run's TOML file, as the Spark driver finds it.",
        )
    },
) as dag:
    tasks = {
        stage: SparkSubmitOperator(
            task_id=stage,
            name=f"discproj {stage}",
            application=str(JOBS / "pipeline.py"),
            application_args=["--stage", stage, "--", "{{ params.config }}"],
            properties_file=os.environ.get("DISCPROJ_SPARK_PROPERTIES"),
        )
        for stage in WAITS_FOR
    }
    for stage, earlier in WAITS_FOR.items():
        tasks[stage].set_upstream([tasks[name] for name in earlier])
