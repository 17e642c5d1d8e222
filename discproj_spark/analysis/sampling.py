"""A stratified random sample of tagged connectives, as a table to check in a spreadsheet."""

import json
import logging
import sys
from collections import Counter
from collections.abc import Mapping
from heapq import nsmallest
from math import ceil, sqrt
from pathlib import Path

from discproj_spark.analysis.checked import VERDICTS
from discproj_spark.analysis.concordance import CONTEXT, context
from discproj_spark.analysis.display import write_delimited
from discproj_spark.analysis.estimation import Z
from discproj_spark.analysis.occurrences import Scope, occurrences
from discproj_spark.analysis.run import Result, Run
from discproj_spark.errors import InputError
from discproj_spark.formats.spreadsheet import NOT_IN_XML
from discproj_spark.resources import resource

COLUMNS = [
    "id", "language", "connective", "status", "counterpart", "verdict", "correction", *CONTEXT,
    "source_previous", "source_next", "target_previous", "target_next", "sense", "drawn_from",
]  # fmt: skip
MAX_ROWS = 100_000
DEVIATIONS_FILE = resource("status_deviations.json")
DEVIATIONS: dict[str, float] = json.loads(DEVIATIONS_FILE.read_bytes())
"""The standard deviation of "has no counterpart" in each status. It biases no estimate.

`recipes/correspondences.py` estimates it from model-labelled rows.
"""
Stratum = tuple[str, str]
"""A side and a status."""

log = logging.getLogger(__name__)


def allocate(sizes: Mapping[Stratum, int], rows: int) -> Counter[Stratum]:
    """Neyman's allocation, in whole rows by Huntington and Hill's rule: each stratum gets one."""
    seats = (
        (sqrt(seat * (seat + 1)) / weight, -weight, stratum)
        for stratum, weight in _weights(sizes).items()
        for seat in range(min(sizes[stratum], rows))
    )
    return Counter(stratum for *_, stratum in nsmallest(rows, seats))


def _weights(sizes: Mapping[Stratum, int]) -> dict[Stratum, float]:
    """Each stratum's share of its side, times its doubt."""
    totals = {side: sum(n for (each, _), n in sizes.items() if each == side) for side, _ in sizes}
    return {key: size / totals[key[0]] * DEVIATIONS[key[1]] for key, size in sizes.items()}


def sample(
    run: Run, scope: Scope, rows: int = 300, seed: int = 0, margin: float | None = None
) -> Result:
    """A simple random sample within each side and status, in random order.

    A `margin`, in points either way of the share without a counterpart, takes the place of `rows`.
    """
    run.require_matched()
    chosen = f"(FROM {occurrences(run)} WHERE {scope.where})"
    query = f"SELECT side, status, count(*) FROM {chosen} GROUP BY ALL ORDER BY ALL"
    sizes = {(side, status): size for side, status, size in run.sql(query).fetchall()}
    if not sizes:
        raise InputError(f"{run.folder} has no tagged connective among '{scope}'.")
    # The margin at one row, by Neyman's formula. Each side of each direction is an estimate.
    (ways,) = run.column(f"SELECT count(DISTINCT direction) FROM {chosen}")
    spread = 100 * Z * sum(_weights(sizes).values()) * sqrt(ways / len({side for side, _ in sizes}))
    rows = min(ceil((spread / margin) ** 2) if margin else rows, sum(sizes.values()))
    if rows > MAX_ROWS:
        raise InputError(f"That takes {rows:,} rows, and a sample has {MAX_ROWS:,} at most.")
    log.info(
        "%d rows of '%s'. Checked, they give the shares of added and dropped connectives to about "
        "±%.1f points. For another precision, give --margin.",
        *(rows, scope, spread / sqrt(rows)),
    )
    # Only rows below these bounds are sorted. That too few are, has a chance below 1 in 10 ** 12.
    strata = ", ".join(
        f"('{side}', '{status}', {n}, {(2 * n + 60) / sizes[side, status]})"
        for (side, status), n in allocate(sizes, rows).items()
    )
    drawn = run.rows(f"""
        WITH drawn AS (
            SELECT *, hash(hash({seed:d}, pair_id, side, spans[1].start)) AS lot
            FROM (VALUES {strata}) strata(side, status, wanted, bound)
                JOIN {chosen} USING (side, status)
            WHERE lot <= bound::DOUBLE * pow(2, 64)
            QUALIFY row_number() OVER (PARTITION BY side, status ORDER BY lot) <= wanted
        )
        SELECT d.*, b.source_text AS source_previous, b.target_text AS target_previous,
            a.source_text AS source_next, a.target_text AS target_next
        FROM drawn d
        LEFT JOIN pairs b ON (b.corpus, b.document, b.line) IS NOT DISTINCT FROM
            (d.corpus, d.document, d.line - 1)
        LEFT JOIN pairs a ON (a.corpus, a.document, a.line) IS NOT DISTINCT FROM
            (d.corpus, d.document, d.line + 1)
        ORDER BY md5(lot::VARCHAR)
    """)
    for row in drawn:
        row |= {"counterpart": row["counterpart"] or row["other_words"], "drawn_from": str(scope)}
        row |= zip(CONTEXT, context(row), strict=True)
    return Result(COLUMNS, (list(map(row.get, COLUMNS)) for row in drawn))


def save(drawn: Result, file: Path | None) -> None:
    """Write a new file, or print CSV. Without a byte order mark, Excel would misread UTF-8."""
    if not file:
        sys.stdout.write("\ufeff")
        write_delimited(drawn, ",", sys.stdout)
        return
    try:
        match file.suffix.lower():
            case ".csv" | ".tsv" as suffix:
                with file.open("x", encoding="utf-8-sig") as opened:
                    write_delimited(drawn, "\t" if suffix == ".tsv" else ",", opened)
            case ".xlsx":
                _write_workbook(drawn, file)
            case _:
                raise InputError(f"--output {file}: name a .csv, .tsv or .xlsx file.")
    except (FileExistsError, FileNotFoundError, PermissionError) as error:
        raise InputError(f"Cannot write {file}: {error.strerror}. Name a new file.") from None


def _write_workbook(drawn: Result, file: Path) -> None:
    """The sample as an Excel workbook. Every cell is text, and the verdicts can be picked."""
    from xlsxwriter import Workbook

    with file.open("xb") as opened, Workbook(opened) as book:
        sheet = book.add_worksheet("sample")
        for number, name in enumerate(drawn.columns):
            is_text = name.endswith(("left", "right", "previous", "next"))
            style = {"text_wrap": True, "valign": "top", "num_format": "@"}
            style |= {"bold": name.endswith("node"), "align": "right" if "left" in name else "left"}
            sheet.set_column(number, number, 45 if is_text else 14, book.add_format(style))
        for line, cells in enumerate([drawn.columns, *drawn.rows]):
            for number, cell in enumerate(cells):
                if cell:
                    sheet.write_string(line, number, NOT_IN_XML.sub("", cell))
        verdict, choices = COLUMNS.index("verdict"), list(VERDICTS)
        sheet.data_validation(1, verdict, line, verdict, {"validate": "list", "source": choices})
        sheet.freeze_panes(1, 0)
