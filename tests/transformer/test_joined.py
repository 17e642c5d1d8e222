"""The small transformer, alone and joined with a network. The sentences are model-written."""

import pickle
import subprocess
import sys
from dataclasses import replace
from hashlib import sha256

import numpy as np
import pytest
from scipy.special import expit, logit

from discproj_spark import load
from discproj_spark.errors import InputError
from discproj_spark.models.storage import model_files, model_from
from discproj_spark.models.transformer.spans import span_probabilities
from discproj_spark.models.transformer.tagger import Joining
from discproj_spark.resources import resource
from discproj_spark.tagging.loading import shipped_model
from discproj_spark.text.tokenise import tokeniser

LINES = resource("sample", "sample.de").read_text("utf-8").splitlines()[:200]


def found(tagger, text):
    return [each.text for each in tagger(text)]


def test_joining_by_hand():
    joining = Joining(share=0.75)
    expected = expit(0.75 * logit([0.8, 0.99]) + 0.25 * logit([0.3, 0.01]))
    assert joining.joined(np.array([0.8, 1.0]), np.array([0.3, 0.0])) == pytest.approx(expected)


def test_a_match_gets_the_mean_of_the_two_parts_log_odds():
    model, batch = shipped_model("de"), tokeniser("de").batch(["Er lacht und sie weint."])
    joined, alone = model.tag(batch), model.network_alone.tag(batch)
    own = span_probabilities(model.transformer.read(batch), batch.sentence_starts, alone.tokens)
    assert joined.forms.tolist() == alone.forms.tolist() == ["und"]
    assert joined.probabilities == pytest.approx(model.joining.joined(own, alone.probabilities))


def test_a_sentence_gets_the_same_result_in_any_batch():
    tagger = load("de", arguments=False)
    assert list(tagger.pipe(LINES[:60])) == [tagger(line) for line in LINES[:60]]


def test_a_connective_is_found_at_the_end_of_a_very_long_sentence():
    text = "Kupiliśmy " + "jabłka, gruszki, śliwki, " * 150 + "figi, ponieważ byliśmy głodni."
    tagger = load("pl")
    assert found(tagger, text) == ["ponieważ"]
    assert list(tagger.pipe(["", "…", "Psy i koty."])) == [[], [], []]


def test_the_budget_goes_to_the_doubtful_sentences():
    model, batch = shipped_model("de"), tokeniser("de").batch(LINES)

    def verdicts(tagger):
        tagged = tagger.tag(batch)
        return dict(zip(tagged.tokens.tuples(), tagged.probabilities, strict=True))

    alone, some = verdicts(model.network_alone), verdicts(replace(model, budget=0.2))
    assert verdicts(replace(model, budget=0)) == alone
    is_read = np.array([some.get(tokens) != p for tokens, p in alone.items()])
    doubt = np.array([min(p, 1 - p) for p in alone.values()])
    assert 0.1 < is_read.mean() < 0.4
    assert doubt[is_read].mean() > 2 * doubt[~is_read].mean()


def test_a_threshold_only_drops_or_adds():
    def spans(threshold):
        tagged = load("de", arguments=False, threshold=threshold).pipe(LINES)
        return {(n, c.spans): c.probability for n, line in enumerate(tagged) for c in line}

    low, usual, high = map(spans, (0.1, 0.5, 0.9))
    assert len(low) > len(usual) > len(high) > 0
    assert min(high.values()) >= 0.9
    assert {key for key, probability in usual.items() if probability >= 0.9} <= high.keys()


def test_a_list_adds_forms_and_a_curated_table_is_the_lexicon(tmp_path):
    text = "Zostajemy, ponieważ pada, ale jutro wyjdziemy."
    (tmp_path / "list.txt").write_text("ponieważ\n", "utf-8")
    (tmp_path / "table.tsv").write_text(
        "connective\tstatus\tsenses\nale\tkept\tComparison.Contrast\n"
    )
    assert found(load("pl", lexicon=tmp_path / "list.txt"), text) == ["ponieważ", "ale"]
    [only] = load("pl", lexicon=tmp_path / "table.tsv")(text)
    assert (only.text, only.sense) == ("ale", "Comparison.Contrast")


@pytest.mark.parametrize(
    ("lang", "text", "word"),
    [
        ("de", "Es regnete, ergo war er nass.", "ergo"),
        ("pl", "Padało, atoli wyszliśmy z domu.", "atoli"),
    ],
)
def test_the_transformer_has_no_veto_on_a_rare_word_of_a_list(tmp_path, lang, text, word):
    (listed := tmp_path / "list.txt").write_text(word, "utf-8")
    assert found(load(lang, lexicon=listed), text) == [word]


def test_the_transformer_does_not_bring_back_a_deleted_entry(tmp_path):
    rows = resource("models", "de", "lexicon.tsv").read_text("utf-8").splitlines(keepends=True)
    (table := tmp_path / "table.tsv").write_text("".join(r for r in rows if r[:5] != "weil\t"))
    assert found(load("de", lexicon=table), "Er bleibt, weil es regnet, aber sie geht.") == ["aber"]


@pytest.mark.parametrize("name", ["pl", "de", "de-encoder"])
def test_a_model_is_stored_whole_and_pickles_small(name):
    model = shipped_model(name)
    files = model_files(model, "card")
    assert model_files(model_from(files, "here"), "card") == files
    assert len(pickle.dumps(model)) < 3_000_000
    assert model.needs_encoder == name.endswith("-encoder")


def test_a_missing_part_is_damage():
    files = dict(model_files(shipped_model("de"), "card"))
    del files["network.npz"]
    with pytest.raises(InputError, match=r"damaged: it lacks 'network\.npz'"):
        model_from(files, "here")


def test_the_small_size_is_under_50_mb_and_adapted_models_keep_their_embeddings():
    names = ("layers.onnx", "embeddings.npy", "sentencepiece.model")
    layers, embeddings, vocabulary = (resource("transformer", n).read_bytes() for n in names)
    assert len(layers) + len(embeddings) + len(vocabulary) < 50_000_000
    # Stored models rely on these two. Other ones need a new format, and these kept for the old.
    assert sha256(embeddings + vocabulary).hexdigest()[:16] == "8015d9b71104944c"


def test_it_needs_no_pytorch_and_the_large_size_says_that_it_does():
    code = """
import sys
sys.modules["peft"] = None
import discproj_spark
print(len(discproj_spark.load("pl")("Zostajemy, ponieważ pada.")), "torch" in sys.modules)
discproj_spark.load("pl-encoder")("Zostajemy, ponieważ pada.")
"""
    done = subprocess.run([sys.executable, "-c", code], text=True, capture_output=True)
    assert done.stdout.split() == ["1", "False"]
    assert "pip install '.[encoder]'" in done.stderr
