"""A network for the connectives that some gold marks."""

from collections.abc import Sequence

from discproj_spark.models.network.tagger import NetworkTagger
from discproj_spark.text.analyser import Analyser
from discproj_spark.text.connective import AnnotatedText
from discproj_spark.text.tokenise import tokeniser_name
from discproj_spark.training.gold import gold_documents, gold_forms, gold_targets
from discproj_spark.training.network.fitting import Schedule, train_network


def supervised_network(texts: Sequence[AnnotatedText], lang: str) -> NetworkTagger:
    """Gold is small and clean, so it gets more epochs and rarer features than word links do."""
    gold = gold_documents(texts, Analyser(tokeniser_name(lang)))
    forms = gold_forms(gold)
    return train_network(*gold_targets(gold, forms), forms, lang, Schedule(epochs=6, least_count=5))
