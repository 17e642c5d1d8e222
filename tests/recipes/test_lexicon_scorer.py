import json
import re
import shutil

from discproj_spark.lexicon.scorer import read_scorer
from discproj_spark.resources import resource
from recipes.lexicon_scorer import main


def test_a_held_out_scorer_has_not_seen_its_languages_lexicon(sample_run, tmp_path, capsys):
    # The sample, and a copy that passes for Dutch.
    copy = shutil.copytree(sample_run, tmp_path / "nl")
    (copy / "run.json").write_text(json.dumps({"settings": {"lang": "nl"}}))
    listed = resource("sample", "connectives.txt").read_text("utf-8")

    def fitted(name, german):
        (folder := tmp_path / name).mkdir()
        (folder / "de.txt").write_text(german, "utf-8")
        (folder / "nl.txt").write_text(listed, "utf-8")
        options = ["--output", folder / "out" / "all.json", "--held-out", folder / "out"]
        main(list(map(str, [folder, sample_run, copy, *options])))
        return [read_scorer(str(folder / "out" / f"{n}.json")).trees for n in ("all", "de")]

    every, without_german = fitted("whole", listed)
    assert float(re.findall(r"recall (\S+)%", capsys.readouterr().out)[0]) > 80
    other_every, other_without = fitted("short", "weil\nund\n")
    assert without_german == other_without
    assert every != other_every
