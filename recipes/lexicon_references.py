"""What a lexicon is measured against: a published one, and readings of what that lacks."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.dataset as ds

from discproj_spark.formats.lexicons.lists import pooled
from discproj_spark.stages.columns import batch_of
from discproj_spark.text.entry import Entry
from discproj_spark.text.matcher import Matcher
from discproj_spark.text.normalise import fold

FREQUENT = 15
READINGS = Path(__file__).with_name("lexicon_readings.tsv")


def plain(form: str) -> str:
    """Less what lexicons disagree on: commas, and letters that writers interchange."""
    return fold(form).replace(",", "")


@dataclass
class Reference:
    """Forms are compared `plain`."""

    listed: Mapping[str, Entry]
    readings: Mapping[str, bool]
    """Whether a form is well-formed, as a model labelled it."""

    @classmethod
    def of(cls, lang: str, entries: Sequence[Entry]) -> "Reference":
        rows = (line.split("\t") for line in READINGS.read_text("utf-8").splitlines()[1:])
        readings = {plain(form): verdict == "good" for code, form, verdict in rows if code == lang}
        listed: dict[str, Entry] = {}
        for entry in entries:
            for form in map(plain, entry.forms):
                listed[form] = pooled(listed.get(form, entry), entry)
        return cls(listed, readings)

    def entry(self, forms: Iterable[str]) -> Entry | None:
        """The published entry that has one of the forms."""
        return next(filter(None, (self.listed.get(plain(form)) for form in forms)), None)

    def is_good(self, forms: Sequence[str]) -> bool | None:
        """Whether an entry is listed or well-formed; None if it is yet to be read."""
        return bool(self.entry(forms)) or self.readings.get(plain(forms[0]))


def frequent(entries: Sequence[Entry], run: Path) -> list[Entry]:
    """The entries that occur 15 times or more in a run, in any spelling and any use."""
    matcher = Matcher(form for entry in entries for form in entry.forms)
    names = [f"target_{name}" for name in ("text", "words", "starts", "ends")]
    tokens = ds.dataset(run / "parquet" / "tokens").to_batches(names, batch_size=10_000)
    batches = (batch_of(pa.table(rows), "target") for rows in tokens)
    found = sum(np.bincount(matcher.find(b).forms, minlength=len(matcher.forms)) for b in batches)
    totals = Counter(dict(zip(matcher.forms, found, strict=True)))
    return [entry for entry in entries if sum(totals[form] for form in entry.forms) >= FREQUENT]


def missing(entries: Iterable[Entry], forms: Set[str]) -> list[str]:
    """The headwords of the entries of which no spelling is among the forms."""
    found = set(map(plain, forms))
    return [entry.connective for entry in entries if found.isdisjoint(map(plain, entry.forms))]
