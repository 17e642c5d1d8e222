import shutil

import pytest
from deltalake import DeltaTable

from discproj_spark.resources import resource


@pytest.fixture
def rerun(sample_run, tmp_path):
    """A copy of the finished sample run, to run again."""
    return shutil.copytree(sample_run, tmp_path / "out")


@pytest.fixture
def versions():
    def read(run):
        return {table.name: DeltaTable(table).version() for table in (run / "delta").iterdir()}

    return read


@pytest.fixture
def write_corpus(tmp_path):
    """Writes some lines of the sample as NAME.en and NAME.de."""

    def write(name, lines):
        for side in ("en", "de"):
            text = resource("sample", f"sample.{side}").read_text(encoding="utf-8")
            chosen = text.splitlines(keepends=True)[lines]
            (tmp_path / f"{name}.{side}").write_text("".join(chosen), encoding="utf-8")

    return write
