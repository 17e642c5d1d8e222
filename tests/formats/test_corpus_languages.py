"""Corpora that mix languages, and the limit on pairs."""

import gzip
from itertools import islice

import pytest

from discproj_spark.corpus.reading import read_shards
from discproj_spark.errors import InputError
from discproj_spark.formats.parallel.records import Pair, Reason, Rejection
from discproj_spark.formats.parallel.settings import Corpus, Limits


@pytest.fixture
def mixed(rows, write, data):
    """Reads Europarl in `lang`, with the pairs of another language at some indices."""

    def pairs(lang, count):
        files = (data / "bitext" / f"europarl.{lang}-en.{side}.gz" for side in ("en", lang))
        with gzip.open(next(files), "rt") as english, gzip.open(next(files), "rt") as other:
            return list(islice(zip(english, other, strict=True), count))

    def mixed(lang, other, indices, count):
        both = enumerate(zip(pairs(lang, count), pairs(other, count), strict=True))
        english, target = zip(*(each[index in indices] for index, each in both), strict=True)
        files = {"source": write("c.en", "".join(english)), "target": write("c.x", "".join(target))}
        return rows(lang, **files)

    return mixed


@pytest.mark.parametrize(
    ("lang", "other", "indices", "message"),
    [
        ("it", "de", range(1500, 2400), "the Italian side looks German in .* lines 1501 and 2400"),
        ("it", "es", range(0, 2400, 3), "the Italian side looks Spanish"),
        ("es", "pt", range(0, 2400, 5), "the Spanish side looks Portuguese"),
    ],
)
def test_a_corpus_with_much_of_another_language_stops(mixed, lang, other, indices, message):
    with pytest.raises(InputError, match=message):
        mixed(lang, other, indices, 2400)


@pytest.mark.parametrize("indices", [range(0, 5000, 15), range(4600, 5000)])
def test_a_little_of_a_close_language_is_rejected_pair_by_pair(mixed, indices):
    found = mixed("es", "pt", indices, 5000)
    rejected = {row.line - 1 for row in found if row == Rejection(row.line, Reason.LANGUAGE)}
    assert len(rejected & set(indices)) > 0.9 * len(indices)
    assert len(rejected - set(indices)) < 5


@pytest.mark.parametrize("limit", [1, 99, 100, 250, 399, 500])
def test_max_pairs_gives_the_start_of_the_full_reading(write, sample, limit):
    def table(name, start):
        english, german = (side[start : start + 200] for side in sample)
        english[50] = english[50] if start else ""
        return Corpus(path=write(name, "".join(map("{}\t{}\n".format, english, german))))

    def read(max_pairs):
        shards = read_shards(
            [table("a.tsv", 0), table("b.tsv", 200)], "de", Limits(), 100, max_pairs
        )
        return [[row for block in shard for row in block.rows] for shard in shards]

    full, cut = read(0), read(limit)
    assert sum(isinstance(row, Pair) for shard in cut for row in shard) == min(limit, 399)
    assert cut == [*full[: len(cut) - 1], full[len(cut) - 1][: len(cut[-1])]]
