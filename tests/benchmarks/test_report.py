import runpy
import sys

import pytest

import browser


def test_the_page_is_built_opened_and_searched(sample_run, monkeypatch, capsys):
    if not browser.programs("chromium"):
        pytest.skip("chromium or its driver is not on PATH")
    monkeypatch.setattr(sys, "argv", ["report.py", str(sample_run)])
    runpy.run_module("benchmarks.report", run_name="__main__")
    _, *lines = capsys.readouterr().out.splitlines()
    figures = {name: float(rest.split()[0]) for name, rest in (line.split(": ") for line in lines)}
    assert list(figures) == ["build", "size", "open", "first search", "next search"]
    assert figures["size"] > 0
