"""The first stages, from files to links."""

import re

import pytest

from discproj_spark.config import load_config
from discproj_spark.engine.stage import Job, texts_of
from discproj_spark.engine.store import StoredTable
from discproj_spark.errors import InputError
from discproj_spark.files.location import Location
from discproj_spark.pipeline import run_pipeline
from discproj_spark.resources import resource
from discproj_spark.schemas import tables
from discproj_spark.stages.ingest import ingest


@pytest.fixture
def run(spark, tmp_path):
    """Runs stages on some files, and returns a reader of the tables."""
    folder = tmp_path / "Köln [1]"
    folder.mkdir()

    def run(files, stages, *corpora):
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8", newline="")
        located = [{key: str(folder / name) for key, name in corpus.items()} for corpus in corpora]
        config = load_config(None, {"corpus": located, "lang": "de", "output": str(folder / "out")})
        for stage in stages:
            run_pipeline(config, stage)
        return read

    def read(name, *columns):
        rows = StoredTable(Location.of(folder / "out"), tables()[name]).records()
        return [tuple(row[c] for c in columns) for row in rows]

    return run


def shards(corpus):
    """The stage's shards by name, with no table written."""
    config = load_config(None, {"corpus": [corpus], "lang": "de"})
    return dict(ingest.function(Job(None, config, {}))[0])


MOSES = {"source": "c.en", "target": "c.de"}


def test_every_line_is_kept_or_rejected(run):
    read = run({"c.en": "a\n\nc\n", "c.de": "A\nB\nC\n"}, ["ingest"], MOSES)
    assert read("pairs", "pair_id", "line", "source_text", "target_text") == [
        ("c:0000001", 1, "a", "A"),
        ("c:0000003", 3, "c", "C"),
    ]
    assert read("rejected_pairs", "corpus", "line") == [("c", 2)]


def test_metadata_reaches_the_table(run):
    read = run(
        {"c.tsv": "en\tde\tspeaker\tyear\nyes\tja\tChair\t1999\n"}, ["ingest"], {"path": "c.tsv"}
    )
    assert read("pairs", "speaker", "metadata") == [("Chair", [("year", "1999")])]


def test_the_original_language_of_a_corpus_yields_to_a_pairs_own(tmp_path):
    (tmp_path / "c.tsv").write_text("en\tde\torig_lang\nyes\tja\tGerman\nno\tnein\t\n")
    corpus = {"path": str(tmp_path / "c.tsv"), "original_language": "FRA"}
    [columns] = shards(corpus).values()
    assert columns["original_language"].to_pylist() == ["de", "fr"]


def test_names_and_metadata_leave_the_digest_of_the_texts(tmp_path):
    (tmp_path / "c.tsv").write_text("yes\tja\n")
    corpus = {"path": str(tmp_path / "c.tsv")}
    changes = [{}, {"name": "x"}, {"original_language": "de"}, {"columns": [2, 1]}]
    names = [name for change in changes for name in shards(corpus | change)]
    assert len(set(names)) == 4
    assert [texts_of(name) == texts_of(names[0]) for name in names] == [True, True, True, False]


def test_a_corpus_of_documents_is_sent_to_a_sentence_aligner(tmp_path):
    (tmp_path / "c.tsv").write_text(f"{'It rains. ' * 90}\t{'Es regnet. ' * 90}\n")
    with pytest.raises(InputError, match=r"too long.*sentence aligner.*Bertalign"):
        shards({"path": str(tmp_path / "c.tsv")})


def test_a_stretch_that_is_out_of_step_is_named(tmp_path, caplog):
    english, german = (
        resource("sample", f"sample.{lang}").read_text().splitlines() for lang in ("en", "de")
    )
    german = german[:300] + german[301:600] + german[300:301] + german[600:]
    (tmp_path / "c.tsv").write_text("".join(map("{}\t{}\n".format, english, german)))
    shards({"path": str(tmp_path / "c.tsv")})
    assert re.search(r"From c, line 3\d\d to c, line [56]\d\d: rejected", caplog.text)


def test_given_links_replace_the_aligner_and_keep_their_tokens(run):
    files = {"c.en": "I don't know\n", "c.de": "Ich weiß nicht\n", "c.links": "0-0 1-2 2-1\n"}
    stages = ["ingest", "tokenise", "train_alignment", "align"]
    read = run(files, stages, MOSES | {"links": "c.links"})
    assert read("tokens", "source_words") == [(["I", "don't", "know"],)]
    ((links,),) = read("alignments", "grow_diag_final")
    assert [(link["source"], link["target"]) for link in links] == [(0, 0), (1, 2), (2, 1)]
    assert read("aligner", "parameters") == []


@pytest.mark.parametrize(
    ("english", "german", "corpora", "message"),
    [
        ("", "", [MOSES], "empty|no usable"),
        ("a\nb\nc\n", "A\nB\n", [MOSES], "3 lines"),
        ("a\n", "A\n", [MOSES, MOSES], "Two corpora are called c"),
    ],
)
def test_a_bad_corpus_is_refused(run, english, german, corpora, message):
    with pytest.raises(InputError, match=message):
        run({"c.en": english, "c.de": german}, ["ingest"], *corpora)
