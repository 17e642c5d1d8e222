import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from discproj_spark.text.document import Document, Parse
from discproj_spark.text.normalise import clean, normalise
from discproj_spark.text.tokenise import split_at_spaces, tokeniser


@pytest.mark.parametrize(
    ("word", "norm"),
    [("Daß", "dass"), ("WEIL", "weil"), ("d’", "d'"), ("u\u0308\u00adber", "über"), ("İse", "ise")],
)
def test_spellings_share_a_norm(word, norm):
    assert normalise(word) == norm


@pytest.mark.parametrize(
    "text",
    [
        "z.\u00a0B. weil es über",
        "z. B.  weil\tes über",
        "z. B. we\u00adil es u\u0308ber",
        "\ufeffz. B. weil\r\nes über\n",
    ],
)
def test_white_space_and_invisible_marks_change_no_token(text):
    assert tokeniser("de")(text).words == ["z.", "B.", "weil", "es", "über"]


def test_offsets_count_the_text_as_written():
    document = tokeniser("de")("\ufeffU\u0308ber,  da\u00adher")
    assert list(zip(document.starts, document.ends, strict=True)) == [(1, 6), (6, 7), (9, 15)]


@given(st.text("abü’ \t\n.,-(\u00ad\u00a0", max_size=30), st.sampled_from(["NFC", "NFD"]))
def test_tokens_cover_every_visible_character_once(text, form):
    text = unicodedata.normalize(form, text)
    document = tokeniser("de")(text)
    written = [text[start:end] for start, end in zip(document.starts, document.ends, strict=True)]
    assert list(map(clean, written)) == document.words
    assert "".join(document.words) == "".join(clean(text).split())


def test_a_language_without_rules_is_tokenised_too():
    assert tokeniser("qq")("Sawubona, mhlaba!").words == ["Sawubona", ",", "mhlaba", "!"]


def test_given_tokens_stay_as_they_are():
    assert split_at_spaces("don't z.B., x").words == ["don't", "z.B.,", "x"]


def test_sentences_follow_the_roots():
    parse = Parse([], [], [], [], heads=[1, 1, 1, 4, 4])
    document = Document("a b c d e", list("abcde"), [0, 2, 4, 6, 8], [1, 3, 5, 7, 9], parse)
    assert document.sentences == [range(3), range(3, 5)]
    assert document.spans([0, 1, 3]) == [(0, 3), (6, 7)]


def test_sentences_without_a_parse_follow_stops_and_blank_lines():
    document = tokeniser("it")("Titolo\n\nPiove. Resto\na casa.")
    assert document.sentences == [range(1), range(1, 3), range(3, 7)]
