"""The model-written sentences from which the transformer learns."""

from pathlib import Path

from discproj_spark.models.transformer.transformer import LANGUAGES
from recipes.transformer.sentences import marked


def test_marks_give_offsets_into_the_bare_text():
    text = "[Zwar](Arg2-as-denier) müde, [aber](+) da, [weil](Reason) es eilt."
    assert marked(text) == [
        ("Comparison.Concession.Arg2-as-denier", [(0, 4), (11, 15)]),
        ("Contingency.Cause.Reason", [(20, 24)]),
    ]


def test_every_language_has_sentences_with_and_without_connectives():
    lines = (
        Path(__file__).parents[2].joinpath("recipes/transformer/everyday.tsv").read_text("utf-8")
    )
    rows = [line.split("\t") for line in lines.splitlines() if line[0] != "#"]
    found = {(lang, bool(marked(text))) for lang, text in rows}
    assert found == {(lang, has_one) for lang in LANGUAGES for has_one in (True, False)}
