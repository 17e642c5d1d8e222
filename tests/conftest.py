import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """Other people's corpora, gold and lexicons, which the repository does not hold."""
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("DISCPROJ_TEST_DATA", default))
    if not folder.is_dir():
        pytest.skip("real data is absent: set DISCPROJ_TEST_DATA to its folder")
    return folder.resolve()


@pytest.fixture(scope="session")
def spark():
    """One real Spark session, started by the first test that asks for it."""
    from discproj_spark.spark.session import start_session
    from discproj_spark.spark.settings import SparkSettings

    session = start_session(SparkSettings(master="local[2]"))
    session.conf.set("spark.sql.shuffle.partitions", 2)
    yield session
    session.stop()
