"""The tagger's choice among matches, supervised training, and the shipped English model."""

import pickle
from dataclasses import replace

import pytest

from discproj_spark.errors import InputError
from discproj_spark.evaluation.scores import evaluate
from discproj_spark.formats.annotated.gold import read_gold
from discproj_spark.models.inventory import with_inventory
from discproj_spark.models.protocol import FormRule
from discproj_spark.models.tagger import Tagger
from discproj_spark.tagging.loading import open_model
from discproj_spark.text.batch import Batch
from discproj_spark.text.connective import AnnotatedText, Annotation
from discproj_spark.text.senses import at_level, canonical_sense
from discproj_spark.training.paper.supervised import train_supervised
from support import analyse, by_text


@pytest.fixture(scope="module")
def english():
    return open_model("en-paper")


def verdicts(tagger, text):
    batch = Batch.of([analyse(text, tagger.lang, tagger.parser)])
    return by_text(tagger.tag(batch), batch)[0]


def accepted(tagger, text):
    return {each.form: each.sense for each in verdicts(tagger, text) if each.is_connective}


@pytest.mark.parametrize(
    ("probability", "overlapping", "expected"),
    [
        (0.6, True, ("auch wenn", True)),
        (0.2, True, ("wenn", True)),
        (0.2, False, ("auch wenn", False)),
    ],
)
def test_which_of_two_overlapping_matches_is_reported(probability, overlapping, expected):
    forms = {"auch wenn": FormRule("auch wenn", probability=probability), "wenn": FormRule("wenn")}
    [found] = verdicts(Tagger("de", None, forms, overlapping=overlapping), "Auch wenn es regnet")
    assert (found.form, found.is_connective) == expected


def test_a_pair_does_not_reach_across_a_full_stop():
    tagger = Tagger("de", None, {form: FormRule(form) for form in ("zwar … aber", "aber")})
    assert list(accepted(tagger, "Zwar nass, aber warm.")) == ["zwar … aber"]
    assert list(accepted(tagger, "Und zwar nass. Es ist aber warm.")) == ["aber"]


def test_training_without_a_parser_learns_use_sense_and_head():
    texts = []
    for noun in ("Anna", "Ben", "Cem", "Dora", "Emil", "Finn", "Gerd", "Hana") * 4:
        text = f"Wir gehen, gerade da {noun} kommt. {noun} ist da. Nun, denn es eilt."
        cause = Annotation(((11, 20),), ("Contingency.Cause.Reason",), head="da")
        other = Annotation(((text.index("Nun"), text.index("Nun") + 3),), ("Temporal.Synchronous",))
        texts.append(AnnotatedText(noun, text, [cause, other]))
    tagger = train_supervised(texts, "de", None)
    found = verdicts(tagger, "Wir gehen, gerade da Ida kommt. Ida ist da. Nun, es eilt.")
    assert [(each.form, each.sense) for each in found] == [
        ("da", "Contingency.Cause.Reason"),
        ("da", None),
        ("nun", "Temporal.Synchronous"),
    ]


def test_gold_without_connectives_is_refused():
    with pytest.raises(InputError, match="no explicit connective"):
        train_supervised([AnnotatedText("a", "Es regnet.")], "de", None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We left because it was late.", {"because": "Contingency.Cause"}),
        ("She bought bread and butter.", {}),
        ("She bought bread and he baked a cake.", {"and": "Expansion.Conjunction"}),
        ("The committee therefore rejects the plan.", {"therefore": "Contingency.Cause"}),
        ("We have consequently changed the rules.", {"consequently": "Contingency.Cause"}),
        ("The task, however difficult, must be done.", {}),
        ("He has worked as a cook since March.", {}),
        ("If it rains, then we will stay.", {"if … then": "Contingency.Condition"}),
    ],
)
def test_english(english, text, expected):
    assert {form: at_level(s, 2) for form, s in accepted(english, text).items()} == expected


def test_the_inventory_widens_a_copy_that_pickles(english):
    wide = pickle.loads(pickle.dumps(with_inventory(english, {"Ergo": "Contingency.Cause.Result"})))
    text = "That is why we must act as soon as possible. Ergo we vote."
    assert accepted(wide, text) == dict.fromkeys(
        ["that is why", "ergo"], "Contingency.Cause.Result"
    )
    assert not {"that is why", "ergo"} & english.forms.keys()


def test_the_inventory_uses_known_senses_and_trained_families(english):
    listed = with_inventory(replace(english, forms={})).forms.values()
    senses = {each.sense for each in listed if each.sense}
    assert all(canonical_sense(sense.upper()) == sense for sense in senses)
    families = {each.family for each in listed if each.probability is None and not each.shields}
    assert families <= {each.family for each in english.forms.values()}


def test_english_reaches_its_floors_on_gdtb(english, data):
    scores = evaluate(english, read_gold(data / "gold" / "gum", "test"))
    assert scores.exact.f1.value >= 86
    assert scores.senses[2].value >= 77
    assert scores.gold_senses[2].value >= 77
    assert scores.arg2.value >= 85
    assert scores.arg1.value >= 65
