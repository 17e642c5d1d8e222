import pickle

import pytest
import spacy
from thinc.api import get_current_ops, use_ops

from discproj_spark.errors import InputError
from discproj_spark.text import parser as parsing
from discproj_spark.text.parser import load_parser
from discproj_spark.text.parser_models import parser_folder
from discproj_spark.text.tokenise import tokeniser


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("en_core_web_sm", "She has left the house because the roof was damaged."),
        ("de_core_news_sm", "Sie blieb zu Hause, weil es regnete."),
    ],
)
def test_a_shipped_parser_agrees_with_spacy_untuned(name, text):
    doc = spacy.load(parser_folder(name))(text)
    parser = pickle.loads(pickle.dumps(load_parser(name)))
    (document,) = parser.parse([tokeniser(name[:2])(text)])
    assert document.parse.heads == [token.head.i for token in doc]
    assert document.parse.labels == [token.dep_ for token in doc]
    assert document.parse.pos == [token.pos_ for token in doc]


def test_a_blank_line_ends_a_sentence():
    (document,) = load_parser("de_core_news_sm").parse([tokeniser("de")("Der neue\n\nPlan hilft.")])
    assert document.sentences[0] == range(2)


def test_the_callers_backend_is_left_alone():
    with use_ops("numpy"):  # It stands in for the one that `spacy.require_gpu` sets.
        callers = get_current_ops()
        parser = load_parser.__wrapped__("en_core_web_sm")
        assert next(parser.parse([tokeniser("en")("It rains.")])).parse.heads == [1, 1, 1]
        assert get_current_ops() is callers


def test_a_full_vocabulary_grows_no_further_and_parses_the_same(monkeypatch):
    parser = load_parser("de_core_news_sm")
    documents = [
        tokeniser("de")(f"Die Quaxel{n} bliebe, weil Zorbe{n} regnete.") for n in range(70)
    ]
    with monkeypatch.context() as patch:
        patch.setattr(parsing, "_MOST_WORDS", -1)
        before, forgetful = len(list(parser.nlp.vocab)), list(parser.parse(documents))
        assert len(list(parser.nlp.vocab)) == before
        assert "Quaxel7" not in parser.nlp.vocab.strings
    assert list(parser.parse(documents)) == forgetful


def test_a_missing_pipeline_names_the_way_out():
    with pytest.raises(InputError, match="spacy download xx_none_sm"):
        load_parser("xx_none_sm")


def test_a_pipeline_without_a_parser_is_refused(tmp_path):
    spacy.blank("it").to_disk(tmp_path)
    with pytest.raises(InputError, match="no dependency parser"):
        load_parser(str(tmp_path))
