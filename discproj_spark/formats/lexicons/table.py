"""Lists of connectives in a table, or one a line."""

import re
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from discproj_spark.errors import InputError
from discproj_spark.formats.lexicons.cells import COLUMNS, RUN_COLUMNS, STATUSES, from_cells, number
from discproj_spark.formats.spreadsheet import NOT_IN_XML, unescape_cell
from discproj_spark.formats.tables import Fault, RawRow, Table, read_table, table_format
from discproj_spark.text.entry import Entry

_HEADING = re.compile(r"(discourse_)?[ck]on+e[ckx]?t+(iv|or|eur)\w*|headword|word|form|entry|lemma")
_SYNONYMS = {"sense": "senses", "category": "syntax", "class": "syntax", "spelling": "spellings"}
_MOST_WORDS = 12
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[?!]|#N/A")
_SUM = re.compile(r"(?i)(grand )?total|sum|summe|gesamt")
_OPEN_AGAIN = "Open the run's lexicon.tsv again, as UTF-8 and with the tab as the only separator"
_CHECKSUMS = re.compile(r"[csae][0-9a-f]{5}( [csae][0-9a-f]{5}){2,}")


def table_entries(path: Path) -> tuple[list[Entry], list[str]]:
    """The entries, and the names of the columns, with ours for those that have a meaning."""
    table = _opened(path)
    if any("connective\ttotal" in row[0] for row in (table.names, *table.sample[:1]) if row):
        raise InputError(f"{path} was not split at its tabs. {_OPEN_AGAIN}.")
    headings, column = list(map(_name, table.names)), _entry_column(path, table)
    rows = [row for row in table.rows if _holds_entry(row, column, headings)]
    if rows and _is_sum(rows[-1], column, rows[:-1]):
        rows.pop()
    names = _column_names(table.names, column, rows)
    entries = []
    for row in rows:
        try:
            _check_alignment(row, names)
            cells = dict(zip(names, map(_text, row.cells), strict=False))
            cells.pop("", None)
            entry = from_cells(_headword(row, column, table), cells)
            if "checksums" not in names or {"connective", "spellings"} & set(entry.edited):
                _check_letters([row.cells[column].strip(), *entry.spellings])
        except ValueError as error:
            raise InputError(f"{path}, line {row.line}: {error}.") from error
        entries.append(entry)
    return entries, list(filter(None, names))


def _column_names(headings: Sequence[str], column: int, rows: Sequence[RawRow]) -> list[str]:
    """A distinct name for each column that holds anything. A curator's own keep their headings."""
    ours = list(map(_name, headings))
    names: list[str] = []
    for place, heading in enumerate(headings):
        values = {cell.strip().lower() for row in rows for cell in row.cells[place : place + 1]}
        values.discard("")
        name = ours[place]
        if name in _SYNONYMS and _SYNONYMS[name] not in ours:
            name = _SYNONYMS[name]
        is_foreign = bool(values) and values.isdisjoint(STATUSES) and RUN_COLUMNS.isdisjoint(ours)
        if name == "status" and is_foreign:
            name = "status (not kept or rejected)"
        elif place == column:
            name = "connective" if name == "connective" else ""
        elif name not in COLUMNS:
            name = _text(heading) or (f"column {place + 1}" if values else "")
        names.append(f"{name} (column {place + 1})" if name and name in names else name)
    return names


def _check_alignment(row: RawRow, names: Sequence[str]) -> None:
    """The checksums stand near the end of a run's row, and so show whether its cells have moved."""
    if "checksums" in names and any(
        _CHECKSUMS.fullmatch(cell) and place != names.index("checksums")
        for place, cell in enumerate(row.cells)
    ):
        raise ValueError(
            f"the cells have slipped, as when a spreadsheet splits at commas. {_OPEN_AGAIN}"
        )


def _check_letters(words: Sequence[str]) -> None:
    """Refuse words that a spreadsheet has opened or saved in another encoding."""
    from ftfy import fix_encoding

    for word in words:
        if "?" in word or "\ufffd" in word:
            raise ValueError(
                f"{word!r} has lost letters, as when a spreadsheet saves in another encoding than "
                "UTF-8. Save the table as a workbook, or as CSV UTF-8"
            )
        if (mended := fix_encoding(word)) != word:
            raise ValueError(
                f"{word!r} is {mended!r} in the wrong encoding: a spreadsheet has opened the table "
                f"as ANSI. {_OPEN_AGAIN}"
            )


def _opened(path: Path) -> Table:
    """Connectives hold commas, as in "so, dass", but no semicolons."""
    table = read_table(path, _is_header)
    cells = [cell for row in table.sample for cell in row]
    is_bare = not table.names and table.delimiter == "," and table_format(path) != "csv"
    if is_bare and all(map(_is_words, cells)):
        return read_table(path, _is_header, delimiter="\t")
    if len(cells) == len(table.sample) < 2 * sum(";" in cell.rstrip("; ") for cell in cells):
        return read_table(path, _is_header, delimiter=";")
    return table


def _name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip(' "#*:\u00a0').lower())


def _text(cell: str) -> str:
    return unescape_cell(NOT_IN_XML.sub("", cell).strip())


def _is_words(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not any(map(str.isdigit, cell))


def _has_heading(cells: Sequence[str]) -> bool:
    return any(_HEADING.fullmatch(_name(cell)) for cell in cells)


def _is_header(cells: list[str], below: list[list[str]]) -> bool:
    """A row with a heading that we know; or else one that is unlike the rows below it."""
    filled = sum(map(bool, cells))
    headed = [sum(bool(cell.strip()) for cell in row) for row in below if _has_heading(row)]
    if _has_heading(cells):  # A title may be "Connectives".
        return max(headed, default=0) <= filled and (filled > 1 or not cells[0].startswith("#"))
    if headed or filled < 2 or not all(map(_is_words, filter(None, cells))) or len(below) < 2:
        return False
    columns = [[cell.strip() for cell in each] for each in zip(cells, *below, strict=False)]
    return any(
        first
        and (
            all(any(map(str.isdigit, cell)) for cell in rest)
            or (not any(cell[:1].islower() for cell in cells) and all(map(str.islower, rest)))
        )
        for first, *rest in columns
    )


def _entry_column(path: Path, table: Table) -> int:
    """The one with a heading that we know, or else the first that holds distinct short phrases."""
    names = list(map(_name, table.names))
    if headed := [place for place, name in enumerate(names) if _HEADING.fullmatch(name)]:
        return min(headed, key=lambda place: names[place] != "connective")
    columns = list(zip(*(row for row in table.sample if not _is_comment(row)), strict=True))
    if len(columns) < 2:
        return 0
    for place, cells in enumerate(columns):
        is_phrase = [_is_words(cell) and len(cell.split()) <= _MOST_WORDS for cell in cells]
        if mean(is_phrase) > 0.7 and 2 * len(set(cells)) > len(cells):
            return place
    raise InputError(f"{path} has no column of connectives. Give theirs the heading `connective`.")


def _is_comment(cells: Sequence[str]) -> bool:
    first = cells[0].strip() if cells else ""
    return first.startswith(("# ", "```")) or first == "#"


def _holds_entry(row: RawRow, column: int, names: Sequence[str]) -> bool:
    """Whether the row is no blank, comment, rule or repeated header."""
    if row.fault in (Fault.LONG, Fault.NOT_JSON):
        return True  # to be refused
    word = row.cells[column].strip()
    if _SPREADSHEET_ERROR.fullmatch(word) or "??" in word:
        return True
    is_comment = _is_comment(row.cells) or (len(names) < 2 and word.startswith("#"))
    return any(map(str.isalnum, word)) and not is_comment and list(map(_name, row.cells)) != names


def _is_sum(row: RawRow, column: int, above: Sequence[RawRow]) -> bool:
    """Whether a last row is a spreadsheet's sum. "total" is a Spanish connective too."""
    if not row.cells or not _SUM.fullmatch(row.cells[column].strip(" :")):
        return False
    for place, cell in enumerate(row.cells):
        numbers = [number(each.cells[place]) or 0 for each in above if place < len(each.cells)]
        total = number(cell)
        if cell.upper().startswith("=SU") or (total and abs(total - sum(numbers)) < 0.01):
            return True
    return row.cells[column].strip().endswith(":")


def _headword(row: RawRow, column: int, table: Table) -> str:
    is_one_column = max(len(table.names), *map(len, table.sample[:1]), 1) == 1
    if row.fault is Fault.WIDE and is_one_column:
        word = ", ".join(row.cells) if table.delimiter == "," else row.cells[0]
    elif row.fault not in (None, Fault.NARROW) and (table.names or row.fault is not Fault.WIDE):
        raise ValueError(f"the row {row.fault}. Check its separators and quotes")
    else:
        word = row.cells[column]
    if _SPREADSHEET_ERROR.fullmatch(word := word.strip()):
        raise ValueError(f"a spreadsheet has turned the entry into {word}. Type it again")
    if is_one_column:  # A bullet or a number may stand before it, and a comment after it.
        word = re.sub(r"^([-*•]|\d+[.)])\s+|\s+#.*|[,;]$", "", word)
        if word.count('"') % 2:
            raise ValueError("a quotation mark is not closed. Check its quotes")
    if len(word.split()) > _MOST_WORDS or word.count(",") > 2 or word.count(";") > 1:
        raise ValueError(
            f"{word[:50]!r} does not look like one connective. Put each on a line of its own, "
            "and start comments with #"
        )
    return _text(word)
