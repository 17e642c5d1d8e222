#!/usr/bin/env bash
# Installs the servers that the cluster tests start, each in its own folder under .cluster/.
set -euo pipefail

# Airflow's Spark provider brings pyspark-client, which would overwrite pyspark's files in .venv.
.venv/bin/python -m venv --clear --without-pip .cluster/airflow
.venv/bin/uv pip install --quiet --python .cluster/airflow \
    'apache-airflow-core==3.3.2' 'apache-airflow-providers-apache-spark[cncf-kubernetes]==6.3.4'

mvn --quiet --batch-mode --file tests/cluster/pom.xml dependency:copy-dependencies \
    -DoutputDirectory="$PWD/.cluster/hadoop"

.venv/bin/python - <<'PYTHON'
import asyncio
import os

import rattler


async def install():
    system = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], ["seaweedfs"], virtual_packages=system)
    await rattler.install(records, ".cluster/seaweedfs", show_progress=False)


asyncio.run(install())
os._exit(0)  # A thread of rattler's that is still at work crashes Python's own shutdown.
PYTHON
