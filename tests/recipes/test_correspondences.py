import json

import pytest

from recipes.correspondences import main
from report_support import occurrences


def test_deviations_follow_from_the_readings(write_run, tmp_path, capsys):
    rows = occurrences(("but", "aber", 9), ("but", None, 3))
    for line, row in enumerate(rows["pairs"], 1):
        row["line"] = line
    run, output = write_run(tmp_path / "run", **rows), tmp_path / "deviations.json"
    verdicts = ["kept"] * 9 + ["alone", "alone", "no connective"]
    lines = [f"de\t{line}\ten\t2\t{verdict}\n" for line, verdict in enumerate(verdicts, 1)]
    readings = tmp_path / "readings.tsv"
    readings.write_text("lang\tline\tlanguage\tstart\tmodel_labelled_verdict\n" + "".join(lines))

    main([str(run), "--readings", str(readings), "--output", str(output)])
    assert "12 of the 12 readings" in capsys.readouterr().out
    # The rates are 0.5 / 10, 2.5 / 4 and, with no reading, 0.5 / 1.
    found = json.loads(output.read_text())
    assert (found["linked"], found["no counterpart"], found["unresolved"]) == (0.22, 0.48, 0.5)

    with pytest.raises(SystemExit):  # The shipped readings are of other runs.
        main([str(run), "--output", str(output)])
    assert json.loads(output.read_text()) == found
