import random

import pyarrow as pa
import pytest

from discproj_spark.alignment.aligner import Aligner
from discproj_spark.alignment.bitext import WORDS
from discproj_spark.alignment.settings import AlignmentSettings
from discproj_spark.alignment.training import train_aligner
from links import by_pair

FUNCTION_WORDS = ["que", "de", "la"]


@pytest.fixture(scope="module")
def cipher():
    """A made language: word for word, with the first two swapped and a full stop at the end."""
    draw = random.Random(0)
    source = [[f"e{n}" for n in draw.sample(range(40), draw.randint(3, 8))] for _ in range(2500)]
    target = [[f"f{word[1:]}" for word in [s[1], s[0], *s[2:]]] + ["."] for s in source]
    return source, target


def table(source, target):
    return pa.table([source, target], WORDS)


def trained(source, target, threads=1):
    return train_aligner(table(source, target), AlignmentSettings(), threads)


@pytest.fixture(scope="module")
def aligner(cipher):
    return trained(*cipher)


def test_the_links_of_a_made_language_are_recovered(aligner, cipher):
    found = aligner.align(table(*cipher))
    expected = [[(0, 1), (1, 0), *((i, i) for i in range(2, len(words)))] for words in cipher[0]]
    assert by_pair(found["intersection"]) == expected
    grown, posteriors = by_pair(found["grow_diag_final"]), found["posteriors"].to_pylist()
    for links, more, likely in zip(expected, grown, posteriors, strict=True):
        assert set(links) <= set(more)
        assert set(links) <= {(p["source"], p["target"]) for p in likely if p["probability"] > 0.5}


@pytest.mark.parametrize("swap", [False, True])
def test_a_word_is_linked_to_a_whole_collocation_but_not_to_chance_neighbours(swap):
    draw = random.Random(0)
    source = [[f"e{n}" for n in draw.sample(range(40), 6)] for _ in range(2500)]

    def translated(word):
        if word == "e0":
            return ["parce", "que"]
        return [f"f{word[1:]}", *[draw.choice(FUNCTION_WORDS)] * (draw.random() < 0.2)]

    target = [[piece for word in words for piece in translated(word)] for words in source]
    test = [["e1", "e0", "e2", "e3"]], [["f1", "parce", "que", "f2", "que", "f3"]]
    order = slice(None, None, -1 if swap else 1)
    stored = Aligner.from_bytes(trained(*(source, target)[order]).to_bytes())
    found = stored.align(table(*test[order]))
    (links,) = by_pair(found["grow_diag_final"])
    assert sorted(link[order] for link in links) == [(0, 0), (1, 1), (1, 2), (2, 3), (3, 5)]
    ((added,),) = by_pair(found["collocations"])
    assert added[order] in [(1, 1), (1, 2)]


def test_threads_change_nothing(aligner, cipher):
    assert trained(*cipher, threads=3).table.tobytes() == aligner.table.tobytes()


def test_unknown_words_do_not_disturb_the_others(aligner):
    sides = [["e1", "e2", "new", "e3"]], [["f2", "f1", "neu", "f3", "."]]
    found = aligner.align(table(*sides))
    assert {(0, 1), (1, 0), (3, 3)} <= set(by_pair(found["intersection"])[0])
