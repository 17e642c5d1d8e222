"""The shipped models on text as people type and save it."""

import gzip
import string
from functools import cache
from itertools import islice

import pytest

import discproj_spark

load = cache(discproj_spark.load)


@pytest.mark.parametrize(
    ("lang", "text", "connective", "arg1"),
    [
        ("en", "It was thin.<br /><br />However, we stayed.", "However", ["It was thin"]),
        ("en", "It rained.&nbsp;However, we left.", "However", ["It rained"]),
        ("en", "It was wet. It rained.[1] However, we left.", "However", ["It rained"]),
        ("en", "It rained. ❤️But we left.", "But", ["It rained"]),
        ("en", "We left be-\ncause it rained.", "be-\ncause", ["We left"]),
        (
            "en",
            "We left\n\n2\n00:00:03,500 --> 00:00:05,000\nbecause it rained.",
            "because",
            ["We left"],
        ),
        ("fr", "Je sors parce qu&#39;il le faut.", "parce qu&#39;", ["Je sors"]),
        ("fr", "A moins que tu viennes, je reste.", "A moins que", ["je reste"]),
        ("it", "Piove molto. Pero' esco di casa.", "Pero'", ["Piove molto"]),
        ("es", "Era tarde—pero nos quedamos.", "pero", ["Era tarde"]),
        (
            "es",
            "Viajó a EE. UU. en mayo. Sin embargo, no firmó.",
            "Sin embargo",
            ["Viajó a EE. UU. en mayo"],
        ),
    ],
)
def test_the_connective_and_its_arg1(lang, text, connective, arg1):
    found = [(each.text, [text[a:b] for a, b in each.arg1]) for each in load(lang)(text)]
    assert found == [(connective, arg1)]


@pytest.mark.parametrize("lang", ["de", "es", "fr", "it", "nl", "pt"])
def test_capitals_lose_few_connectives(data, lang):
    with gzip.open(
        data / "bitext" / f"europarl.{lang}-en.{lang}.gz", "rt", encoding="utf-8"
    ) as file:
        lines = [" ".join(line.replace("ß", "ss").split()) for line in islice(file, 600)]
    usual, *recased = (
        {
            (row, each.spans)
            for row, found in enumerate(load(lang, arguments=False).pipe(texts))
            for each in found
        }
        for texts in (lines, *(map(f, lines) for f in (str.upper, str.title, string.capwords)))
    )
    assert len(usual) > 200
    assert max(len(usual - each) for each in recased) < 0.03 * len(usual)
