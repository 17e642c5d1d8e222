"""The shipped `en`, and its inventory."""

import pytest

import discproj_spark
from discproj_spark.evaluation.scores import evaluate
from discproj_spark.formats.annotated.gold import read_gold
from discproj_spark.models.inventory import with_inventory
from discproj_spark.text.batch import Batch
from discproj_spark.text.senses import at_level
from support import analyse


@pytest.fixture(scope="module")
def english():
    return discproj_spark.load("en", arguments=False)


def parsed(text):
    return analyse(text, "en", "en_core_web_sm")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Prices have risen sharply since the euro was launched.", ["Temporal.Asynchronous"]),
        ("We have not met since he left Berlin.", ["Temporal.Asynchronous"]),
        ("Since we cannot agree, I shall withdraw the motion.", ["Contingency.Cause"]),
        ("In contrast, the Council did little.", ["Comparison.Contrast"]),
        ("Bring a coat in case it gets cold.", ["Contingency.Condition"]),
        ("On the contrary, it got worse.", ["Comparison.Contrast"]),
        ("That is why we must act as soon as possible.", ["Contingency.Cause"]),
        ("She bought bread and he baked a cake.", ["Expansion.Conjunction"]),
        ("Either the belt broke or a fuse blew.", ["Expansion.Disjunction"]),
        ("She bought bread and butter.", []),
        ("The task, however difficult, must be done.", []),
        ("We stayed to help.", []),
    ],
)
def test_senses(english, text, expected):
    assert [at_level(each.sense, 2) for each in english(text)] == expected


def test_a_run_has_the_inventory_of_tag_and_added_forms_only_add(english):
    assert with_inventory(english.model).forms == english.model.forms
    wide = with_inventory(english.model, dict.fromkeys(["and", "as", "for", "ergo"]))
    found = wide.tag(Batch.of([parsed("Cats and dogs work as guards for us, ergo we sleep.")]))
    assert found.forms[found.accepted].tolist() == ["ergo"]


def test_it_reaches_its_floors_on_gdtb(english, data):
    scores = evaluate(english.model, read_gold(data / "gold" / "gum", "dev"))
    assert scores.exact.f1.value >= 85
    assert scores.senses[2].value >= 75
