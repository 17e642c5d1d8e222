import re
import runpy
import sys


def test_each_scenario_gets_five_coverages(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["correspondence_intervals.py", "4"])
    runpy.run_module("benchmarks.correspondence_intervals", run_name="__main__")
    coverages = list(map(float, re.findall(r"([\d.]+)%", capsys.readouterr().out)))
    assert len(coverages) == 6 * 5
    assert sum(coverages) / len(coverages) > 80
