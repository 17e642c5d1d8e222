"""The lists of connectives that systems learn to tag."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from discproj_spark.formats.lexicons.lists import pooled
from discproj_spark.text.entry import Entry
from discproj_spark.text.matcher import Matcher


@dataclass(frozen=True)
class Lists:
    """The lists of connectives in a run, by form."""

    given: Mapping[str, Entry] = field(default_factory=dict)
    paper: Mapping[str, Entry] = field(default_factory=dict)
    """The list as the paper induces it."""
    induced: Mapping[str, Entry] = field(default_factory=dict)
    """The induced entries."""

    @classmethod
    def of(cls, *lists: Iterable[Entry]) -> "Lists":
        """From the entries of the given list, the paper's and the induced one."""
        return cls(*map(_by_form, lists))

    def only(self, names: Iterable[str]) -> "Lists":
        """The named lists, with the others empty."""
        return Lists(**{name: getattr(self, name) for name in names})

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """The entries of all lists. The given list has the last word."""
        return {**self.paper, **self.induced, **self.given}

    @cached_property
    def matcher(self) -> Matcher:
        """Finds the forms of all lists."""
        return Matcher(self.entries)


def _by_form(entries: Iterable[Entry]) -> dict[str, Entry]:
    """Entries that share a form pool their senses: DiMLex has one for each part of speech."""
    found: dict[str, Entry] = {}
    for entry in entries:
        for form in entry.forms:
            found[form] = pooled(found.get(form, entry), entry)
    return dict(sorted(found.items()))
