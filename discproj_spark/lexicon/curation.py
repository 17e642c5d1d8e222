"""A curated table against the induced entries: what it keeps, edits, adds and leaves out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from discproj_spark.formats.lexicons.lists import ConnectiveList, pooled, some
from discproj_spark.text.entry import Entry, Ruling, entry_id
from discproj_spark.text.phrase import as_form, parts

_NAMED = 30


@dataclass(frozen=True)
class Curation:
    """The outcome of holding a curated table against a run's induced entries."""

    kept: Sequence[tuple[Entry, Entry | None]]
    """Each row of the lexicon, with the induced entry that it stems from."""
    rejected: Sequence[Entry]
    missing: Sequence[Entry]
    """Induced entries that the table neither keeps nor rejects."""
    ignored: Sequence[str]

    def summary(self) -> Iterator[str]:
        """What was added, changed, removed and ignored, a line for each."""
        changed = [row for row, induced in self.kept if induced and row.edited]
        groups = {
            "added": [row.connective for row, induced in self.kept if not induced],
            "changed": [f"{row.connective} ({', '.join(row.edited)})" for row in changed],
            "removed for good": [row.connective for row in self.rejected],
            "removed, as the table lacks them (see suggestions.tsv)": [
                each.connective for each in self.missing
            ],
        }
        for verb, names in groups.items():
            if names:
                yield f"{verb}: {some(names, _NAMED)}"
        yield from (f"ignored {what}" for what in self.ignored)


def curation_of(
    table: ConnectiveList, induced: Sequence[Entry], rejected_before: Iterable[Entry] = ()
) -> Curation:
    """Pair each row with the induced entry that has its headword, its id or one of its spellings.

    `lexicon.tsv` holds no rejections, so the next round's table may lack them. Those in
    `rejected_before` therefore stand for as long as the table does not mention them.
    """
    rows, ignored = kept_rows(table)
    by_key = {key: entry for entry in induced for key in (*entry.forms, entry.id)}
    in_lexicon = {form for row in rows for form in row.forms}
    kept = []
    for row in rows:
        origin = next((by_key[k] for k in (row.form, row.id, *row.forms) if k in by_key), None)
        if origin and not row.spellings and row.form in origin.forms:
            taken = in_lexicon - {row.form}
            spellings = {w: n for w, n in origin.spellings.items() if as_form(w) not in taken}
            row = replace(row, spellings=spellings)
            in_lexicon.update(row.forms)
        kept.append((row, origin))

    rejected = {row.form: row for row in table.rows if row.status == Ruling.REJECTED}
    for form in sorted(rejected.keys() & in_lexicon):
        ignored.append(f"the rejection of {rejected.pop(form).connective}, which another row keeps")
    mentioned = in_lexicon | {row.form for row in table.rows}
    rejected |= {row.form: row for row in rejected_before if row.form not in mentioned}
    settled = in_lexicon | {form for row in rejected.values() for form in row.forms}
    settled |= {origin.form for row, origin in kept if origin and origin.id == row.id}
    missing = [entry for entry in induced if entry.form not in settled]
    return Curation(kept, [rejected[form] for form in sorted(rejected)], missing, ignored)


def kept_rows(table: ConnectiveList) -> tuple[list[Entry], list[str]]:
    """The table's entries, each with forms and an id of its own, and what was ignored.

    A form goes to the row that has it as its headword, or else to the first that lists it.
    """
    by_headword: dict[str, Entry] = {}
    ignored = list(table.ignored)
    for row in (_without_old_headword(row) for row in table.rows if row.is_kept):
        if first := by_headword.get(row.form):
            by_headword[row.form] = _merged(first, row)
            ignored.append(f"a second row for {row.connective}, which is merged with the first")
        else:
            by_headword[row.form] = row
    owners, rows = dict(by_headword), []
    for row in by_headword.values():
        taken = [word for word in row.spellings if owners.setdefault(as_form(word), row) is not row]
        ignored += [f"the spelling {w} of {row.connective}, which another row has" for w in taken]
        spellings = {word: times for word, times in row.spellings.items() if word not in taken}
        rows.append(replace(row, spellings=spellings))
    return _with_ids(rows), ignored


def _merged(first: Entry, second: Entry) -> Entry:
    both = replace(
        pooled(first, second),
        spellings={**second.spellings, **first.spellings},
        counterparts={**first.counterparts, **second.counterparts},
        examples=tuple(dict.fromkeys(first.examples + second.examples)),
        ambiguous=second.ambiguous if "ambiguous" in second.edited else first.ambiguous,
        notes={
            name: "; ".join(dict.fromkeys(filter(None, (note, second.notes.get(name)))))
            for name, note in first.notes.items()
        },
        id=second.id if second.id == entry_id(second.form) else first.id,
    )
    edited = [*first.edited, *second.edited]
    if both.senses.keys() != first.senses.keys():
        edited.append("senses")
    return replace(both, edited=tuple(dict.fromkeys(edited)))


def _without_old_headword(row: Entry) -> Entry:
    """Completing "à moins" to "à moins que" must not leave the fragment behind as a spelling.

    A spelling that a run wrote has a count. One without is the curator's, and stays.
    """
    if not row.spellings or row.form in map(as_form, row.spellings):
        return row
    counted = [word for word, times in row.spellings.items() if times is not None]
    old = [word for word in counted if _one_holds_the_other(as_form(word), row.form)]
    spellings = {word: times for word, times in row.spellings.items() if word not in old}
    key = row.id or (entry_id(as_form(old[0])) if old else None)
    return replace(row, spellings={row.connective: None, **spellings}, id=key)


def _one_holds_the_other(*forms: str) -> bool:
    """Whether the pieces of one form all stand in the other, in the same order."""
    shorter, longer = sorted(([p for part in parts(form) for p in part] for form in forms), key=len)
    rest = iter(longer)
    return all(piece in rest for piece in shorter)


def _with_ids(rows: Sequence[Entry]) -> list[Entry]:
    """Of rows that share an id, as a copied one does, the original keeps it. Ids suit XML."""
    ids: dict[str, str] = {}
    taken: set[str] = set()
    for row in sorted(rows, key=lambda row: (row.id != entry_id(row.form), not row.id)):
        own = entry_id(row.form)
        given = re.sub(r"^(?=[\d.-])", "c", re.sub(r"(?a)[^\w.-]", "_", row.id or own))
        choices = (given, own, f"{own}-{len(taken)}")
        ids[row.form] = next(key for key in choices if key not in taken)
        taken.add(ids[row.form])
    return [replace(row, id=ids[row.form]) for row in rows]
