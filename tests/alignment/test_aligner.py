import random

import pytest

from discproj_spark.alignment.aligner import Aligner
from discproj_spark.alignment.settings import AlignmentSettings
from discproj_spark.alignment.training import train_aligner


@pytest.fixture(scope="module")
def cipher():
    """A made language: word for word, with the first two swapped and a particle at the end."""
    draw = random.Random(0)
    source = [[f"e{n}" for n in draw.sample(range(40), draw.randint(3, 8))] for _ in range(2500)]
    target = [[f"f{word[1:]}" for word in [s[1], s[0], *s[2:]]] + ["ne"] for s in source]
    return source, target


@pytest.fixture(scope="module")
def aligner(cipher):
    return train_aligner(*cipher, AlignmentSettings())


def test_the_links_of_a_made_language_are_recovered(aligner, cipher):
    for words, found in zip(cipher[0], aligner.align(*cipher), strict=True):
        expected = [(0, 1), (1, 0), *((i, i) for i in range(2, len(words)))]
        assert found.intersection == expected
        assert set(expected) <= set(found.grow_diag_final) <= set(found.posteriors)
        assert min(found.posteriors[link] for link in expected) > 0.5


def test_threads_change_nothing(aligner, cipher):
    threaded = train_aligner(*cipher, AlignmentSettings(), threads=3)
    assert threaded.table.tobytes() == aligner.table.tobytes()


def test_a_stored_aligner_copes_with_unknown_words(aligner):
    stored = Aligner.from_bytes(aligner.to_bytes())
    (found,) = stored.align([["e1", "e2", "new", "e3"]], [["f2", "f1", "neu", "f3", "ne"]])
    assert {(0, 1), (1, 0), (3, 3)} <= set(found.intersection)
