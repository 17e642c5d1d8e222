"""An entry as a row of `lexicon.tsv`, and back.

A run writes a checksum of each editable cell. A later run can so tell a curator's edits from its
own estimates, whatever the corpus has become.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice, product, zip_longest
from zlib import crc32

from discproj_spark.text.entry import ITEM_SEPARATOR, Entry, Example, Ruling
from discproj_spark.text.normalise import clean
from discproj_spark.text.phrase import tidy

COLUMNS = (
    "connective", "total", "aligned", "mean_dice", "connective_rate", "ambiguous", "syntax",
    "position", "senses", "counterparts", "spellings", "in_list", "example", "example_english",
    "confidence", "status", "checksums", "id",
)  # fmt: skip
RUN_COLUMNS = {"aligned", "mean_dice", "connective_rate", "in_list", "checksums"}
"""Those that no table from outside has."""
EDITABLE = ("connective", "spellings", "senses", "syntax", "ambiguous", "counterparts", "example")
STATUSES = {"keep": Ruling.KEPT, "reject": Ruling.REJECTED} | {each.value: each for each in Ruling}

_FLAGS = dict.fromkeys(["1", "yes", "y", "true", "ja", "wahr", "oui", "vrai"], True) | (
    dict.fromkeys(["0", "no", "n", "false", "nein", "falsch", "non", "faux"], False)
)
_YES_NO = {True: "yes", False: "no", None: ""}
_UNAMBIGUOUS = 0.8  # The default of `induction.unambiguous_rate`.
_ITEM = re.compile(r"(?s)(.*?)(?:\s+\(?(\d[\d.,]*\s*%?)\)?)?")
_BETWEEN_EXAMPLES = re.compile(r"(?<!\S)\|(?!\S)|\n")
_OPTIONAL = re.compile(r"\(([^()]*)\)")
_MOST_VARIANTS = 16


def columns(entries: Iterable[Entry]) -> list[str]:
    """The header: our columns, then the curator's."""
    return [*COLUMNS, *dict.fromkeys(name for entry in entries for name in entry.notes)]


def cells(entry: Entry) -> dict[str, str]:
    """The entry's row, by column."""
    examples = shown_examples(entry)
    row = {
        "connective": entry.connective,
        "total": _figure(entry.total, ".0f"),
        "aligned": _figure(entry.aligned, ".0f"),
        "mean_dice": _figure(entry.mean_dice, ".4f"),
        "connective_rate": _figure(entry.connective_rate, ".2f"),
        "ambiguous": _YES_NO[entry.ambiguous],
        "syntax": ITEM_SEPARATOR.join(entry.syntax),
        "position": entry.position or "",
        "senses": _written_items(entry.senses, ".2f"),
        "counterparts": _written_items(entry.counterparts, ".0f"),
        "spellings": _written_items(entry.spellings, ".0f"),
        "in_list": _YES_NO[entry.in_list],
        "example": ITEM_SEPARATOR.join(each.target_text for each in examples),
        "example_english": ITEM_SEPARATOR.join(each.source_text for each in examples),
        "confidence": _figure(entry.confidence, ".2f"),
        "status": entry.status or "",
    }
    checksums = _checksums(_as_written(entry.connective, row))
    row["checksums"] = " ".join(checksums[name] for name in EDITABLE if name not in entry.edited)
    return row | {"id": entry.id or ""} | dict(entry.notes)


def shown_examples(entry: Entry) -> tuple[Example, ...]:
    """All that a curator gave, or else the run's best."""
    return tuple(each for each in entry.examples if not each.pair_id) or entry.examples[:1]


def from_cells(headword: str, row: Mapping[str, str]) -> Entry:
    """The entry in a row, with senses and classes as they are written. Raises ValueError."""
    flag, status = (row.get(name, "").lower() for name in ("ambiguous", "status"))
    if flag and flag not in _FLAGS and not RUN_COLUMNS.isdisjoint(row):
        raise ValueError(f"`ambiguous` is {flag!r}. Write yes or no, or leave it empty")
    if status and status not in STATUSES:
        raise ValueError(f"`status` is {status!r}. Write kept or rejected, or leave it empty")
    entry = _as_written(headword, row)
    return replace(
        entry,
        id=row.get("id") or None,
        status=STATUSES.get(status),
        edited=_edited(entry, row),
        notes={name: cell for name, cell in row.items() if name not in COLUMNS},
    )


def _as_written(word: str, row: Mapping[str, str]) -> Entry:
    """The editable cells. The figures in other columns are never taken from a file."""
    headword, *variants = spelt_out([word]) or [word]
    spellings = {
        variant: count
        for written, count in _items(row.get("spellings", ""), r"[|;\n]").items()
        for variant in spelt_out([written])
    }
    texts = (_BETWEEN_EXAMPLES.split(row.get(name, "")) for name in ("example_english", "example"))
    examples = (
        Example(None, en.strip(), own.strip()) for en, own in zip_longest(*texts, fillvalue="")
    )
    return Entry(
        connective=headword,
        spellings=spellings | dict.fromkeys(variants),
        senses=_items(row.get("senses", ""), r"[|;\n]|,(?!\d)"),
        syntax=tuple(_items(row.get("syntax", "").lower(), r"[|;,/.\n]")),
        ambiguous=_FLAGS.get(row.get("ambiguous", "").lower()),
        counterparts=_items(row.get("counterparts", ""), r"[|;\n]"),
        examples=tuple(each for each in examples if each.target_text),
    )


def contents(entry: Entry) -> dict[str, object]:
    """Each editable cell without its figures, which spreadsheets reformat. None if it is empty."""
    texts = [each.target_text for each in entry.examples]
    texts += [each.source_text for each in entry.examples]
    return {
        "connective": entry.connective,
        "spellings": sorted(entry.spellings) or None,
        "senses": sorted(entry.senses) or None,
        "syntax": ITEM_SEPARATOR.join(entry.syntax) or None,
        "ambiguous": entry.ambiguous,
        "counterparts": sorted(entry.counterparts) or None,
        "example": re.sub(r"\W", "", clean("".join(texts))) or None,
    }


def _checksums(entry: Entry) -> dict[str, str]:
    """By column. The letter keeps a spreadsheet from seeing a number."""
    return {
        name: f"{name[0]}{crc32(f'{name} {content}'.encode()) % 16**5:05x}"
        for name, content in contents(entry).items()
    }


def _edited(entry: Entry, row: Mapping[str, str]) -> tuple[str, ...]:
    """The cells that are not as a run wrote them. Only examples and counterparts can be removed."""
    filled = [name for name, content in contents(entry).items() if content is not None]
    if "checksums" not in row:
        if (rate := number(row.get("connective_rate", ""))) is None:
            return tuple(filled)
        # Only a run's figures can show an edit. Rounding hides on which side of 0.80 a rate lay.
        differs = {
            "senses": None in entry.senses.values(),
            "ambiguous": rate != _UNAMBIGUOUS and entry.ambiguous != (rate < _UNAMBIGUOUS),
        }
        return tuple(name for name in filled if differs.get(name))
    written, changeable = row["checksums"].lower().split(), set(filled)
    if row.get("id") and (written or row.get("total")):  # A run wrote the row.
        changeable |= row.keys() & {"counterparts", "example"}
    elif written:  # 0.2.0 wrote no id, and no checksum of these two.
        changeable -= {"counterparts", "example"}
    checksums = _checksums(entry)
    return tuple(name for name in EDITABLE if name in changeable and checksums[name] not in written)


def spelt_out(spellings: Iterable[str]) -> list[str]:
    """The spellings, tidied, each with and without what it has in brackets: "so(,) dass"."""
    found = []
    for spelling in spellings:
        # A low quotation mark looks like a comma, and published lexicons have it for one.
        pieces = _OPTIONAL.split(clean(spelling).replace("‚", ","))
        choices = [(piece, "") if place % 2 else (piece,) for place, piece in enumerate(pieces)]
        found += [tidy("".join(chosen)) for chosen in islice(product(*choices), _MOST_VARIANTS)]
    return list(dict.fromkeys(filter(None, found)))


def number(cell: str) -> float | None:
    """A share or a count, with a decimal point, a decimal comma or a per cent sign."""
    found = re.fullmatch(r"\s*(\d*[.,]?\d+)\s*(%?)\s*", cell)
    return float(found[1].replace(",", ".")) / (100 if found[2] else 1) if found else None


def _items(cell: str, separator: str) -> dict[str, float | None]:
    """The items of "but 30 | yet", each with the figure after it."""
    found = (_ITEM.fullmatch(" ".join(item.split())) for item in re.split(separator, cell))
    return {item[1]: number(item[2] or "") for item in found if item and item[1]}


def _written_items(items: Mapping[str, float | None], style: str) -> str:
    return ITEM_SEPARATOR.join(f"{key} {_figure(n, style)}".rstrip() for key, n in items.items())


def _figure(value: float | None, style: str) -> str:
    return "" if value is None else format(value, style)
