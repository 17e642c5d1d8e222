import shlex

import pytest

from discproj_spark.cli.summary import print_summary
from discproj_spark.config import load_config
from discproj_spark.tagging.loading import model_folder


@pytest.mark.parametrize("name", ["de", "Anna's run"])
def test_the_printed_command_names_the_runs_own_tagger(
    sample_run, tmp_path, monkeypatch, capsys, name
):
    (tmp_path / name).symlink_to(sample_run)
    monkeypatch.chdir(tmp_path)
    print_summary(load_config(None, {"output": name}))
    (line,) = (line for line in capsys.readouterr().out.splitlines() if line.startswith("Tagger:"))
    *_, model, _ = shlex.split(line)
    assert model_folder(model).samefile(sample_run / "models" / "best")
