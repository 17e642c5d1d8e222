import gzip
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from discproj_spark.errors import InputError
from discproj_spark.formats.parallel.word_links import (
    GoldLinks,
    parse_links,
    pharaoh,
    read_gold_links,
)
from links import grow_diag_final

ENGLISH_GIVEN = "# Sentence pair (1)\nso dass es \nNULL ({ }) so ({ 1 2 }) it ({ 3 }) \n"
GERMAN_GIVEN = "# Sentence pair (1)\nso it \nNULL ({ 1 }) so ({ }) dass ({ }) es ({ 2 }) \n"


@pytest.fixture
def linked(rows, write):
    def linked(links, english="so it\n\nyes\n", german="so dass es\nA\nja\n", **settings):
        files = {"source": write("c.en", english), "target": write("c.de", german)}
        saved = [links] if isinstance(links, str) else links
        return rows(**files, links=[write(f"{i}", s) for i, s in enumerate(saved)], **settings)

    return linked


@given(st.sets(st.tuples(st.integers(0, 500), st.integers(0, 500))))
def test_pharaoh_lines_read_back(links):
    assert parse_links(pharaoh(links), Path("x"), 1) == (links, links)


def test_links_stay_with_their_lines(linked):
    first, _, third = linked("1-2 0-0\r\n\r\n0-0\r\n\r\n")
    assert (first.links, first.backward_links, third.links) == ([(0, 0), (1, 2)], None, [(0, 0)])
    assert linked("2-1\n\n\n", swap_links=True)[0].links == [(1, 2)]


def test_the_files_own_tokens_count(linked):
    [pair] = linked("2-1\n", english="EU @-@ wide\n", german="z.\u00a0B.  weit\n")
    assert (pair.source, pair.target) == ("EU - wide", "z.\u00a0B. weit")


@pytest.mark.parametrize(
    ("links", "message"),
    [
        ("0-0\n\n0-1\n", "line 3: .* past the sentence's end"),
        ("2-1\n\n\n", "line 1: .*swap_links"),
        ("0-0 x\n\n\n", "line 1: 'x' is no word link"),
        ("0-0\n", "ends after 1 sentence pairs"),
        ("\n\n\n0-0\n", "line 4: there are links past"),
        (ENGLISH_GIVEN.replace("dass ", ""), "differ in length"),
        ("# Sentence pair (1)\nso\n", "whole A3"),
    ],
)
def test_links_that_do_not_fit_are_named(linked, links, message):
    with pytest.raises(InputError, match=message):
        linked(links)


@pytest.mark.parametrize("order", [1, -1])
def test_a3_files_are_told_apart_in_either_order(linked, order):
    [pair] = linked([ENGLISH_GIVEN, GERMAN_GIVEN][::order], "so it\n", "so dass es\n")
    assert (pair.links, pair.backward_links) == ([(0, 0), (0, 1), (1, 2)], [(1, 2)])


def test_gold_links_from_1_with_english_second(write):
    assert read_gold_links(Path(write("g", "2-1 3p1 \n\n")), first=1, swap=True) == [
        GoldLinks({(0, 1)}, {(0, 1), (0, 2)}),
        GoldLinks(set(), set()),
    ]


def test_giza_files_symmetrise_as_in_moses(rows, data):
    folder = data / "formats" / "giza"
    pairs = rows(links=[f"{folder}/{way}.A3.final.gz" for way in ("en-fr", "fr-en")], lang="fr")
    with gzip.open(folder / "aligned.grow-diag-final-and.gz", "rt") as file:
        moses = [{tuple(map(int, link.split("-"))) for link in line.split()} for line in file]
    assert len(pairs) == len(moses) == 765
    for pair, expected in zip(pairs, moses, strict=True):
        links = grow_diag_final(set(pair.links), set(pair.backward_links), both=True)
        assert {(french, english) for english, french in links} == expected
