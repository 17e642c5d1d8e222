"""Joining another aligner's links to the rows of a corpus."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from discproj_spark.corpus.cleaning import file_tokens
from discproj_spark.errors import InputError
from discproj_spark.files.streams import LONGEST_LINE
from discproj_spark.formats.parallel.records import CorpusRow, Pair
from discproj_spark.formats.parallel.settings import Corpus, Limits
from discproj_spark.formats.parallel.word_links import A3_START, parse_a3, parse_links
from discproj_spark.text.document import Link
from discproj_spark.text.languages import likelihood


class _Linked(NamedTuple):
    """One pair's links, the English index first, and its texts if the file has them."""

    place: str
    links: list[Link]
    texts: tuple[str, str] | None = None
    is_backward: bool = False


def rows_from_a3(corpus: Corpus, limits: Limits) -> Iterator[CorpusRow]:
    """The text of a corpus that consists of GIZA++'s files alone."""
    for number, linked in enumerate(_read(corpus.links[0], corpus, limits), 1):
        if not linked.texts:
            raise InputError(f"{linked.place} has no text. Give `source` and `target`, or `path`.")
        yield Pair(number, *linked.texts, {})


def with_links(rows: Iterator[CorpusRow], corpus: Corpus, limits: Limits) -> Iterator[CorpusRow]:
    """The rows with their links: each file has one record a row, in order."""
    files = [_read(file, corpus, limits) for file in corpus.links]
    for done, row in enumerate(rows):
        records = list(filter(None, (next(file, None) for file in files)))
        if len(records) < len(files):
            raise InputError(
                f"{' or '.join(corpus.links)} ends after {done:,} sentence pairs, but the corpus "
                "goes on. Give the links of every pair, with an empty line for none."
            )
        if isinstance(row, Pair) and max(len(row.source), len(row.target)) <= limits.characters:
            records.sort(key=lambda record: record.is_backward)
            row.links, *backward = (_checked(record, row) for record in records)
            row.backward_links = backward[0] if backward else None
        yield row
    if extra := next((record for record in chain(*files) if record.links), None):
        raise InputError(
            f"{extra.place}: there are links past the corpus's last pair. "
            "Give the text that the links were made from."
        )


def _read(file: str, corpus: Corpus, limits: Limits) -> Iterator[_Linked]:
    rest = corpus.lines(file, limits, LONGEST_LINE)
    head = list(islice(rest, 600))
    lines = chain(head, rest)
    if not "".join(head[:1]).startswith(A3_START):
        for number, line in enumerate(lines, 1):
            links = parse_links(line, Path(file), number, swap=corpus.swap_links).possible
            yield _Linked(f"{file}, line {number}", sorted(links))
        return
    given, generated, _ = zip(*parse_a3(head, Path(file)), strict=True)
    is_backward = likelihood(given, "en") < likelihood(generated, "en")
    for index, (one, other, found) in enumerate(parse_a3(lines, Path(file))):
        if is_backward:
            one, other, found = other, one, [(b, a) for a, b in found]
        yield _Linked(f"{file}, line {3 * index + 1}", sorted(found), (one, other), is_backward)


def _checked(record: _Linked, pair: Pair) -> list[Link]:
    """The record's links, if they fit the pair's tokens."""
    lengths = [len(file_tokens(text)) for text in (pair.source, pair.target)]
    ours = f"line {pair.line} of the corpus has {lengths[0]} English and {lengths[1]} target tokens"
    if record.texts and [len(file_tokens(text)) for text in record.texts] != lengths:
        raise InputError(
            f"{record.place}: the sentences differ in length from the corpus's ({ours}). "
            "Give the text that GIZA++ aligned, or only its files."
        )
    for source, target in record.links:
        if not (0 <= source < lengths[0] and 0 <= target < lengths[1]):
            raise InputError(
                f"{record.place}: the link {source}-{target} lies past the sentence's end ({ours})."
                " Links count from 0; if the English index comes second, set swap_links = true."
            )
    return record.links
