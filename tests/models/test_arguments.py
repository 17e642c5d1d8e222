"""Arguments and the paper's features, on trees written out in three label sets."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from discproj_spark.models.arguments import arguments
from discproj_spark.models.linear.candidate import Candidate
from discproj_spark.models.linear.features import GROUPS, Features
from discproj_spark.models.transformer.labels import CATEGORIES
from discproj_spark.text.document import Parse
from discproj_spark.text.phrase import phrase_at
from discproj_spark.text.tokenise import split_at_spaces, tokeniser, tokeniser_name


def tree(written):
    """A document from tokens written word/POS/label/head, and perhaps /tag."""
    rows = [(*token.split("/"), "")[:5] for token in written.split()]
    words, pos, labels, heads, tags = map(list, zip(*rows, strict=True))
    parse = Parse(tags, pos, [""] * len(words), labels, list(map(int, heads)))
    return replace(split_at_spaces(" ".join(words)), parse=parse)


BECAUSE = tree("""We/PRON/nsubj/2 may/AUX/aux/2/MD stay/VERB/ROOT/2/VB because/SCONJ/mark/7/IN
    it/PRON/nsubj/7 has/AUX/aux/7/VBZ not/PART/neg/7 stopped/VERB/advcl/2/VBN ./PUNCT/punct/2""")
AND_CLEARNLP = tree("""I/PRON/nsubj/1 know/VERB/ROOT/1 she/PRON/nsubj/3 sings/VERB/ccomp/1
    and/CCONJ/cc/3 he/PRON/nsubj/6 hums/VERB/conj/3 ./PUNCT/punct/1""")
AND_UD = tree("""Je/PRON/nsubj/1 sais/VERB/ROOT/1 elle/PRON/nsubj/3 chante/VERB/ccomp/1
    et/CCONJ/cc/6 il/PRON/nsubj/6 danse/VERB/conj/3 ./PUNCT/punct/1""")
AND_TIGER = tree("""Ich/PRON/sb/1 weiß/VERB/ROOT/1 sie/PRON/sb/3 singt/VERB/oc/1
    und/CCONJ/cd/3 er/PRON/sb/6 summt/VERB/cj/4 ./PUNCT/punct/1""")
WENN_DANN = tree("""Wenn/SCONJ/cp/2 es/PRON/ep/2 regnet/VERB/mo/5 ,/PUNCT/punct/5 dann/ADV/mo/5
    bleiben/VERB/ROOT/5 wir/PRON/sb/5 ./PUNCT/punct/5""")
ZWAR_ABER = tree("""Er/PRON/sb/1 ist/AUX/ROOT/1 zwar/ADV/mo/1 müde/ADV/pd/1 ,/PUNCT/punct/1
    aber/CCONJ/cd/1 er/PRON/sb/7 kommt/VERB/cj/5 ./PUNCT/punct/1""")
DESHALB = tree("""Es/PRON/ep/1 regnet/VERB/ROOT/1 ./PUNCT/punct/1 Wir/PRON/sb/4 sind/AUX/ROOT/4
    deshalb/ADV/mo/6 geblieben/VERB/oc/4 ./PUNCT/punct/4""")
BY = tree("She/PRON/nsubj/1 won/VERB/ROOT/1 by/ADP/prep/1 running/VERB/pcomp/2 far/ADV/advmod/3")
UNPARSED = split_at_spaces("Piove . Però noi usciamo subito , perché è tardi .")


@pytest.mark.parametrize(
    ("document", "tokens", "arg1", "arg2"),
    [
        (BECAUSE, (3,), "We may stay", "it has not stopped"),
        (AND_CLEARNLP, (4,), "she sings", "he hums"),
        (AND_UD, (4,), "elle chante", "il danse"),
        (AND_TIGER, (4,), "sie singt", "er summt"),
        (WENN_DANN, (0, 4), "bleiben wir", "es regnet"),
        (ZWAR_ABER, (2, 5), "Er ist … müde", "er kommt"),
        (DESHALB, (5,), "Es regnet", "Wir sind … geblieben"),
        (BY, (2,), "She won", "running far"),
        (UNPARSED, (2,), "Piove", "noi usciamo subito, perché è tardi"),
        (UNPARSED, (7,), "Però noi usciamo subito", "è tardi"),
        (split_at_spaces("Però piove ."), (0,), "", "piove"),
    ],
)
def test_arguments(document, tokens, arg1, arg2):
    assert [phrase_at(document.words, side) for side in arguments(document, tokens)] == [arg1, arg2]


def assert_placed(lang, marked, category, sense=None):
    """The text marks its [connective], {Arg1} and <Arg2>."""
    ours = tokeniser(tokeniser_name(lang))
    document = ours(re.sub(r"[][{}<>]", "", marked))

    def tokens(pattern):
        spans = (each.span(1) for each in re.finditer(pattern, marked))
        return document.tokens(
            [len(re.sub(r"[][{}<>]", "", marked[:at])) for at in s] for s in spans
        )

    found = arguments(document, tokens(r"\[(.*?)]"), category, sense)
    assert found == (tokens("{(.*?)}"), tokens("<(.*?)>"))


@pytest.mark.parametrize(
    ("category", "marked"),
    [
        ("subordinator", "Il fait gris. [Si] <il pleut>, {nous restons à la maison}."),
        ("subordinator", "Il fait gris. Mais [si] <il pleut>, {nous restons ici}."),
        ("subordinator", "Il fait gris. [Quand] <il pleut très fort> {nous restons tous ici}."),
        ("subordinator", "{Nous restons ici} [parce qu']<il pleut>."),
        ("subordinator", "{Nous restons ici}. [Parce qu']<il pleut>."),
        ("subordinator", "Il fait très gris, et [si] <il pleut>, {nous restons ici}."),
        ("subordinator", "[Si] <il pleut>, [alors] {nous restons}."),
        ("subordinator", "{Il vient chez nous}, [afin] <vraiment> [de] <manger>."),
        ("subordinator", "<La pluie finie> [après], {nous sortons}."),
        ("preposition", "Il fait gris. [Malgré] <la pluie>, {nous sortons}."),
        ("coordinator", "Il fait gris ; {il pleut} [et] <nous restons>."),
        ("coordinator", "Quand il pleut, {nous restons ici} [et] <nous lisons>."),
        ("coordinator", "«{Il pleut}.» [Mais] <nous sortons>."),
        ("adverbial", "Il fait gris. {Il pleut}. <Nous restons> [donc] <ici>."),
        ("adverbial", "{Il pleut très fort}, <nous restons> [donc] <ici>."),
        ("adverbial", "{Il pleut} : <nous restons> [donc] <ici>."),
    ],
)
def test_with_no_parse_the_class_places_the_arguments(category, marked):
    assert_placed("fr", marked, category)


BUT, REASON = "Comparison.Concession.Arg2-as-denier", "Contingency.Cause.Reason"
RESULT, IF = "Contingency.Cause.Result", "Contingency.Condition.Arg2-as-cond"


@pytest.mark.parametrize(
    ("lang", "category", "sense", "marked"),
    [
        ("fr", "coordinator", BUT, "Il pleut. {Il est fatigué} [mais] <il travaille>."),
        ("ru", "coordinator", BUT, "{Он устал} [но] <работает>."),
        ("es", "coordinator", BUT, "{Llueve} [pero] <salimos>."),
        ("es", "subordinator", "Contingency.Purpose", "{Te llamo} [para que] <no te preocupes>."),
        ("pl", "subordinator", REASON, "{Zostaję}, [bo] <pada deszcz>."),
        ("en", "subordinator", REASON, "{We left}. [Because] <it was far too late for any of us>."),
        ("en", "subordinator", IF, "[If] <you lose again>: {it is not so bad}."),
        ("fr", "adverbial", RESULT, "Il est tard. {Il pleut}, [donc] <je reste>."),
        ("en", "adverbial", BUT, "{It rains}. <In Paris>, [however], <it snows>."),
        ("de", "coordinator", BUT, "{Es regnet}. <Das stört> [aber] <keinen>."),
        ("de", "coordinator", "Expansion.Conjunction", "Es regnet. {Das stört} [und] <nervt>."),
        ("tr", "subordinator", REASON, "Hava soğuk. <Yağmur yağdığı> [için] {evde kaldık}."),
        ("tr", "subordinator", REASON, "{Evde kaldık}, [çünkü] <yağmur yağdı>."),
        ("tr", "subordinator", REASON, "{Otelde kaldık} [çünkü] <dışarıda kar yağıyordu>."),
        ("tr", "subordinator", IF, "{Ben de gelirim} [eğer] <hava güzel olursa>."),
        ("tr", "subordinator", BUT, "<Yağmur yağmasına> [rağmen] {dışarı çıktık}."),
        ("kk", "subordinator", REASON, "{Біз үйде қалдық} [өйткені] <жаңбыр жауды>."),
        ("ja", "subordinator", REASON, "<雨が降った>[ので]{家にいた}。"),
        ("hi", "preposition", BUT, "<बारिश> [के बावजूद] {हम बाहर गए}।"),
        ("hi", "subordinator", REASON, "{हम घर पर रहे} [क्योंकि] <बारिश हुई>।"),
        ("zh", "preposition", "Temporal.Asynchronous", "<回家>[之后]，{我睡了}。"),
        ("zh", "adverbial", "Temporal.Asynchronous.Succession", "<回家>[之后]，{我睡了}。"),
        ("ur", "coordinator", BUT, "کل بارش ہوئی۔ {ہم گھر میں تھے}۔ [لیکن] <وہ باہر گیا>۔"),
        ("pl", None, IF, "Jest zimno. [Jeśli] <pada>, {zostajemy w domu}."),
        ("pl", None, BUT, "{Padało}. <Rząd> [jednak] <odmówił>."),
        ("fr", None, BUT, "{Il pleut}. <Il est> [cependant] <sorti>."),
        ("fr", None, BUT, "{Il est fatigué} [mais] <il travaille>."),
        ("sv", None, RESULT, "{Det regnade}. <Vi stannade> [därför] <hemma>."),
    ],
)
def test_with_no_parse_the_rules_serve_any_language(lang, category, sense, marked):
    assert_placed(lang, marked, category, sense)


def test_the_papers_features():
    features = Features(("string", "tree", "right-vp", "pos/md", "negation", "verb"))
    assert set(features(Candidate(BECAUSE, (3,), "because"))) == {
        *("form=because", "self=SCONJ:mark", "parent=VERB:advcl", "left=", "right=PRON:nsubj"),
        *("right-vp=False", "pos2=VBZ", "md2=False", "pos1=VB", "md1=True", "modal1=may"),
        *("negation2=not", "verb2=has,VBN,False", "verb1=,VB,True"),
    }
    assert {"right=VERB:pcomp", "right-vp=True"} <= set(features(Candidate(BY, (2,), "by")))


def test_features_are_the_same_in_a_corpus_line_and_in_running_text():
    alone = tree(
        "Wir/PRON/sb/1 sind/AUX/ROOT/1 deshalb/ADV/mo/3 geblieben/VERB/oc/1 ./PUNCT/punct/1"
    )
    features = Features(crossed=("tree", "words", "tags", "dependencies", "next-verb", "subjects"))
    for token in range(len(alone)):
        in_text = features(Candidate(DESHALB, (token + 3,), "x"))
        assert features(Candidate(alone, (token,), "x")) == in_text


@given(
    st.lists(st.sampled_from(["a", "a", "B", ",", ".", ";", "”"]), min_size=1, max_size=25),
    st.sampled_from(CATEGORIES),
    st.data(),
)
def test_any_punctuation_gives_arguments_that_share_no_token(words, category, data):
    tokens = data.draw(st.sets(st.integers(0, len(words) - 1), min_size=1, max_size=3))
    arg1, arg2 = arguments(split_at_spaces(" ".join(words)), tuple(sorted(tokens)), category)
    assert len({*arg1, *arg2, *tokens}) == len(arg1) + len(arg2) + len(tokens)


@st.composite
def marked_documents(draw):
    """Any forest, crossing edges included, with any tokens as the connective."""
    size = draw(st.integers(1, 9))
    order = draw(st.permutations(range(size)))
    heads = {token: draw(st.sampled_from(order[: rank + 1])) for rank, token in enumerate(order)}
    kinds = st.sampled_from(
        "a/VERB/conj b/AUX/aux c/VERB/oc d/CCONJ/cc e/SCONJ/mark f/ADV/mo g/AUX/ccomp "  # noqa: SIM905
        "h/NOUN/nsubj i/AUX/oc j/AUX/cop ,/PUNCT/punct".split()
    )
    document = tree(" ".join(f"{draw(kinds)}/{heads[token]}" for token in range(size)))
    tokens = tuple(sorted(draw(st.sets(st.integers(0, size - 1), min_size=1, max_size=3))))
    return document if draw(st.booleans()) else replace(document, parse=None), tokens


@given(marked_documents(), st.sampled_from([None, *CATEGORIES]))
def test_any_tree_gives_features_and_arguments_that_share_no_token(marked, category):
    document, tokens = marked
    arg1, arg2 = arguments(document, tokens, category)
    assert len({*arg1, *arg2, *tokens}) == len(arg1) + len(arg2) + len(tokens)
    assert "form=x" in Features(tuple(GROUPS))(Candidate(document, tokens, "x"))
