from benchmarks import commands


def test_each_query_is_timed(sample_run, monkeypatch, capsys):
    queries = [each for each in commands.COMMANDS if each[0] != "run"]  # That one would write.
    monkeypatch.setattr(commands, "COMMANDS", queries)
    commands.main(str(sample_run))
    seconds = {
        name: float(s) for name, s, _ in map(str.split, capsys.readouterr().out.splitlines())
    }
    assert list(seconds) == ["examples", "translations", "shifts", "sample", "sql"]
    assert min(seconds.values()) > 0
