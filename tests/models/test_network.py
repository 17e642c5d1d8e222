"""The network on a made-up language, in which the right answers are known."""

import pickle
import random

import numpy as np
import pytest

from discproj_spark.errors import InputError
from discproj_spark.models.form_tagger import Candidates
from discproj_spark.models.protocol import FormRule
from discproj_spark.models.storage import model_files, model_from
from discproj_spark.models.tagger import Tagger
from discproj_spark.text.batch import Batch
from discproj_spark.text.ragged import Ragged
from discproj_spark.text.tokenise import split_at_spaces
from discproj_spark.training.labels import Targets
from discproj_spark.training.network.fitting import Schedule, train_network
from support import by_text

CAUSE, TIME = "Contingency.Cause.Reason", "Temporal.Synchronous"
FORMS = {"ka": FormRule("ka")}


def batch_of(*texts):
    return Batch.of(list(map(split_at_spaces, texts)))


def sentences(count, seed):
    """The word "ka" is a connective before a verb, causal if that ends in -ed and else temporal."""
    draw = random.Random(seed)

    def word(ending):
        return "".join(draw.choices("bdgmnoui", k=5)) + ending

    endings = draw.choices(["ed", "es", "or"], k=count)
    texts = [f"{word('or').title()} {word('es')} ka {word(ending)} ." for ending in endings]
    return texts, [{"ed": CAUSE, "es": TIME}.get(ending) for ending in endings]


def trained():
    texts, senses = sentences(600, seed=0)
    yes = np.array(list(map(bool, senses)))
    targets = Targets.of(yes, ~yes, [{sense: 1.0} if sense else {} for sense in senses])
    candidates = Tagger("xx", None, FORMS).candidates(batch_of(*texts))
    return train_network(candidates, targets, FORMS, "xx", Schedule(epochs=4))


@pytest.fixture(scope="module")
def tagger():
    return trained()


def test_it_learns_use_and_sense_from_the_endings_of_new_words(tagger):
    texts, senses = sentences(100, seed=1)
    found = tagger.tag(batch_of(*texts))
    assert found.senses.tolist() == senses
    assert np.all(found.sense_probabilities[found.accepted] > 0.5)


def test_a_probability_depends_on_neither_the_batch_nor_other_sentences(tagger):
    texts, _ = sentences(200, seed=2)
    together = tagger.tag(batch_of(*texts, "")).probabilities.tolist()
    assert together == [tagger.tag(batch_of(text)).probabilities[0] for text in texts]
    assert together == tagger.tag(batch_of(" ".join(texts))).probabilities.tolist()


def test_training_gives_the_same_bytes_and_leaves_numpy_unseeded(tagger):
    before = np.random.get_state()[1].tolist()
    assert model_files(trained(), "card") == model_files(tagger, "card")
    assert np.random.get_state()[1].tolist() == before


def test_stored_and_pickled_copies_tag_alike(tagger):
    batch = batch_of(*sentences(20, seed=3)[0])
    expected = by_text(tagger.tag(batch), batch)
    for copy in (model_from(model_files(tagger, ""), "here"), pickle.loads(pickle.dumps(tagger))):
        assert by_text(copy.tag(batch), batch) == expected


def test_a_cut_file_is_called_damaged(tagger):
    files = model_files(tagger, "")
    with pytest.raises(InputError, match="damaged"):
        model_from(files | {"network.npz": files["network.npz"][:999]}, "here")


@pytest.mark.parametrize("texts", [(), ("",), ("No candidate .", "")])
def test_texts_without_candidates(tagger, texts):
    assert len(tagger.tag(batch_of(*texts))) == 0


def test_a_bias_multiplies_the_odds(tagger):
    batch = batch_of("Mor des ka binor .")
    rule = tagger.forms["ka"]
    moved = tagger.extended([rule._replace(bias=rule.bias + np.log(3))])
    [before], [after] = (each.tag(batch).probabilities for each in (tagger, moved))
    assert after / (1 - after) == pytest.approx(3 * before / (1 - before))


def test_context_moves_a_forms_own_senses(tagger):
    rules = {"ka": FormRule("ka", senses=((CAUSE, 0.75), (TIME, 0.25)))}
    given = Candidates.of(batch_of("ka ka"), Ragged.of([[0], [1]]), ["ka", "ka"], rules)
    senses, probabilities = tagger.senses(given, np.array([[1.0, 1.0], [1.0, 12.0]]))
    assert senses.tolist() == [CAUSE, TIME]
    assert probabilities == pytest.approx([0.75, 0.8])


def test_a_marker_has_a_sense_but_is_never_accepted(tagger):
    marker = tagger.extended([FormRule("ka", marker=True, probability=0.9, sense=TIME)])
    batch = batch_of("Mor ka bines .")
    [[found]] = by_text(marker.tag(batch), batch)
    assert (found.probability, found.is_connective, found.sense) == (0.9, False, TIME)


def test_sentences_start_after_full_stops_and_their_closing_quotes():
    from discproj_spark.text.tokenise import tokeniser

    batch = tokeniser("en").batch(['"Go." Then rest. or not\n\nheadline', "next"])
    words = np.array(batch.vocabulary)[batch.words.values]
    assert words[batch.sentence_starts].tolist() == ['"', "Then", "headline", "next"]
