"""Parallel text in any format, as a stream of clean pairs and of rejections."""

from discproj_spark.corpus.expansion import expand
from discproj_spark.corpus.reading import Stretch, read_corpus, read_shards
from discproj_spark.formats.parallel.records import Pair, Reason, Rejection
from discproj_spark.formats.parallel.settings import Corpus, Limits

__all__ = [
    "Corpus",
    "Limits",
    "Pair",
    "Reason",
    "Rejection",
    "Stretch",
    "expand",
    "read_corpus",
    "read_shards",
]
