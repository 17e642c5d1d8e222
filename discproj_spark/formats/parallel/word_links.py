"""Word links as other aligners write them: Pharaoh lines, GIZA++'s A3 files and gold links."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from discproj_spark.errors import InputError
from discproj_spark.files.streams import read_lines
from discproj_spark.text.document import Link

A3_START = "# Sentence pair"

_LINK = re.compile(r"([0-9]{1,9})([-p?])([0-9]{1,9})")
_A3_WORD = re.compile(r"([^ ]+) \(\{((?: [0-9]{1,9})*) \}\)")


class GoldLinks(NamedTuple):
    """The links of one pair. The possible ones include the sure ones, as AER wants."""

    sure: set[Link]
    possible: set[Link]


def pharaoh(links: Iterable[Link]) -> str:
    """One pair's links as a Pharaoh line: `0-0 1-2`."""
    return " ".join(f"{source}-{target}" for source, target in sorted(links))


def parse_links(
    line: str, path: Path, number: int, first: int = 0, swap: bool = False
) -> GoldLinks:
    """A Pharaoh line that counts from `first`. `ipj` and `i?j` are links that are only possible."""
    links = GoldLinks(set(), set())
    for written in line.split():
        if not (found := _LINK.fullmatch(written)):
            raise InputError(
                f"{path}, line {number}: {written[:40]!r} is no word link. "
                "Write links as in `0-0 1-2`, one line a sentence pair."
            )
        one, other = int(found[1]) - first, int(found[3]) - first
        link = (other, one) if swap else (one, other)
        links.possible.add(link)
        if found[2] == "-":
            links.sure.add(link)
    return links


def read_gold_links(path: Path, *, first: int = 0, swap: bool = False) -> list[GoldLinks]:
    """Links that count from `first`; `swap` if the file gives the English index second."""
    lines = enumerate(read_lines(path), 1)
    return [parse_links(line, path, number, first, swap) for number, line in lines]


def parse_a3(lines: Iterable[str], path: Path) -> Iterator[tuple[str, str, list[Link]]]:
    """Each record of `A3.final`: the given sentence, the generated one, and links in that order."""
    remaining = iter(lines)
    for index, record in enumerate(zip_longest(remaining, remaining, remaining, fillvalue="")):
        header, generated, linked = record
        if not "".join(record).strip():
            continue
        if not (header.startswith(A3_START) and linked.startswith("NULL ({")):
            raise InputError(
                f"{path}, line {3 * index + 1}: expected `{A3_START}`, a sentence and a line "
                "that starts with `NULL ({`. Check that the file is a whole A3.final."
            )
        words = _A3_WORD.findall(linked)[1:]
        links = [(i, int(j) - 1) for i, (_, places) in enumerate(words) for j in places.split()]
        yield " ".join(word for word, _ in words), generated, links
