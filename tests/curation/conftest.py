"""One run of 8,000 real Dutch pairs, which the tests of curation share."""

import csv
import gzip
from itertools import islice

import pytest

from discproj_spark.cli import main


@pytest.fixture(scope="session")
def discproj():
    def command(*words, status=0):
        with pytest.raises(SystemExit) as ended:
            main(list(map(str, words)))
        assert ended.value.code == status

    return command


@pytest.fixture(scope="session")
def corpus(data, tmp_path_factory):
    """The options that name it."""
    folder = tmp_path_factory.mktemp("dutch")
    for lang in ("en", "nl"):
        with gzip.open(data / "bitext" / f"europarl.nl-en.{lang}.gz") as lines:
            (folder / f"corpus.{lang}").write_bytes(b"".join(islice(lines, 8000)))
    files = ["--source", folder / "corpus.en", "--target", folder / "corpus.nl"]
    return [*files, "--set", "training.systems=best-induced", "--set", "encoder.pairs=1000"]


@pytest.fixture(scope="session")
def dutch_run(corpus, discproj, spark, tmp_path_factory):
    """Tests must not change it."""
    folder = tmp_path_factory.mktemp("dutch") / "run"
    discproj("run", *corpus, "--output", folder)
    return folder


@pytest.fixture(scope="session")
def sheet():
    """A table as rows by headword, or such rows saved as a spreadsheet in Europe saves them."""

    def read_or_save(path, rows=None):
        if rows is None:
            with path.open(encoding="utf-8-sig", newline="") as file:
                return {row["connective"]: row for row in csv.DictReader(file, delimiter="\t")}
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            header = dict.fromkeys(name for row in rows.values() for name in row)
            writer = csv.DictWriter(file, header, delimiter=";")
            writer.writeheader()
            writer.writerows(rows.values())
        return path

    return read_or_save
