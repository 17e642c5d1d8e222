"""Text as people really write and save it gives the words and sentences of the plain text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from discproj_spark.text.analyser import Analyser
from discproj_spark.text.markup import without_markup
from discproj_spark.text.matcher import Matcher
from discproj_spark.text.spelling import Speller

SUBRIP = """\ufeff1
00:00:01,000 --> 00:00:03,000
<i>We stayed in</i>

2
00:00:03,500 --> 00:00:05,000 X1:40 X2:600
{\\an8}because it rained

3
00:00:05,500 --> 00:00:07,000
<font color="#ffff00">-But it held.</font>
"""
WEBVTT = """WEBVTT - a talk
Kind: captions

NOTE because it is
a test

intro
00:01.000 --> 00:03.000 align:start position:10%
<v Roger Bingham>We <00:01.500><c.loud>stayed</c> in

00:03.500 --> 00:05.000
because it rained

01:00:05.500 --> 01:00:07.000
-But it held.
"""
PAGE = """<!DOCTYPE html><html><head><title>A title</title><style>p { color: red }</style>
<script type="module">if (a < b) { while (c) {} }</script></head><body><!-- so -->
<ul class='x y'><li>One</li><li>Two <img src="a.png" alt="a > b"/></li></ul>
<P>It rained.<sup><a href="#n">12</a></sup> <EM>How</EM>ever, no.</P></body></html>"""


def read(lang, text, speller=None):
    (document,) = Analyser(lang, speller=speller or Speller())([text])
    return " | ".join(" ".join(document.words[s.start : s.stop]) for s in document.sentences)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Thin<br /><br />yet,<br>Al was<BR/>good<br>But no", "Thin | yet , Al was good | But no"),
        (PAGE, "A title | One | Two | It rained . | However , no ."),
        ("Wet.&nbsp;So,&#xA0;d&eacute;j&#224; R&amp;amp;D &x;", "Wet . | So , déjà R&D & x ;"),
        ("If a < b and c > d, or x<y and z>w", "If a < b and c > d , or x < y and z > w"),
        *((cues, "We stayed in because it rained | - But it held .") for cues in (SUBRIP, WEBVTT)),
        (SUBRIP.replace("\n", "\r\n"), "We stayed in because it rained | - But it held ."),
        ("Wet.¹² So,³ m² left.[1][2] But.[^3]", "Wet . | So , m² left . | But ."),
        ("It rained.4 Yet", "It rained . | Yet"),
        ("We left be-\ncause, al\u00ad\r\n  though", "We left because , although"),
        ("We left BE-\nFORE", "We left BEFORE"),
        ("-wet.\n-so what", "wet . | so what"),
        ("\x1b[1;31mYet\x1b[0m, no\0\0", "Yet , no"),
        ("It is wet -\nso we left", "It is wet - so we left"),
    ],
)
def test_what_is_no_text_gives_no_words(text, words):
    assert read("en", text) == words


@pytest.mark.parametrize(
    ("text", "tokens", "written"),
    [
        ("&Agrave; moins qu&#39;il", (0, 1, 2), ["&Agrave; moins qu&#39;"]),
        ("Il part, ce-\npendant.", (3,), ["ce-\npendant"]),
        (SUBRIP, (1, 2, 3, 4), ["stayed in", "because it"]),
    ],
)
def test_spans_hold_the_text_as_written(text, tokens, written):
    (document,) = Analyser("fr")([text])
    assert [text[start:end] for start, end in document.spans(tokens)] == written


MARKUP = ["<p>", "<br>", "<b>", "<", ">", "&amp;", "&shy;", "&", "00:01.000", " --> ", "**", "[1]"]


@given(st.lists(st.sampled_from([*MARKUP, *"aB-.¹ \n"])).map("".join))
def test_hiding_markup_moves_no_letter(text):
    shown = without_markup(text)
    assert all(new == old for new, old in zip(shown, text, strict=True) if new.isalpha())


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("es", "Vino Ana. COMO LLOVÍA, VOLVIMOS.", "Vino Ana . | Como llovía , volvimos ."),
        ("fr", "Je Sors Parce Qu'il Pleut.", "Je sors parce qu' il pleut ."),
        ("en", "Stocks Fall Hard as Rates Rise", "Stocks fall hard as rates rise"),
        ("en", "It was LATE BUT THEY STAYED THERE.", "It was late but they stayed there ."),
        ("tr", "İŞ VAR, AYRICA İYİ.", "İş var , ayrıca iyi ."),
        ("en", "I met John Smith and Mary Jones.", "I met John Smith and Mary Jones ."),
        ("en", "The EU and NATO agree.", "The EU and NATO agree ."),
        ("de", "Wind und Regen in Bonn und Köln", "Wind und Regen in Bonn und Köln"),
        ("zh+jieba", "我们用Python和Java。", "我们 用 Python 和 Java 。"),
    ],
)
def test_capitals_and_title_case_become_sentence_case(lang, text, words):
    assert read(lang, text) == words


@pytest.mark.parametrize(
    ("lang", "forms", "text", "words"),
    [
        ("it", "perché però", "Pero' perchè perche perche' no", "Però perché perché perché no"),
        ("de", "während", "waehrend wahrend", "während während"),
        ("fr", "entre-temps", "entre-\ntemps", "entre-temps"),
        ("pl", "ponieważ", "poniewaz", "ponieważ"),
        ("ar", "أيضاً", "وَقَالَ أيضًا", "وقال أيضا"),
        ("fr", "où supposé", "ou je suppose", "ou je suppose"),
        ("pt", "e é", "é e", "é e"),
        ("es", "cuando", "cuándo", "cuándo"),
        ("vi", "nhưng", "những", "những"),
    ],
)
def test_accents_are_restored_unless_they_tell_two_words_apart(lang, forms, text, words):
    assert read(lang, text, Speller(forms.split(), known=["je", "suppose"])) == words


def test_with_no_known_words_only_capitals_get_their_accents():
    assert read("el", "ΝΑΙ, ΟΜΩΣ ΟΧΙ.", Speller(["όμωσ"])) == "Ναι , όμως οχι ."
    assert read("fr", "je suppose que", Speller(["supposé que"])) == "je suppose que"


@pytest.mark.parametrize(
    ("lang", "form", "text", "count"),
    [
        ("fr", "à moins que", "A moins que tu viennes, à moins que non", 2),
        ("fr", "à moins que", "Il a moins que toi", 0),
        ("it", "è", "E poi", 0),
        ("ar", "أيضاً", "أيضًا أيضاً أيضا ايضا", 4),
        ("ar", "إن", "أن", 0),
        ("fa", "ولی", "ولي", 1),
    ],
)
def test_everyday_spellings_match(lang, form, text, count):
    assert Matcher([form]).find(Analyser(lang).batch([text])).forms.tolist() == [0] * count
