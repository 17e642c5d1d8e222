"""The built wheel in a clean environment, used from outside the checkout."""

import json
import sys

import pytest

pytestmark = pytest.mark.cluster


def test_the_wheel_runs_and_tags(processes, tmp_path):
    discproj = processes.project / "dist" / "env" / "bin" / "discproj"
    assert "smoke test" in processes.run(discproj, "run", cwd=tmp_path)
    assert "weil" in (tmp_path / "out" / "lexicon.tsv").read_text(encoding="utf-8-sig")

    (tmp_path / "a.txt").write_text("Sie blieb daheim, weil es regnete.", encoding="utf-8")
    for model in ("de", "out"):
        found = json.loads(processes.run(discproj, "tag", "--model", model, "a.txt", cwd=tmp_path))
        assert (found["text"], found["spans"]) == ("weil", [[18, 22]])
    assert any(discproj.parents[1].glob("lib/*/site-packages/discproj_spark/py.typed"))


def test_the_sample_runs_on_the_lowest_versions_allowed(processes, tmp_path):
    uv, env = processes.discproj.with_name("uv"), tmp_path / "env"
    install = [uv, "pip", "install", "--quiet", "--python", env]
    processes.run(uv, "venv", "--python", sys.executable, env)
    processes.run(*install, "--resolution", "lowest-direct", "--requirements", "pyproject.toml")
    processes.run(*install, "--no-deps", *processes.project.glob("dist/*.whl"))
    printed = processes.run(env / "bin" / "discproj", "run", cwd=tmp_path)
    assert "smoke test" in printed
    assert "Warning" not in printed


def test_the_packed_environment_has_no_pytorch(processes):
    packages = next(processes.project.glob("dist/env/lib/*/site-packages"))
    assert (packages / "spacy").is_dir()
    assert not (packages / "torch").exists()
