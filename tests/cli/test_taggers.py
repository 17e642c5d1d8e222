import io
import json
from pathlib import Path

import pytest

from discproj_spark.resources import resource

TEXT = "We stayed home because it rained.\r\nIf it stops, then we will go to the café.\r\n"
GOLD = str(resource("sample", "gold"))
CASES = Path(__file__).parents[1] / "cases"


@pytest.fixture(autouse=True)
def text(tmp_path):
    (tmp_path / "a.txt").write_bytes(TEXT.encode())


def test_tag_reads_files_and_standard_input(discproj, monkeypatch):
    status, out, _ = discproj("tag", "--model", "en", "./a.txt")
    first = json.loads(out.splitlines()[0])
    assert (status, first["doc"], first["spans"]) == (0, "./a.txt", [[15, 22]])
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode("cp1252"))))
    assert discproj("tag", "--model", "en", "--encoding", "cp1252")[1] == out.replace(
        "./a.txt", "-"
    )


@pytest.mark.parametrize(
    ("format", "measure"), [("jsonl", "f1"), ("conllu", "f1"), ("disrpt", "disrpt_f1")]
)
def test_a_tagger_scores_100_on_its_own_output(discproj, tmp_path, format, measure):
    out = discproj("tag", "--model", "en", "--format", format, "a.txt")[1]
    (tmp_path / "gold").write_bytes(out.encode())
    assert json.loads(discproj("evaluate", "--model", "en", "--json", "gold")[1])[measure] == 100


@pytest.mark.parametrize("case", ["gold-crlf", "gold-twice"])
def test_gold_as_ted_mdb_has_it_is_one_document_that_scores_100(discproj, case):
    scores = json.loads(discproj("evaluate", "--model", "rules", "--json", str(CASES / case))[1])
    assert (scores["f1"], scores["arg1"], scores["arg2"]) == (100, 100, 100)
    assert scores["counts"] == {"documents": 1, "gold": 2, "tagged": 2, "correct": 2}


def test_the_result_names_the_split_and_what_was_skipped(discproj, tmp_path):
    def sentence(name, *words):
        marks = ["Conn=B-conn", *"_" * len(words)]
        rows = (
            f"{n}\t{word}" + "\t_" * 7 + f"\t{marks[n - 1]}\n" for n, word in enumerate(words, 1)
        )
        return f"# newdoc id = {name}\n{''.join(rows)}\n"

    (gold := tmp_path / "gold").mkdir()
    (gold / "x_train.conllu").write_text(sentence("learnt", "Yet", "so"))
    (gold / "x_test.conllu").write_text(sentence("a", "However", "no") + sentence("b", "___", "__"))
    scores = json.loads(discproj("evaluate", "--model", "rules", "--json", "gold")[1])
    assert (scores["split"], scores["f1"], list(scores["skipped"])) == ("test", 100, ["b"])
    first, second, *_ = discproj("evaluate", "--model", "rules", "gold")[1].splitlines()
    assert "split test" in first
    assert second.startswith("Skipped b: its text is masked")


def test_a_long_text_in_another_language_gets_a_warning(discproj):
    german, english = (str(resource("sample", f"sample.{lang}")) for lang in ("de", "en"))
    status, _, error = discproj("tag", "--model", "rules", german)
    assert (status, error.count("seems to be German, but the model tags English")) == (0, 1)
    assert discproj("tag", "--model", "rules", english)[2] == ""


def test_no_arguments_changes_nothing_else(discproj):
    full, bare = (
        list(map(json.loads, discproj("tag", "--model", "en", "a.txt", *option)[1].splitlines()))
        for option in ([], ["--no-arguments"])
    )
    assert (full[0]["arg1"], full[0]["arg2"]) == ([[0, 14]], [[23, 32]])
    assert bare == [each | {"arg1": [], "arg2": []} for each in full]


def test_a_trained_model_is_scored(discproj):
    assert discproj("train", GOLD, "--lang", "de", "--parser", "none", "--output", "one")[0] == 0
    assert json.loads(discproj("evaluate", "--model", "one", "--json", GOLD)[1])["f1"] > 70
    assert "DISRPT F1" in discproj("evaluate", "--model", "one", GOLD, "--errors", "2")[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tag", "--model", "en", "a.txt", "b.txt"], "b.txt does not exist"),
        (["tag", "--model", "xx", "a.txt"], "No model is shipped for xx"),
        (["tag", "--model", "en", "--encoding", "rot13", "a.txt"], "the encoding rot13 is unknown"),
        (["evaluate", "--model", "en", "a.txt"], "holds no gold"),
        (["evaluate", "--model", "rules", "--split", "test", GOLD], "no split test"),
        (["evaluate", "--model", "en", GOLD], "mostly in German, but the tagger is for English"),
        (["train", GOLD, "--lang", "x1", "--output", "m"], "no language code"),
        (["train", GOLD, "--lang", "de", "--from", "en", "--output", "m"], "tags en, not de"),
    ],
)
def test_bad_input_is_one_message_and_status_2(discproj, arguments, message):
    status, out, error = discproj(*arguments)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert message in error
