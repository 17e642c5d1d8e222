"""The three ways in from Python: strings, a spaCy pipeline and a DataFrame."""

import doctest
import pickle
import shutil
import subprocess
import sys
from importlib import import_module

import pandas as pd
import pytest
import spacy
from spacy.tokens import Doc

import discproj_spark
from discproj_spark.errors import InputError
from discproj_spark.models.storage import save_model
from discproj_spark.resources import resource
from discproj_spark.text.parser_models import parser_folder
from support import english_rules, tag_text

TEXTS = ["We stayed home because it rained.", "", "If it stops, then we will go.", "Cats and dogs."]


@pytest.fixture(scope="module")
def tagger():
    return discproj_spark.load("en")


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    save_model(english_rules(), folder := tmp_path_factory.mktemp("rules"), "")
    return str(folder)


def described(doc):
    return [
        (span.text, span.label_, span._.probability, [str(p) for p in span._.parts + span._.arg1])
        for span in doc.spans["connectives"]
    ]


def test_importing_the_package_imports_no_library():
    code = "import sys, discproj_spark.cli; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"spacy", "pyspark", "numpy", "pydantic"} & set(modules)


@pytest.mark.parametrize(
    "module", ["api", "component", "dataframe", "tagging.text_tagger", "text.markup"]
)
def test_the_docstrings_examples_hold(module):
    failed, attempted = doctest.testmod(import_module(f"discproj_spark.{module}"))
    assert attempted and not failed


def test_a_string_is_tagged(tagger):
    [because] = tagger(TEXTS[0])
    assert (because.text, because.spans, because.arg1) == ("because", ((15, 22),), ((0, 14),))
    assert because.sense == "Contingency.Cause.Reason"


def test_batches_and_long_texts_agree_with_the_command(tagger):
    texts = [*TEXTS, " ".join(TEXTS) * 70, " \n"]
    expected = [[(a.spans, a.arg1) for a in tag_text(tagger.model, text)] for text in texts]
    copy = pickle.loads(pickle.dumps(tagger))
    assert [[(c.spans, c.arg1) for c in found] for found in copy.pipe(texts)] == expected


def test_pipe_takes_missing_values_but_no_numbers(tagger):
    texts = [None, TEXTS[0], float("nan"), pd.NA]
    assert [len(found) for found in tagger.pipe(texts)] == [0, 1, 0, 0]
    with pytest.raises(TypeError, match="got 7"):
        list(tagger.pipe([7]))
    with pytest.raises(TypeError, match="several texts"):
        list(tagger.pipe(TEXTS[0]))


def test_merged_documents_keep_senses_and_arguments(rules):
    nlp = spacy.blank("en")
    nlp.add_pipe("discproj", config={"model": rules})
    docs = [nlp(TEXTS[2]), nlp(TEXTS[0])]
    merged = Doc.from_docs(docs)
    assert described(merged) == described(docs[0]) + described(docs[1])
    assert merged.spans["connectives"][-1]._.sense == "Contingency.Cause.Reason"


def test_two_components_keep_their_own_values(rules):
    nlp = spacy.blank("en")
    nlp.add_pipe("discproj", config={"model": rules})
    nlp.add_pipe("discproj", "bare", config={"model": rules, "arguments": False})
    doc = nlp(TEXTS[0])
    [full], [bare] = doc.spans["connectives"], doc.spans["bare"]
    assert (full._.arg2[0].text, bare._.arg2) == ("it rained", [])


def test_the_component_gives_the_same_on_any_pipeline(rules):
    blank, full = spacy.blank("en"), spacy.load(parser_folder("en_core_web_sm"))
    for nlp in blank, full:
        nlp.add_pipe("discproj", config={"model": rules})
    assert [described(blank(text)) for text in TEXTS] == list(map(described, full.pipe(TEXTS)))
    one, other = blank(TEXTS[0]), blank(TEXTS[2])
    [because] = one.spans["connectives"]
    assert (because._.sense, because._.arg1[0].text) == (because.label_, "We stayed home")
    parts = other.spans["connectives"]
    assert [(s.text, s._.connective) for s in parts] == [("If", "If … then"), ("then", "If … then")]


def test_a_saved_pipeline_brings_its_model_and_runs_in_two_processes(tmp_path):
    model = shutil.copytree(resource("models", "en"), tmp_path / "model")
    nlp = spacy.blank("en")
    nlp.add_pipe("discproj", config={"model": str(model)})
    expected = list(map(described, nlp.pipe(TEXTS)))
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(model)
    loaded = spacy.load(tmp_path / "pipeline")
    assert any(expected)
    assert list(map(described, loaded.pipe(TEXTS, n_process=2, batch_size=1))) == expected
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert list(map(described, from_bytes.pipe(TEXTS))) == expected


def test_the_component_refuses_a_model_of_another_language():
    nlp = spacy.blank("de")
    nlp.add_pipe("discproj", config={"model": "en"})
    with pytest.raises(InputError, match="tags en"):
        nlp("Hallo")


@pytest.mark.parametrize("kind", [object, "string", "string[pyarrow]", "category"])
def test_a_pandas_column_is_tagged_in_a_copy(rules, kind):
    frame = pd.DataFrame({"body": [TEXTS[0], None, ""]}, index=[7, 7, 2], dtype=kind)
    tagged = discproj_spark.tag_column(frame, "body", rules, output="found")
    [because], missing, empty = tagged["found"]
    assert (because["spans"], because["arg2"], missing, empty) == ([[15, 22]], [[23, 32]], None, [])
    assert (list(tagged.index), list(frame)) == ([7, 7, 2], ["body"])


@pytest.mark.parametrize(("column", "message"), [("n", "holds integer"), ("body", "one of: n")])
def test_a_pandas_column_must_hold_strings(rules, column, message):
    with pytest.raises(InputError, match=message):
        discproj_spark.tag_column(pd.DataFrame({"n": [1]}), column, rules)


def test_a_spark_column_is_tagged(spark, tagger):
    df = spark.createDataFrame(list(enumerate([*TEXTS, None])), "id int, body string").coalesce(1)
    rows = sorted(discproj_spark.tag_column(df, "body", "en").collect())
    assert rows[-1].connectives is None
    assert [[(c.text, c.sense, c.spans) for c in row.connectives] for row in rows[:-1]] == [
        [(c.text, c.sense, list(map(list, c.spans))) for c in tagger(text)] for text in TEXTS
    ]
    with pytest.raises(InputError, match="holds int"):
        discproj_spark.tag_column(df, "id", tagger)
