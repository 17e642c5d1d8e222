import shutil
from pathlib import Path

import nbformat
import pyarrow.parquet as pq
import pytest
from nbclient import NotebookClient

from discproj_spark.analysis.run import Run
from discproj_spark.formats.lexicons.lists import read_lexicon

FOLDER = Path(__file__).parents[1] / "notebooks"


@pytest.fixture
def execute(sample_run, tmp_path, monkeypatch):
    """Runs a notebook on the sample and gives its text. It must be stored bare, and plot."""
    monkeypatch.setenv("DISCPROJ_RUN", str(sample_run))

    def call(name):
        notebook = nbformat.read(FOLDER / f"{name}.ipynb", as_version=4)
        assert not any(cell.get("outputs") for cell in notebook.cells)
        NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        assert any("image/png" in output.get("data", {}) for output in outputs)
        return "".join(o.get("text") or o["data"]["text/plain"] for o in outputs)

    return call


def test_the_papers_table(execute, sample_run):
    text = execute("1-paper-table")
    assert "smoke test" in text
    for system, precision in Run(sample_run).sql("SELECT system, precision FROM scores").fetchall():
        assert f"{system:<18} & {precision:5.1f}" in text


def test_translations(execute):
    assert "sondern" in execute("2-translations")


def test_the_study_on_the_sample(execute, tmp_path):
    assert "German only" in execute("4-added-and-dropped")
    assert (tmp_path / "added-and-dropped.pdf").read_bytes().startswith(b"%PDF")


def test_the_study_compares_the_two_directions(execute, sample_run, tmp_path, monkeypatch):
    run = shutil.copytree(sample_run, tmp_path / "run", ignore=shutil.ignore_patterns("delta"))
    pairs = pq.read_table(file := run / "parquet/pairs/pairs.parquet").drop("original_language")
    originals = ["en" if line % 2 else "de" for line in pairs["line"].to_pylist()]
    pq.write_table(pairs.append_column("original_language", [originals]), file)
    monkeypatch.setenv("DISCPROJ_RUN", str(run))
    added, dropped = Run(run).column("""
        SELECT 100 * avg((status = 'no counterpart')::INT) FROM correspondences
        JOIN pairs USING (pair_id) WHERE target_is_connective
        GROUP BY line % 2 ORDER BY line % 2 DESC
    """)
    expected = f"de: added less dropped is {added - dropped:+.1f} points"
    assert expected in execute("4-added-and-dropped")


def test_the_curated_list_can_be_given_to_a_run(execute, sample_run, tmp_path):
    execute("3-curating-a-lexicon")
    curated = {entry.connective for entry in read_lexicon(tmp_path / "curated.tsv")}
    assert curated == set(Run(sample_run).column("SELECT connective FROM lexicon"))
