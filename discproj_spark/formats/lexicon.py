"""Lists of connectives."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from discproj_spark.formats.senses import canonical_sense
from discproj_spark.formats.streams import read_text, read_xml, suffix
from discproj_spark.text.phrase import GAP, as_form, tidy


@dataclass(frozen=True, slots=True)
class ListEntry:
    """A connective as a lexicon or a list gives it."""

    headword: str
    forms: tuple[str, ...]
    """The form of each spelling, the canonical one first."""
    senses: tuple[str, ...] = ()
    category: str | None = None
    non_conn: bool | None = None
    """Whether the words also have a use as no connective, if the lexicon says."""


def read_lexicon(path: Path | str) -> list[ListEntry]:
    path = Path(path)
    if suffix(path) == ".xml":
        return [_dimlex_entry(entry) for entry in read_xml(path).iter("entry")]
    lines = [line for line in read_text(path).splitlines() if line.strip() and line[0] != "#"]
    return [ListEntry(tidy(line), (as_form(line),)) for line in lines]


def _dimlex_entry(entry: Any) -> ListEntry:
    orths = sorted(entry.iter("orth"), key=lambda orth: orth.get("canonical") != "1")
    spellings = [
        (GAP if orth.get("type") == "discont" else " ").join(
            part.text or "" for part in orth.iter("part")
        )
        for orth in orths
    ] or [entry.get("word", "")]
    senses = (element.get("sense", "").strip() for element in entry.iterfind(".//*[@sense]"))
    return ListEntry(
        headword=tidy(spellings[0]),
        forms=tuple(dict.fromkeys(filter(None, map(as_form, spellings)))),
        senses=tuple(dict.fromkeys(canonical_sense(sense) for sense in senses if sense)),
        category=entry.findtext(".//cat", "").strip() or None,
        non_conn={"0": False, "1": True}.get(entry.findtext(".//non_conn", "").strip()),
    )
