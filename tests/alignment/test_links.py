import pyarrow as pa
import pytest

from discproj_spark.analysis.alignments import error_rate
from discproj_spark.files.streams import read_lines
from discproj_spark.formats.parallel.word_links import parse_a3, read_gold_links
from discproj_spark.stages.align import given_alignments
from links import by_pair, grow_diag_final


def test_neighbours_are_grown_and_the_final_step_differs():
    forward, backward = {(0, 0), (0, 1), (0, 4)}, {(0, 0), (3, 3)}
    assert grow_diag_final(forward, backward) == [(0, 0), (0, 1), (0, 4), (3, 3)]
    assert grow_diag_final(forward, backward, both=True) == [(0, 0), (0, 1), (3, 3)]


def test_joined_links_are_kept_as_they_are_and_two_directions_are_joined():
    joined, forward, backward = [(0, 0), (0, 1), (1, 0), (1, 1)], [(0, 1), (0, 2)], [(0, 1)]
    kind = pa.list_(pa.list_(pa.struct({"source": pa.int32(), "target": pa.int32()})))
    column = pa.chunked_array([[[joined], [[]], [forward, backward]]], kind)
    words = {
        "source_words": [["a", "b"], ["a"], ["a"]],
        "target_words": [["A", "B"], ["A"], ["A"] * 3],
    }
    given = given_alignments(pa.table(words | {"given_links": column}))
    assert by_pair(given["intersection"]) == [joined, [], backward]
    assert by_pair(given["grow_diag_final"]) == [joined, [], forward]


def test_error_rate():
    found, sure, possible = {(0, 0), (1, 1), (2, 2)}, {(0, 0), (3, 3)}, {(1, 1)}
    assert error_rate([found], [sure], [possible]) == pytest.approx(100 * (1 - (1 + 2) / (3 + 2)))


def test_every_sentence_agrees_with_moses(data):
    folder = data / "formats" / "giza"
    forward, backward = (
        [links for *_, links in parse_a3(read_lines(folder / name), folder / name)]
        for name in ("fr-en.A3.final.gz", "en-fr.A3.final.gz")
    )
    ours = [
        set(grow_diag_final(set(one), {(s, t) for t, s in other}, both=True))
        for one, other in zip(forward, backward, strict=True)
    ]
    moses = read_gold_links(folder / "aligned.grow-diag-final-and.gz", swap=True)
    assert len(ours) == 765
    assert ours == [links.sure for links in moses]
