"""What the shipped names find. The sentences are model-written."""

from functools import cache

import pytest

import discproj_spark
from discproj_spark.evaluation.scores import evaluate
from discproj_spark.formats.annotated.gold import read_gold
from discproj_spark.formats.lexicons.lists import read_lexicon
from discproj_spark.models.transformer.transformer import LANGUAGES
from discproj_spark.resources import resource
from discproj_spark.tagging.identification import languages_of
from discproj_spark.tagging.loading import shipped_model

load = cache(discproj_spark.load)

NETWORKS = ["de", "es", "fr", "it", "nl", "pt"]
BECAUSE = {
    "de": ("Wir bleiben zu Hause, weil es regnet.", "weil"),
    "es": ("Nos quedamos en casa porque llueve.", "porque"),
    "fr": ("Nous restons à la maison parce qu'il pleut.", "parce qu'"),
    "it": ("Restiamo a casa, perché fuori piove.", "perché"),
    "nl": ("We blijven thuis omdat het regent.", "omdat"),
    "pt": ("Ficamos em casa porque está a chover.", "porque"),
    "pl": ("Zostaliśmy w schronisku, ponieważ padał śnieg.", "ponieważ"),
    "ru": ("Мы остались в гостинице, потому что шёл снег.", "потому что"),
    "fi": ("Jäimme majataloon, koska ulkona satoi lunta.", "koska"),
    "el": ("Μείναμε στο ξενοδοχείο επειδή χιόνιζε πολύ.", "επειδή"),
    "tr": ("Otelde kaldık, çünkü dışarıda kar yağıyordu.", "çünkü"),
    "id": ("Kami tetap tinggal di penginapan karena hujannya sangat deras.", "karena"),
    "hi": ("हम होटल में रुके रहे क्योंकि बाहर बर्फ़ गिर रही थी।", "क्योंकि"),
    "zh": ("我们留在了旅馆里，因为外面下着大雪。", "因为"),
    "th": ("เราอยู่ในโรงแรมเพราะข้างนอกฝนตกหนักมาก。", "เพราะ"),
}


@pytest.mark.parametrize("lang", BECAUSE)
def test_a_reason_and_its_arguments(lang):
    text, word = BECAUSE[lang]
    assert languages_of([text], "-") == [lang]
    [found] = load(lang)(text)
    assert (found.text, found.sense) == (word, "Contingency.Cause.Reason")
    assert (found.arg1[0][0], found.arg2[-1][1]) == (0, len(text) - 1)


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("es", "¿Cuándo llegas?", {}),
        ("en", "When do you finish?", {}),
        ("fr", "Un café, s'il te plaît.", {}),
        ("pt", "Vou se puder.", {"se": "Condition"}),
        ("pl", "Idę, bo pada.", {"bo": "Cause"}),
        ("de", "Sie bügelt, während er das Abendessen kocht.", {"während": "Synchronous"}),
        ("fr", "Elle repasse pendant que je prépare le dîner.", {"pendant que": "Synchronous"}),
        ("es", "Ella plancha mientras yo preparo la cena.", {"mientras": "Synchronous"}),
        ("pl", "ZOSTALIŚMY W SCHRONISKU, PONIEWAŻ PADAŁ ŚNIEG.", {"PONIEWAŻ": "Cause"}),
        ("pl", "Zostalismy w schronisku, poniewaz padal snieg.", {"poniewaz": "Cause"}),
        ("cs", "Zustali jsme v chate, protoze snezilo.", {"protoze": "Cause"}),
    ],
)
def test_everyday_text(lang, text, expected):
    assert {each.text: each.sense.split(".")[1] for each in load(lang)(text)} == expected


def test_dutch_als_is_found_where_it_may_be_a_time_or_a_condition():
    assert [each.text for each in load("nl")("Ik blijf thuis als het regent.")] == ["als"]


def test_every_language_loads_and_is_in_the_card():
    card = resource("transformer", "README.md").read_text("utf-8")
    assert len(LANGUAGES) >= 45
    for lang in LANGUAGES:
        assert discproj_spark.load(lang, arguments=False)("1999") == []
        assert f"| `{lang}` |" in card


@pytest.mark.parametrize("lang", ["en", *NETWORKS])
def test_a_network_is_small_and_has_a_card(lang):
    folder = resource("models", lang)
    assert sum(file.stat().st_size for file in folder.iterdir()) < 3_000_000
    assert "Europarl" in (folder / "README.md").read_text("utf-8")


@pytest.mark.parametrize("lang", NETWORKS)
def test_the_shipped_lexicon_lists_the_models_forms(lang):
    table = resource("models", lang, "lexicon.tsv")
    listed = {form for entry in read_lexicon(str(table)) for form in entry.forms}
    assert len(listed) > (185 if lang == "nl" else 200)
    assert shipped_model(lang).forms.keys() <= listed


@pytest.mark.parametrize(
    ("lang", "gold", "floor"),
    [
        ("pt", "disrpt/por.pdtb.crpc_dev.conllu.gz", 67),
        ("it", "disrpt/ita.pdtb.luna_dev.conllu.gz", 59),
        ("tr", "disrpt/tur.pdtb.tedm_dev.conllu.gz", 47),
        ("zh", "ted-cdb", 59),
    ],
)
def test_a_language_reaches_its_floor(data, lang, gold, floor):
    assert evaluate(shipped_model(lang), read_gold(data / "gold" / gold)).exact.f1.value >= floor
