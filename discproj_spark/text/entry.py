"""A lexicon entry, whether a run induced it, a list gave it or a curator edited it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, TypeVar
from zlib import crc32

from discproj_spark.text.phrase import as_form

Number = TypeVar("Number", int, float)

CLASSES = {
    "coordinator": "cco cc cconj konj coordconj coordinating coodinating",
    "subordinator": "csu in sconj subj postp v2emb converb subordinating",
    "preposition": "prep adp praep appo apci prepositional preposizione postposition prep-v-ant",
    "adverbial": "adv advp rb pp konnadv padv adverb avverbio",
    "other": "other",
}
"""Each syntactic class with its tags in published lexicons. The first is connective-lex.info's."""

ITEM_SEPARATOR = " | "


class Ruling(StrEnum):
    """What a curator decided about an entry. One that nobody has judged has no status."""

    KEPT = "kept"
    ADDED = "added"
    """Kept, though the run did not induce it."""
    SUGGESTED = "suggested"
    REJECTED = "rejected"


@dataclass(frozen=True)
class Example:
    """A sentence that shows an entry, and its English. One that a curator wrote has no pair."""

    pair_id: str | None
    source_text: str
    target_text: str


@dataclass(frozen=True)
class Entry:
    """A row of the table `lexicon`, whose schema explains each field. What is unknown is None."""

    connective: str
    """The headword: "außerdem", "entweder … oder"."""
    spellings: Mapping[str, float | None] = field(default_factory=dict)
    senses: Mapping[str, float | None] = field(default_factory=dict)
    syntax: tuple[str, ...] = ()
    """Its syntactic classes, the usual one first."""
    ambiguous: bool | None = None
    """Whether its words also have a use as no connective."""
    counterparts: Mapping[str, float | None] = field(default_factory=dict)
    examples: tuple[Example, ...] = ()

    total: int | None = None
    aligned: int | None = None
    mean_dice: float | None = None
    connective_rate: float | None = None
    position: str | None = None
    confidence: float | None = None
    in_list: bool | None = None

    id: str | None = None
    status: Ruling | None = None
    edited: tuple[str, ...] = ()
    """The columns that a curator set."""
    notes: Mapping[str, str] = field(default_factory=dict)
    """The cells of a curator's own columns."""

    @property
    def form(self) -> str:
        """The normalised headword, under which it is matched: "ausserdem"."""
        return as_form(self.connective)

    @property
    def forms(self) -> tuple[str, ...]:
        """The form of each spelling, the headword's first."""
        return tuple(dict.fromkeys(filter(None, map(as_form, (self.connective, *self.spellings)))))

    @property
    def category(self) -> str | None:
        """The class that places its arguments."""
        return self.syntax[0] if self.syntax else None

    @property
    def is_kept(self) -> bool:
        """Whether it belongs to the lexicon."""
        return self.status not in (Ruling.SUGGESTED, Ruling.REJECTED)

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> "Entry":
        """The entry in a stored row. The tables of earlier releases lack some columns."""
        values = {n: row[n] for n in cls.__dataclass_fields__ if row.get(n) is not None}
        for name in ("spellings", "senses", "counterparts", "notes"):
            values[name] = dict(values.get(name, ()))
        values["syntax"] = tuple(filter(None, values.get("syntax", "").split(ITEM_SEPARATOR)))
        values["examples"] = tuple(Example(**each) for each in values.get("examples", ()))
        values["edited"] = tuple(values.get("edited", ()))
        values["id"] = values.get("id") or entry_id(row["form"])
        return cls(**values)

    def to_row(self) -> dict[str, Any]:
        """The inverse of `from_row`."""
        syntax = ITEM_SEPARATOR.join(self.syntax) or None
        return asdict(self) | {"form": self.form, "syntax": syntax}


def entry_id(form: str) -> str:
    """The id that an entry gets from its first form, and keeps when its headword is changed."""
    return f"c{crc32(form.encode()):08x}"


def largest_first(values: Mapping[str, Number]) -> dict[str, Number]:
    """The same mapping in order of its values, and equal ones in order of their keys."""
    return dict(sorted(values.items(), key=lambda item: (-item[1], item[0])))
