"""The CRF: what it learns, and how it is stored and sent."""

import pickle

import pytest

from discproj_spark.errors import InputError
from discproj_spark.models.crf import sentence_features
from discproj_spark.models.storage import load_model, save_model
from discproj_spark.text.batch import Batch
from discproj_spark.text.document import Parse
from discproj_spark.text.ragged import Ragged
from discproj_spark.text.tokenise import split_at_spaces
from discproj_spark.training.labels import Labels, TrainingSet
from discproj_spark.training.lists import Lists
from discproj_spark.training.paper import recipes
from support import analyse, tag_text

TEXT = "Er lacht, auch wenn Ida weint. Ida ist auch hier."


def train_crf(marked):
    batch = Batch.of([document for document, _ in marked])
    own = zip(batch.words.offsets, marked, strict=False)
    tokens = Ragged.of([first + t for t in phrase] for first, (_, some) in own for phrase in some)
    labels = Labels.certain(tokens, batch.forms(tokens))
    return recipes.crf(TrainingSet(batch, labels, Lists(), "de", None))


def trained():
    marked = []
    for name in ("Anna", "Ben", "Cem", "Dora") * 5:
        marked.append((analyse(f"Wir gehen, auch wenn {name} ruft.", "de", None), [(3, 4)]))
        marked.append((analyse(f"{name} ist auch da.", "de", None), []))
    return train_crf(marked)


def test_it_finds_a_phrase_in_a_new_context():
    [found] = tag_text(trained(), TEXT)
    assert found.spans == ((10, 19),)
    assert 0.5 < found.probability < 1


def test_it_survives_pickling_and_saving(tmp_path):
    crf = trained()
    expected = tag_text(crf, TEXT)
    save_model(crf, tmp_path, "card")
    assert tag_text(load_model(tmp_path), TEXT) == expected
    assert tag_text(pickle.loads(pickle.dumps(crf)), TEXT) == expected
    assert tag_text(crf, "") == []


def test_training_twice_gives_the_same_weights():
    assert trained() == trained()


def test_damaged_weights_never_reach_crfsuite(tmp_path):
    save_model(trained(), tmp_path, "card")
    weights = tmp_path / "weights.crfsuite"
    weights.write_bytes(weights.read_bytes()[:100])
    with pytest.raises(InputError, match="checksum"):
        load_model(tmp_path)


@pytest.mark.parametrize("marked", [[], [(split_at_spaces("kein Konnektor"), [])]])
def test_with_no_connective_there_is_no_tagger(marked):
    assert train_crf(marked) is None


def test_clauses_mark_their_first_and_last_word():
    document = split_at_spaces("geh wenn du kannst")
    pos = ["VERB", "SCONJ", "PRON", "VERB"]
    document.parse = Parse(pos, pos, [""] * 4, ["ROOT", "cp", "sb", "mo"], [0, 3, 3, 0])
    [(_, features)] = sentence_features(Batch.of([document]))
    marks = [[name for name in row if name[0] in "se"] for row in features]
    assert marks == [
        ["start=ROOT", "start=ROOT|geh"],
        ["start=mo", "start=mo|wenn"],
        [],
        ["end=ROOT", "end=mo"],
    ]
