"""Lists of connectives: DiMLex's XML, a bare list, or a table such as our `lexicon.tsv`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from discproj_spark.errors import InputError
from discproj_spark.files.fetch import fetch
from discproj_spark.files.streams import open_bytes, suffix
from discproj_spark.formats.lexicons.cells import RUN_COLUMNS
from discproj_spark.formats.lexicons.dimlex import dimlex_entries
from discproj_spark.formats.lexicons.table import table_entries
from discproj_spark.text.entry import CLASSES, Entry
from discproj_spark.text.senses import SENSES, canonical_sense

_XML = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!DOCTYPE|!--|dimlex)")
_CLASS_OF = {tag: name for name, tags in CLASSES.items() for tag in (name, *tags.split())}


@dataclass(frozen=True)
class ConnectiveList:
    """A file's content, with senses in PDTB 3's spelling and our names for the classes."""

    rows: Sequence[Entry]
    """In the file's order, rejected ones too."""
    columns: Sequence[str] = ()
    ignored: Sequence[str] = ()
    """What could not be used, in words for the user."""

    @property
    def is_curated(self) -> bool:
        """Whether it is the lexicon itself: it has a `status`, or a column that only runs write."""
        return {"connective", "status"} <= {*self.columns} or bool(RUN_COLUMNS & {*self.columns})

    @property
    def entries(self) -> list[Entry]:
        """The rows that are kept. Those with the same forms are merged."""
        by_forms: dict[tuple[str, ...], Entry] = {}
        for row in self.rows:
            if row.is_kept:
                by_forms[row.forms] = pooled(by_forms.get(row.forms, row), row)
        return list(by_forms.values())


def pooled(first: Entry, other: Entry) -> Entry:
    """The first entry, with the other's senses and classes as well."""
    syntax = tuple(dict.fromkeys(first.syntax + other.syntax))
    return replace(first, senses={**first.senses, **other.senses}, syntax=syntax)


def read_lexicon(location: Path | str) -> list[Entry]:
    """The entries of a list."""
    return read_list(location).entries


def read_list(location: Path | str) -> ConnectiveList:
    """All that a list says, rejected entries included."""
    path = fetch(location)
    with open_bytes(path) as stream:
        is_xml = suffix(path) == ".xml" or _XML.match(stream.read(200))
    rows, names = (list(dimlex_entries(path)), []) if is_xml else table_entries(path)
    if not any(row.is_kept for row in rows):
        raise InputError(
            f"{path} lists no connective. Give one a line, a table with a column `connective`, "
            "or DiMLex's XML."
        )
    return ConnectiveList(list(map(_canonical, rows)), names, list(_unknown_values(rows)))


def _canonical(row: Entry) -> Entry:
    senses = {canonical_sense(sense): share for sense, share in row.senses.items()}
    classes = (_CLASS_OF.get(tag.strip().lower()) for tag in row.syntax)
    return replace(
        row,
        senses={sense: share for sense, share in senses.items() if sense in SENSES},
        syntax=tuple(dict.fromkeys(filter(None, classes))),
    )


def _unknown_values(rows: Sequence[Entry]) -> Iterator[str]:
    senses = [sense for row in rows for sense in row.senses if canonical_sense(sense) not in SENSES]
    classes = [tag for row in rows for tag in row.syntax if tag.strip().lower() not in _CLASS_OF]
    for what, names in {"senses outside PDTB 3": senses, "unknown classes": classes}.items():
        if names:
            counted = [f"{name} ({times})" for name, times in Counter(names).most_common()]
            yield f"{what}, {len(names):,} in all: {some(counted)}"


def some(names: Sequence[str], most: int = 8) -> str:
    """The first few, for a message. Semicolons part them, since a connective may hold a comma."""
    named = "; ".join(names[:most])
    return f"{named}; and {len(names) - most:,} more" if len(names) > most else named
