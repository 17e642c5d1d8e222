import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from icu4py.breakers import SentenceBreaker

from discproj_spark.text.sentences import SENTENCE_ENDS
from discproj_spark.text.tokenise import tokeniser, tokeniser_name

THAI = "เราอยู่บ้านเพราะฝนตกหนัก" * 4


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("it", "Titolo\n\n|Piove. |Resto\na casa."),
        ("en", '"Go." |Then rest. or not? |(Yes!) |"No?" he asked.'),
        ("en", "Mr. Smith left the U.S. Army at 5 p.m. |However, J. Doe got an A. |That is all."),
        ("en", "1. We wait... and wait... |Then we go?! |Yes."),
        ("en", "the food was cold.|however the staff were kind. |but i left"),
        ("en", 'He said so . |" Mr . Smith left .'),
        ("es", "Viajó a EE. UU. en mayo. |Llovía… |Sin embargo, fue a EE. UU. |¿Por qué?"),
        ("de", "Er kam am 3. Mai z. B. mit Dr. Weiß. |„Nein.“ |»Doch.« |Äpfel usw. |Aber nein."),
        ("fr", "« Il pleut. » |« Non ! » |M. Dupont dort."),
        ("pl", "Był tam dr. Nowak w 2018 r. |Potem wyjechał."),
        ("ru", "А. С. Пушкин жил на ул. Мойки. |Однако он уехал."),
        ("el", "Τι θέλεις; |Δεν ξέρω."),
        ("hy", "Անձրև է գալիս: |Բայց մենք գնում ենք։ |Այո։"),
        ("ka", "წვიმს. |მაგრამ მივდივართ."),
        ("ar", "هل جاء؟ |نعم جاء أيضًا. |ثم ذهب."),
        ("ur", "کل بارش ہوئی۔ |ہم گھر میں تھے۔"),
        ("hi", "बारिश हुई। |लेकिन हम गए।"),
        ("am", "ዝናብ ዘነበ። |ግን ሄድን፡፡ |አዎ።"),
        ("zh", "他说：“下雨了。”|“走吧！”|我们走了。"),
        ("ja", "「雨だ。」|しかし行く。"),
        ("ko", "비가 왔다. |그러나 우리는 갔다."),
        ("lo", f"ຝົນຕົກ {'ພວກເຮົາຢູ່ເຮືອນເພາະຝົນຕົກ' * 4} ແຕ່ລາວອອກໄປ. |ລາວມາ."),
        ("th", f"ฝนตก {THAI} |แต่เขาออกไป"),
    ],
)
def test_sentences(lang, marked):
    pieces = marked.split("|")
    document = tokeniser(tokeniser_name(lang))("".join(pieces))
    found = [document.text[slice(*document.spans(each)[0])] for each in document.sentences]
    assert found == [piece.strip() for piece in pieces]


def test_each_full_stop_is_one_of_unicodes():
    for stop in SENTENCE_ENDS:
        assert list(SentenceBreaker(f"word{stop} Next", "und")) == [f"word{stop} ", "Next"]


PIECES = st.sampled_from([*'ab.!…;"”)( \n', "Word", "U.S.", "The", "\n\n"])


@given(st.lists(st.lists(PIECES, max_size=12).map("".join), max_size=4))
def test_a_batch_has_the_sentences_of_its_texts(texts):
    ours = tokeniser("en")
    expected = [
        token == sentence.start
        for text in texts
        for sentence in ours(text).sentences
        for token in sentence
    ]
    batch = ours.batch(texts)
    assert batch.sentence_starts.tolist() == expected
    assert len(expected) == len(batch.starts)
    assert sum(expected) >= sum(bool(p.strip()) for t in texts for p in re.split(r"\n\s*\n", t))
