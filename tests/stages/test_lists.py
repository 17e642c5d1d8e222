import re
from types import SimpleNamespace

import pytest
from deltalake import DeltaTable

from discproj_spark.analysis.run import Run
from discproj_spark.api import ConnectiveTagger
from discproj_spark.errors import InputError
from discproj_spark.formats.lexicons.lists import read_lexicon
from discproj_spark.stages.lists import check_language, check_occurrence
from discproj_spark.stages.tag import english_tagger


@pytest.mark.parametrize("name", ["de.dimlex", "fr.lexconn", "pt.ldm-pt", "ru.dimlex", "tr.tcl"])
def test_a_list_is_checked_for_its_language(data, name):
    path = str(data / "lexicons" / f"{name}.xml")
    check_language(SimpleNamespace(lexicon=path, curated=None, lang=name[:2]))
    with pytest.raises(InputError, match="the run's language is Finnish"):
        check_language(SimpleNamespace(lexicon=path, curated=None, lang="fi"))


def test_a_list_of_which_almost_nothing_occurs_stops(tmp_path):
    (tmp_path / "list").write_text("".join(f"wort{'e' * n}\n" for n in range(30)))
    entries = read_lexicon(tmp_path / "list")
    with pytest.raises(InputError, match=r"Only 1 of the 30 entries .* worte; wortee"):
        check_occurrence("list", entries, {"wort"}, pairs=777)
    check_occurrence("list", entries, {"wort"}, pairs=20)
    check_occurrence("list", entries, {"wort", "worte", "wortee"}, pairs=777)


def test_the_listed_forms_are_counted(sample_run):
    text = "\n".join(Run(sample_run).column("SELECT target_text FROM pairs"))
    rows = DeltaTable(sample_run / "delta" / "listed").to_pyarrow_table().to_pylist()
    totals = {row["form"]: row["total"] for row in rows}
    for form in ["weil", "obwohl", "auch wenn"]:
        assert totals[form] == len(re.findall(rf"(?i)\b{form}\b", text))


def test_an_english_list_adds_forms_and_the_tagger_still_judges_its_own(tmp_path):
    words = ["and", "as", "for", "by the same logic"]
    entries = "".join(f"<entry><orths><orth>{word}</orth></orths></entry>" for word in words)
    (path := tmp_path / "en.xml").write_text(f"<dimlex>{entries}</dimlex>")
    model = english_tagger(SimpleNamespace(english_connectives=str(path), english_model="en"))
    tagger = ConnectiveTagger.of(model, arguments=False)
    found = tagger("Cats and dogs work as guards for us. By the same logic, geese can.")
    assert [each.text for each in found] == ["By the same logic"]
