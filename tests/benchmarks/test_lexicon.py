import re

from benchmarks.lexicon import main
from discproj_spark.resources import resource


def test_the_samples_lexicon_is_scored_against_its_list_and_gold(sample_run, capsys):
    given = resource("sample", "connectives.txt"), resource("sample", "gold", "gold.jsonl")
    main(str(sample_run), *map(str, given))
    printed = capsys.readouterr().out
    entries = len((sample_run / "lexicon.tsv").read_text("utf-8").splitlines()) - 1
    assert f"lexicon: {entries} entries" in printed
    found, frequent = re.findall(r"frequent entries: (\d+) of (\d+)", printed)[-1]
    assert int(found) > 0.8 * int(frequent)
    assert 0 < float(re.findall(r"connective_rate: mean error (\S+)", printed)[0]) < 0.5
