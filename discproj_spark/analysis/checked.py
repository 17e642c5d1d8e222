"""Reading back the verdicts on a sample."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from discproj_spark.analysis.occurrences import Scope, occurrences
from discproj_spark.analysis.run import Row, Run
from discproj_spark.correspondence.status import ADDED, ALONE, DROPPED, KEPT, UNRESOLVED, Status
from discproj_spark.errors import InputError
from discproj_spark.formats.spreadsheet import unescape_cell
from discproj_spark.formats.tables import Fault, read_table

RIGHT, NO_CONNECTIVE = "right", "no connective"
VERDICTS = RIGHT, KEPT, ALONE, NO_CONNECTIVE
_SYNONYMS = {
    **dict.fromkeys((ADDED, DROPPED, Status.NONE), ALONE),
    **dict.fromkeys(("correct", "ok", "yes"), RIGHT),
}
_CHOICES = f"`{KEPT}`, `{ALONE}` or `{NO_CONNECTIVE}`"
_NEEDED = "id", "status", "verdict", "drawn_from"

log = logging.getLogger(__name__)


class Finding(NamedTuple):
    """What a reader found of an occurrence."""

    occurrence: Row
    truth: str | None
    """Kept or alone, or None if it is no connective."""
    correction: str
    """Its true counterpart, if the reader names one."""


class Checked(NamedTuple):
    """A checked sample: by `id`, those of its rows that have a verdict and fit the run."""

    file: Path
    drawn_from: Scope
    findings: dict[str, Finding]


def read_checked(run: Run, file: Path | str) -> Checked:
    """The verdicts in a table that `discproj sample` drew from this run, perhaps since curated."""
    file = Path(file)
    rows = dict(_rows(file))
    judged = {line: row for line, row in rows.items() if row["verdict"] or row["correction"]}
    if not judged:
        raise InputError(f"{file} has no verdict. Fill `verdict` with `{RIGHT}`, {_CHOICES}.")
    drawn_from, *others = {cells["drawn_from"] for cells in judged.values()}
    if others or not drawn_from:
        raise InputError(f"{file} mixes samples, or has lost its `drawn_from`. Give one, whole.")
    query = f"""
        SELECT id, language, form, status, claim, translation, alone_label
        FROM {occurrences(run)} WHERE id IN (SELECT unnest($ids))
    """
    found = run.rows(query, ids=[cells["id"] for cells in judged.values()])
    fitting = {(row["id"], row["status"]): row for row in found}
    findings: dict[str, Finding] = {}
    unfit = []
    for line, cells in judged.items():
        if row := fitting.get((cells["id"], cells["status"].lower())):
            finding = _finding(f"{file}, line {line}", cells, row)
            if findings.setdefault(row["id"], finding) != finding:
                raise InputError(f"{file}, line {line}: its row has another verdict above.")
        else:
            unfit.append(f"{line} ({cells['id']})")
    if not findings:
        raise InputError(
            f"No row of {file} fits {run.folder}. Give the run that the sample was drawn from."
        )
    if unfit:
        log.warning(
            f"{len(unfit)} of the {len(judged)} verdicts in {file} are left out, since the run no "
            f"longer has that connective with that status. They are in line {', '.join(unfit)}."
        )
    if len(judged) < len(rows):
        if all(each.truth != each.occurrence["claim"] for each in findings.values()):
            raise InputError(
                f"{file} has verdicts only on rows that are wrong or unresolved, which would make "
                f"every row count as wrong. Write `{RIGHT}` in the other rows that you read."
            )
        log.info("%d rows of %s have no verdict.", len(rows) - len(judged), file)
    if (scope := Scope.parse(run, drawn_from, found[0]["language"])) != Scope():
        log.info("%s is a sample of '%s', so only that is counted.", file, scope)
    return Checked(file, scope, findings)


def _rows(file: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line, and its cells by name."""
    table = read_table(file, lambda cells, _: {"id", "verdict"} <= set(map(_name, cells)))
    names = list(map(_name, table.names))
    if wrong := [name for name in _NEEDED if names.count(name) != 1]:
        raise InputError(
            f"{file} needs one column each called {', '.join(_NEEDED)}; check `{wrong[0]}`. "
            "Give a table that `discproj sample` wrote, with its header."
        )
    for row in table.rows:
        if row.fault not in (None, Fault.BLANK, Fault.NARROW):
            raise InputError(f"{file}, line {row.line} {row.fault}. Save the table again.")
        found = (unescape_cell(" ".join(cell.split())) for cell in row.cells)
        cells = dict.fromkeys([*_NEEDED, "correction"], "") | dict(zip(names, found, strict=False))
        if cells["id"] or cells["verdict"]:
            yield row.line, cells


def _name(cell: str) -> str:
    return "_".join(cell.lower().split())


def _finding(where: str, cells: dict[str, str], occurrence: Row) -> Finding:
    """What a row's verdict says, given what the run claims."""
    typed = cells["verdict"].lower() or KEPT
    verdict = ALONE if typed.endswith(" only") else _SYNONYMS.get(typed, typed)
    if verdict not in VERDICTS:
        raise InputError(f"{where}: {typed!r} is no verdict. Write `{RIGHT}`, {_CHOICES}.")
    truth = {RIGHT: occurrence["claim"], NO_CONNECTIVE: None}.get(verdict, verdict)
    if truth == UNRESOLVED:
        raise InputError(f"{where}: the run makes no claim on an unresolved row. Write {_CHOICES}.")
    if cells["correction"] and truth != KEPT:
        raise InputError(
            f"{where}: `correction` names a counterpart, but the verdict says that there is none. "
            "Write `kept`, or put the remark in a column of its own."
        )
    return Finding(occurrence, truth, cells["correction"])
