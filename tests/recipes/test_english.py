import pytest

from discproj_spark.text.analyser import Analyser
from discproj_spark.text.connective import AnnotatedText, Annotation
from discproj_spark.training.gold import gold_documents
from recipes.english import PARSER, english_tagger

REASON = "Contingency.Cause.Reason"


def test_the_network_learns_from_the_gold_the_transformer_and_the_parse():
    text = AnnotatedText("a", "We left because it rained.", [Annotation(((8, 15),), (REASON,))])
    gold = gold_documents([text], Analyser.load("en", PARSER))
    lines = ["She left the office to catch the train.", "He sang because he was glad."] * 20
    network = english_tagger(gold, lines).network_alone
    found = network.tag(Analyser("en").batch(lines[:2]))
    assert found.forms.tolist() == ["to", "because"]
    assert found.probabilities == pytest.approx([1, 1], abs=0.2)
    assert (found.accepted.tolist(), found.senses[1]) == ([False, True], REASON)
