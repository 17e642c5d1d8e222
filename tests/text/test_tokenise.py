import subprocess
import sys
import unicodedata
from functools import cache

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from discproj_spark.text import tokenise
from discproj_spark.text.document import Document, Parse
from discproj_spark.text.normalise import clean, normalise
from discproj_spark.text.tokenise import (
    split_at_spaces,
    tokeniser,
    tokeniser_name,
    tokeniser_version,
)

blank = cache(spacy.blank)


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


@given(
    st.lists(st.sampled_from([*"B.,('/ ", "z-B", "EE", "! ", " don't", " l'", "http://a.b", ":)"]))
)
@pytest.mark.parametrize("lang", ["en", "es", "id"])
def test_tokens_are_spacys_for_each_stretch_alone(lang, pieces):
    text = "".join(pieces)
    expected = [token.text for stretch in text.split() for token in blank(lang)(stretch)]
    assert tokeniser(lang)(text).words == expected


@pytest.mark.parametrize(
    ("lang", "words"),
    [
        ("es", "-|Pero"),
        ("es", "--|Pero"),
        ("es", "-|aunque"),
        ("es", "tarde|—|pero"),
        ("es", "ir|,|—|pero"),
        ("es", "tarde|.|¿|Pero"),
        ("fr", "tard|–|qu'|il"),
        ("en", "cold|.|however"),
        ("en", "late|.|so"),
        ("en", "late|!|but"),
        ("en", "late|...|but"),
        ("en", "❤|\ufe0f|But"),
        ("pl", "👍|🏽|Ale"),
        ("ur", "تھے|۔|لیکن"),
        ("ar", "أيضًا|."),
        ("nl", "-verplichtingen"),
        ("pt", "-se"),
        ("pt", "sapo.com"),
        ("en", "notes.txt"),
        ("en", "https://a.org/cold.however"),
        ("de", "1990–1995"),
    ],
)
def test_a_missing_space_hides_no_word(lang, words):
    assert tokeniser(lang)(words.replace("|", "")).words == words.split("|")


@pytest.mark.parametrize(
    "text", ["Entre\u2011temps qu‘il", "\u202aEntre\u2010temps qu`il\u202c", "Entre-temps qu’il"]
)
def test_hyphens_and_apostrophes_are_plain(text):
    assert tokeniser("fr")(text).words == ["Entre-temps", "qu'", "il"]


def test_a_tokeniser_forgets_words(monkeypatch):
    monkeypatch.setattr(tokenise, "_CACHED", 100)
    ours = tokenise.Tokeniser("de")
    before = len(ours._rules.vocab.strings)
    for n in range(300):
        assert ours(f"weil (Nr{n}),").words == ["weil", "(", f"Nr{n}", ")", ","]
    assert ours._tokens_of.cache_info().currsize == 100
    assert len(ours._rules.vocab.strings) == before


def test_half_a_character_is_a_token():
    assert tokeniser("en")("so \ud83d it").words == ["so", "\ufffd", "it"]


def test_a_language_without_rules_is_tokenised_too():
    assert tokeniser("qq")("Sawubona, mhlaba!").words == ["Sawubona", ",", "mhlaba", "!"]


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("fr", "Anti-âge, dit-il, arc-en-ciel", "Anti-âge , dit -il , arc-en-ciel"),
        ("id", "anak-anak, Jan. 5", "anak-anak , Jan. 5"),
        ("ko", "그러나 비가 왔다.", "그러나 비가 왔다 ."),
        ("vi", "Tuy nhiên, trời mưa.", "Tuy nhiên , trời mưa ."),
    ],
)
def test_rules_that_spacy_loads_slowly_or_not_at_all(lang, text, words):
    assert tokeniser(lang)(text).words == words.split()


@pytest.mark.skipif(sys.platform == "darwin", reason="thinc asks PyTorch for Apple's GPU")
def test_pytorch_is_imported_only_when_thinc_uses_it(tmp_path):
    (tmp_path / "torch.py").write_text("def device(name): return f'device {name}'")
    program = """
import sys
from discproj_spark.text.tokenise import tokeniser
tokeniser("de")("Ja.")
print("torch" in sys.modules)
import thinc.api
print(thinc.api.get_torch_default_device())"""
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert done.stdout.decode().splitlines() == ["False", "device cpu"]


def test_given_tokens_stay_as_they_are():
    assert split_at_spaces("don't z.B., x").words == ["don't", "z.B.,", "x"]


def test_sentences_follow_the_roots():
    parse = Parse([], [], [], [], heads=[1, 1, 1, 4, 4])
    document = Document("a b c d e", list("abcde"), [0, 2, 4, 6, 8], [1, 3, 5, 7, 9], parse)
    assert document.sentences == [range(3), range(3, 5)]
    assert document.spans([0, 1, 3]) == [(0, 3), (6, 7)]


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("zh", "因为下雨，所以我们用Python 3.11。", "因为 下雨 ， 所以 我们 用 Python 3.11 。"),
        ("zh", "因为 下雨 我们没有出门", "因为 下雨 我们 没有 出门"),
        (
            "zh",
            "我 在 人民大会堂门口 等 你。\n我们等你",
            "我 在 人民大会堂门口 等 你 。 我们 等 你",
        ),
        ("zh", "雖然天氣不好，因為這樣我們還是出門", "雖然 天氣 不好 ， 因為 這樣 我們 還是 出門"),
        ("ja", "しかし、雨なので家に", "しかし 、 雨 なので 家 に"),
        ("th", "เราอยู่บ้านเพราะฝนตก แต่เขาออกไป", "เรา อยู่ บ้าน เพราะ ฝน ตก แต่ เขา ออก ไป"),
    ],
)
def test_unspaced_scripts_are_segmented_and_given_words_stay_whole(lang, text, words):
    assert tokeniser(tokeniser_name(lang))(text).words == words.split()


@given(st.text("因为下雨𠮷のフฝนa1.，。 \n\u200b", max_size=30), st.sampled_from(["zh", "ja"]))
def test_segmented_tokens_cover_every_visible_character_once(text, lang):
    document = tokeniser(tokeniser_name(lang))(text)
    written = [text[start:end] for start, end in zip(document.starts, document.ends, strict=True)]
    assert list(map(clean, written)) == document.words
    assert "".join(document.words) == "".join(clean(text).split())


def test_a_model_that_names_no_segmenter_still_gets_characters():
    assert tokeniser("zh")("因为下雨").words == list("因为下雨")


def test_the_version_names_each_library():
    assert spacy.__version__ in tokeniser_version("de")
    assert "rjieba" in tokeniser_version(tokeniser_name("zh"))


def test_stacked_marks_are_composed_a_few_at_a_time(monkeypatch):
    cleaned = []
    monkeypatch.setattr(tokenise, "clean", lambda word: cleaned.append(word) or clean(word))
    document = tokeniser("de")("weil a" + "\u0301\u0323" * 1500)
    assert (document.starts, document.ends) == ([0, 5], [4, 3006])
    assert sum(map(len, cleaned)) < 20 * 3000
