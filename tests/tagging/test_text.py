from itertools import repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from discproj_spark.models.protocol import FormRule
from discproj_spark.models.storage import model_files, model_from
from discproj_spark.models.tagger import Tagger
from discproj_spark.tagging.text_tagger import ConnectiveTagger
from discproj_spark.text import blocks as raw
from discproj_spark.text.tokenise import tokeniser_name
from support import english_rules, tag_text

TAGGER = Tagger("de", None, {"deshalb": FormRule("deshalb")})


@pytest.fixture(scope="module", autouse=True)
def small_blocks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(raw, "BLOCK", 80)
        yield


@pytest.mark.parametrize("gap", [" ", "\r\n", "\n\n"])
def test_arg1_is_found_across_the_end_of_a_block(gap):
    text = gap.join(f"Deshalb fehlen {number} Leute." for number in range(30))
    found = tag_text(TAGGER, text)
    assert [[text[slice(*span)] for span in each.arg1] for each in found] == [
        [],
        *([f"Deshalb fehlen {number} Leute"] for number in range(29)),
    ]


@given(
    st.lists(
        st.sampled_from(["deshalb ", "Leute. ", "Wir ", "\r\n", "\n\n", "ü ", "  "]), max_size=150
    ),
    st.integers(1, 200),
)
def test_each_connective_is_found_once_wherever_chunks_end(pieces, size):
    text = "".join(pieces)
    chunks = (text[start : start + size] for start in range(0, len(text), size))
    found = [
        each for block in ConnectiveTagger.of(TAGGER).blocks(chunks) for each in block.annotations
    ]
    places = [start for start in range(len(text)) if text.startswith("deshalb", start)]
    assert [each.spans for each in found] == [((start, start + 7),) for start in places]
    assert found == tag_text(TAGGER, text)


@pytest.mark.parametrize("text", ["x" * 1000, "wort " * 200, " " * 1000])
def test_blocks_stay_bounded_without_sentence_ends(text, monkeypatch):
    monkeypatch.setattr(raw, "_CONTEXT", 40)
    blocks = list(ConnectiveTagger.of(TAGGER).blocks([text]))
    assert max(len(block.document.text) for block in blocks) <= 120
    assert "".join(block.document.text[block.start :] for block in blocks) == text


def wording(text, found):
    return [
        [" ".join(text[slice(*span)] for span in spans) for spans in (c.spans, c.arg1, c.arg2)]
        for c in found
    ]


@pytest.mark.parametrize("parser", ["none", "auto"])
@pytest.mark.parametrize(
    "marked",
    [
        "However,",
        "**However**,",
        "**However,**",
        "_However_,",
        "<b>However</b>,",
        "[However](a/b),",
    ],
)
def test_inline_markup_changes_nothing(marked, parser):
    text = f"It rained. {marked} we went out."
    found = tag_text(english_rules(argument_parser=parser), text)
    assert wording(text, found) == [["However", "It rained", "we went out"]]


@pytest.mark.parametrize(("gap", "found"), [("\n", ["If … then"]), ("\r\n \r\n", ["If"])])
def test_the_parts_of_a_connective_stay_within_a_paragraph(gap, found):
    tagger = ConnectiveTagger.of(english_rules())
    assert [each.text for each in tagger(f"If only{gap}then we left")] == found


def test_a_parser_for_arguments_sees_only_sentences_with_connectives(monkeypatch):
    tagger, seen = ConnectiveTagger.of(english_rules(argument_parser="auto")), []
    parse = tagger.argument_parser.parse
    monkeypatch.setattr(
        tagger.argument_parser, "parse", lambda all: parse(seen.append(d.words) or d for d in all)
    )
    text = "It froze. However, we left. If it thaws we will stay."
    assert wording(text, tagger(text)) == [
        ["However", "It froze", "we left"],
        ["If", "we will stay", "it thaws"],
    ]
    assert [words[0] for words in seen] == ["However", "If"]
    assert ConnectiveTagger.of(tagger.model, arguments=False).argument_parser is None


def test_endless_texts_are_tagged_as_they_come():
    tagger = ConnectiveTagger.of(TAGGER)
    assert len(next(tagger.pipe(repeat("Deshalb nicht.")))) == 1
    assert next(tagger.pipe(repeat(None))) == []


def test_a_stored_model_segments_as_it_learnt():
    model = Tagger("zh", None, {"而": FormRule("而")}, tokeniser=tokeniser_name("zh"))
    stored = model_from(model_files(model, ""), "here")
    assert [each.spans for each in tag_text(stored, "他来了，而且很早，而我没来。")] == [((9, 10),)]
