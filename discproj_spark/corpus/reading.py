"""The way of a row: read, joined to its links, made plain, checked, and put in a shard."""

import logging
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple
from zlib import crc32

from discproj_spark.corpus.checks import LanguageCheck, OverlapCheck
from discproj_spark.corpus.cleaning import clean_rows
from discproj_spark.corpus.drift import reject_drift
from discproj_spark.corpus.expansion import expand
from discproj_spark.corpus.given_links import rows_from_a3, with_links
from discproj_spark.errors import InputError
from discproj_spark.files.streams import suffix
from discproj_spark.formats.parallel.moses import read_moses
from discproj_spark.formats.parallel.records import CorpusRow, Pair
from discproj_spark.formats.parallel.settings import Corpus, Limits
from discproj_spark.formats.parallel.tabular import read_tabular
from discproj_spark.formats.parallel.tmx import read_tmx
from discproj_spark.text.languages import language_code

_LARGEST_SHARD = 4  # times the usual size
_MANY_FILES = 100

log = logging.getLogger(__name__)


class Stretch(NamedTuple):
    """A small file's rows, or a stretch of a large one's."""

    corpus: Corpus
    rows: list[CorpusRow]

    @property
    def pairs(self) -> list[Pair]:
        """The rows that are kept."""
        return [row for row in self.rows if isinstance(row, Pair)]


def read_corpus(
    corpus: Corpus, lang: str, limits: Limits | None = None, told: set[str] | None = None
) -> Iterator[CorpusRow]:
    """The rows of a corpus that `expand` has returned, each held against the limits.

    `told` holds what has been logged about the layout of other files, so that it is said once.
    """
    limits = limits or Limits()
    if corpus.source and corpus.target:
        rows = read_moses(corpus.source, corpus.target, corpus, limits)
    elif not corpus.path:
        rows = rows_from_a3(corpus, limits)
    elif (corpus.format or suffix(Path(corpus.path))[1:]) == "tmx":
        rows = read_tmx(corpus, lang, limits)
    else:
        rows = read_tabular(corpus, lang, limits, set() if told is None else told)
    if corpus.links:
        rows = with_links(rows, corpus, limits)
    return clean_rows(rows, language_code(lang) or lang, limits)


def read_shards(
    corpora: Sequence[Corpus], lang: str, limits: Limits, shard_size: int, max_pairs: int = 0
) -> Iterator[list[Stretch]]:
    """The checked rows of the `[[corpus]]` tables, a shard at a time and in bounded memory.

    No shard spans two tables, so all its pairs have ready-made links or none has.
    """
    unread: list[Path] = []
    expanded = [expand(corpus, lang, limits, unread) for corpus in corpora]
    names = Counter(file.name for file in chain.from_iterable(expanded))
    if twice := [name for name, count in names.items() if count > 1]:
        raise InputError(f"Two corpora are called {twice[0]}. Give each its own `name`.")
    if unread:
        listed = shorten(", ".join(path.name for path in unread), 500)
        log.warning("Not read: %s. To read such a file, give it by its own name.", listed)
    overlap, room = OverlapCheck(), max_pairs or sys.maxsize
    for files in expanded:
        languages = LanguageCheck(lang)
        for shard in _cut(files, lang, limits, shard_size):
            for stretch in shard:
                corpus, rows = stretch
                if corpus.check_languages:
                    languages.reject(rows, " and ".join(map(str, corpus.files[:2])))
                if len(pairs := stretch.pairs) >= room:
                    rows[:] = [row for row in rows if room and row.line <= pairs[room - 1].line]
                    pairs = pairs[:room]
                room -= len(pairs)
                if len(names) > 1:  # Among thousands of documents, two may well be the same.
                    overlap.add(pairs, str((files[0] if len(files) > _MANY_FILES else corpus).name))
            yield shard
            if not room:
                break
        languages.finish(str(files[0].name))
        if not room:
            break
    overlap.finish()


def _cut(files: list[Corpus], lang: str, limits: Limits, size: int) -> Iterator[list[Stretch]]:
    """A large file is cut every `size` lines, and small files share a shard.

    Whether a shard ends with a small file depends on that file's text alone (content-defined
    chunking), so a file that comes or goes moves no boundary but its own.
    """
    told: set[str] = set()
    small: list[Stretch] = []
    held = 0
    for file in files:
        rows = read_corpus(file, lang, limits, told)
        head = list(islice(rows, size))
        is_large = len(head) == size
        if head and not is_large:
            small.append(Stretch(file, head))
            held += len(head)
        text = "".join(row.source for row in head[:10] if isinstance(row, Pair))
        ends_shard = text and crc32(text.encode()) % size < len(head)
        if small and (is_large or ends_shard or held >= _LARGEST_SHARD * size):
            yield _without_drift(small)
            small, held = [], 0
        if is_large:
            rows = reject_drift(chain(head, rows)) if file.check_drift else chain(head, rows)
            for _, some in groupby(rows, key=lambda row: (row.line - 1) // size):
                yield [Stretch(file, list(some))]
    if small:
        yield _without_drift(small)


def _without_drift(files: list[Stretch]) -> list[Stretch]:
    """Small files are judged together: one alone has too few lines to tell."""
    if not files[0].corpus.check_drift:
        return files
    rows = reject_drift(chain.from_iterable(file.rows for file in files))
    return [Stretch(file.corpus, list(islice(rows, len(file.rows)))) for file in files]
