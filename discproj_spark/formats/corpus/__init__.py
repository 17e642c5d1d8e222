"""Parallel text in any format, as a stream of clean pairs and of rejections."""

from discproj_spark.formats.corpus.expansion import expand
from discproj_spark.formats.corpus.reading import read_corpus
from discproj_spark.formats.corpus.rows import Pair, Reason, Rejection
from discproj_spark.formats.corpus.settings import Corpus, Limits

__all__ = ["Corpus", "Limits", "Pair", "Reason", "Rejection", "expand", "read_corpus"]
