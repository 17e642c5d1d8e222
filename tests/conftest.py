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
