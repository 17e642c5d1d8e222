"""DiMLex's XML, and the dialects of its sister lexicons."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from discproj_spark.files.streams import read_xml
from discproj_spark.formats.lexicons.cells import spelt_out
from discproj_spark.text.entry import Entry
from discproj_spark.text.phrase import GAP
from discproj_spark.text.senses import FROM_SDRT

_FLAGS = {"0": False, "1": True}


def dimlex_entries(path: Path) -> Iterator[Entry]:
    """The entries, with senses and classes as the file spells them."""
    for entry in read_xml(path).iter("{*}entry"):
        orths = sorted(entry.iter("{*}orth"), key=lambda orth: orth.get("canonical") != "1")
        spellings = spelt_out(map(_spelling, orths)) or spelt_out([entry.get("word", "")])
        classes = [cat.text for cat in entry.iter("{*}cat")]
        classes = classes or [syn.get("type") for syn in entry.iter("{*}syn")]
        if spellings:
            yield Entry(
                connective=spellings[0],
                spellings=dict.fromkeys(spellings),
                senses=dict.fromkeys(filter(None, map(_sense, entry.iter("{*}*")))),
                syntax=tuple(filter(None, classes)),
                ambiguous=_FLAGS.get(entry.findtext(".//{*}non_conn", "").strip()),
            )


def _spelling(orth: Any) -> str:
    return GAP.join(part.text or "" for part in orth.iter("{*}part")) or orth.text or ""


def _sense(element: Any) -> str:
    """An attribute `sense` or, as in LICO, the text of a `coh-relation`."""
    sense = element.get("sense") or (element.text if element.tag.endswith("relation") else None)
    sense = (sense or "").strip()
    return FROM_SDRT.get(sense, sense) if element.tag.endswith("sdrt_relation") else sense
