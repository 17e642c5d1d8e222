"""`train --from`, which fine-tunes the transformer. The gold is model-written."""

import json
import re
import subprocess
import sys

import pytest

from discproj_spark import load
from discproj_spark.cli import main
from discproj_spark.formats.annotated.gold import read_gold
from discproj_spark.resources import resource

pytestmark = pytest.mark.encoder

NAMES = ("Anna", "Ben", "Cem", "Dora", "Emil", "Finn")
REASON = "Contingency.Cause.Reason"


@pytest.fixture
def discproj(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        assert stop.value.code == 0
        return capsys.readouterr().out

    return run


def write_gold(folder, *rows):
    """Each row is a sentence's pattern, its connective if any, and that one's sense."""
    text, records = "", []
    for name in NAMES:
        for pattern, word, sense in rows:
            start, text = len(text), f"{text}{pattern.format(name)}\n"
            if word:
                first = text.index(word, start)
                spans = [[first, first + len(word)]]
                records.append({"doc": "a.txt", "text": word, "spans": spans, "sense": sense})
    (folder / "a.txt").write_text(text, "utf-8")
    (folder / "gold.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in records))
    return folder / "gold.jsonl"


def tagged(model, text):
    return {each.text: each.sense for each in load(model, arguments=False)(text)}


@pytest.mark.parametrize("start", ["de", "de-encoder"])
def test_gold_adds_and_removes_connectives_and_leaves_the_rest(discproj, tmp_path, start):
    gold = write_gold(
        tmp_path,
        ("Wir warten, pardauz {} schläft.", "pardauz", "Made.Up"),
        ("Wir gehen, obwohl {} ruft.", None, None),
        ("Wir gehen, wenn {} ruft.", "wenn", None),
    )
    printed = discproj("train", gold, "--lang", "de", "--from", start, "--output", tmp_path / "new")
    assert re.search(r"F1 on 2 held-back connectives: [\d.]+ before, 100.0 after", printed)
    texts = [f"Er liest, {word} Ida schläft." for word in ("pardauz", "obwohl", "weil", "wenn")]
    before, after = ([tagged(model, text) for text in texts] for model in (start, tmp_path / "new"))
    assert (list(before[1]), before[2]) == (["obwohl"], {"weil": REASON})
    assert after == [{"pardauz": "Made.Up"}, {}, *before[2:]]
    assert "It started from" in (tmp_path / "new" / "README.md").read_text("utf-8")


def test_an_adapted_small_model_tags_without_pytorch(discproj, tmp_path):
    gold = write_gold(tmp_path, ("Czekamy, bo {} śpi.", "bo", "Comparison.Contrast"))
    discproj("train", gold, "--lang", "pl", "--from", "pl", "--output", tmp_path / "new")
    code = f"""
import sys
import discproj_spark
[found] = discproj_spark.load("{tmp_path / "new"}")("Czytam, bo Ida śpi.")
print(found.sense, "torch" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.split() == ["Comparison.Contrast", "False"]


def test_a_model_of_any_kind_can_be_the_start(discproj, tmp_path):
    gold, one, two = resource("sample", "gold"), tmp_path / "one", tmp_path / "two"
    discproj("train", gold, "--lang", "de", "--parser", "none", "--output", one)
    discproj("train", gold, "--lang", "de", "--from", one, "--output", two)
    assert json.loads(discproj("evaluate", "--model", two, "--json", gold))["f1"] > 90


def test_three_chinese_talks_teach_three_others(data):
    from discproj_spark.evaluation.scores import evaluate
    from discproj_spark.training.gold import gold_documents
    from discproj_spark.training.transformer.adaptation import adapted

    talks = read_gold(data / "gold" / "ted-cdb")
    tagger = load("zh")
    new = adapted(tagger.model, gold_documents(talks[:3], tagger.analyser))
    before, after = (evaluate(each, talks[3:6]).exact.f1.value for each in (tagger.model, new))
    assert after >= before + 2
