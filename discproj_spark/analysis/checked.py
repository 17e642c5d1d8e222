"""Reading back the verdicts on a sample."""

import logging
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from discproj_spark.analysis.lookup import Headword, either
from discproj_spark.analysis.run import Run, literal
from discproj_spark.analysis.scope import Scope, language, row_id
from discproj_spark.correspondence.status import ADDED, DROPPED, KEPT, UNRESOLVED, Status
from discproj_spark.errors import InputError
from discproj_spark.formats.spreadsheet import unescape_cell
from discproj_spark.formats.tables import Fault, read_table

RIGHT = "right"
_NEEDED = ("id", "status", "verdict", "drawn_from")

log = logging.getLogger(__name__)


class Finding(StrEnum):
    """What a reader finds of the marked connective."""

    KEPT = "kept"
    ALONE = "alone"
    NO_CONNECTIVE = "no connective"


VERDICTS = (RIGHT, *Finding)
_SYNONYMS = {
    **dict.fromkeys((ADDED, DROPPED, Status.NONE), Finding.ALONE),
    **dict.fromkeys(("correct", "ok", "yes"), RIGHT),
}
_CHOICES = either(f"`{finding}`" for finding in Finding)


class Reading(NamedTuple):
    """A row of a sample that has a verdict."""

    id: str
    word: tuple[str, str]
    """Its side and its form."""
    finding: Finding
    correction: str
    """Its true counterpart, if the reader names one."""
    drawn_from: Scope


class Checked(NamedTuple):
    """A checked sample: those of its rows that have a verdict and fit the run."""

    file: Path
    readings: list[Reading]

    def about(self, word: Headword | None) -> tuple[Scope, list[Reading]]:
        """The readings of one connective or of all, and what they are a random sample of."""
        readings = [each for each in self.readings if not each.drawn_from.word] or self.readings
        if word:
            readings = [each for each in self.readings if each.word == (word.side, word.form)]
            if not readings:
                raise InputError(
                    f"{self.file} has no verdict on {word.spelling!r}. "
                    f"Draw a sample of it: discproj sample RUN {word.spelling!r}"
                )
        scope, *others = {r.drawn_from._replace(word=word or r.drawn_from.word) for r in readings}
        if others:
            raise InputError(f"{self.file} mixes samples that differ in `drawn_from`. Give one.")
        return scope, readings


def read_checked(run: Run, file: Path | str) -> Checked:
    """The verdicts in a table that `discproj sample` drew from this run, perhaps since curated."""
    file = Path(file)
    rows = list(_rows(file))
    judged = [(line, cells) for line, cells in rows if cells["verdict"] or cells["correction"]]
    if not judged:
        raise InputError(f"{file} has no verdict. Fill `verdict` with `{RIGHT}`, {_CHOICES}.")
    pairs = in_pairs_of(cells["id"] for _, cells in judged)
    query = f"SELECT {row_id(run)} AS id, {language(run)} AS lang, * FROM outcomes o WHERE {pairs}"
    occurrences = {(row["id"], row["status"]): row for row in run.rows(query)}
    scope = cache(partial(Scope.parse, run))
    readings: dict[str, Reading] = {}
    confirmed, unfit = 0, []
    for line, cells in judged:
        where, row = f"{file}, line {line}", occurrences.get((cells["id"], cells["status"].lower()))
        if row is None:
            unfit.append(f"{line} ({cells['id']})")
            continue
        if not cells["drawn_from"]:
            raise InputError(f"{where}: `drawn_from` is empty. Put back what the sample had there.")
        claim = {KEPT: Finding.KEPT, UNRESOLVED: None}.get(row["outcome"], Finding.ALONE)
        finding, word = _finding(where, cells, claim), (row["side"], row["form"])
        confirmed += finding == claim
        drawn_from = scope(cells["drawn_from"], row["lang"])
        reading = Reading(row["id"], word, finding, cells["correction"], drawn_from)
        earlier = readings.setdefault(reading.id, reading)
        if (earlier.finding, earlier.correction) != (finding, reading.correction):
            raise InputError(f"{where}: {reading.id} has another verdict above. Keep one of them.")
    if not readings:
        raise InputError(
            f"No row of {file} fits {run.folder}. Give the run that the sample was drawn from."
        )
    if unfit:
        log.warning(
            "%d of the %d verdicts in %s are left out, since the run no longer has that connective "
            "with that status. They are in line %s.",
            *(len(unfit), len(judged), file, ", ".join(unfit)),
        )
    if len(judged) < len(rows):
        if not confirmed:
            raise InputError(
                f"{file} has verdicts only on rows that are wrong or unresolved, which would make "
                f"every row count as wrong. Write `{RIGHT}` in the other rows that you read."
            )
        log.info("%d rows of %s have no verdict.", len(rows) - len(judged), file)
    if Scope() not in (scopes := {each.drawn_from for each in readings.values()}):
        log.info("%s is a sample of '%s', so only that is counted.", file, min(map(str, scopes)))
    return Checked(file, list(readings.values()))


def in_pairs_of(ids: Iterable[str]) -> str:
    """The condition on `outcomes o` that selects the pairs of these rows of a sample."""
    return f"o.pair_id IN ({', '.join(literal(each.rsplit('@', 2)[0]) for each in ids)})"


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


def _finding(where: str, cells: dict[str, str], claim: Finding | None) -> Finding:
    """What a row's verdict says, given what the run claims."""
    typed = cells["verdict"].lower() or Finding.KEPT
    verdict = Finding.ALONE if typed.endswith(" only") else _SYNONYMS.get(typed, typed)
    if verdict not in VERDICTS:
        raise InputError(f"{where}: {typed!r} is no verdict. Write `{RIGHT}`, {_CHOICES}.")
    if not (finding := claim if verdict == RIGHT else Finding(verdict)):
        raise InputError(
            f"{where}: the run makes no claim on an unresolved row, so it cannot be `{RIGHT}`. "
            f"Write {_CHOICES}."
        )
    if cells["correction"] and finding is not Finding.KEPT:
        raise InputError(
            f"{where}: `correction` names a counterpart, but the verdict says that there is none. "
            "Write `kept`, or put the remark in a column of its own."
        )
    return finding
