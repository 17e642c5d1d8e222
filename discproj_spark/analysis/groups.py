"""Counting `outcomes` by group and by document."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from discproj_spark.analysis.checked import Reading, in_pairs_of
from discproj_spark.analysis.estimation import CLUSTERS, Cell, Check, Group
from discproj_spark.analysis.lookup import either
from discproj_spark.analysis.run import Row, Run, literal
from discproj_spark.analysis.scope import ROWS, row_id
from discproj_spark.errors import InputError

Key = tuple[str | None, ...]

OF_CONNECTIVES = {
    "connective": "o.connective",
    "sense": "o.sense",
    "sense1": "split_part(o.sense, '.', 1)",
    "sense2": r"nullif(regexp_extract(o.sense, '^[^.]*(\.[^.]*)?'), '')",
    "position": "o.position",
    "status": "o.status",
}
"""The `--by` columns that divide the connectives, and not the text."""
_OF_PAIRS = {name: f"p.{name}" for name in ("corpus", "document", "speaker", "original_language")}
_METADATA = "metadata."
_BLOCK = 50
"""Where a corpus names no documents, so many consecutive lines stand in for one."""
_CLUSTER = f"""
    if(p.document IS NULL, hash(p.corpus, (p.line - 1) // {_BLOCK}), hash(p.corpus, p.document))
    % {CLUSTERS}
"""


def column(run: Run, name: str) -> str:
    """The SQL for a `--by` column, over `outcomes o` and `pairs p`."""
    if name in (own := OF_CONNECTIVES | _OF_PAIRS):
        return own[name]
    keys = run.column("SELECT DISTINCT unnest(map_keys(metadata)) AS key FROM pairs ORDER BY key")
    if (key := name.removeprefix(_METADATA)) not in keys:
        choices = [*own, *(_METADATA + key if key in own else key for key in keys)]
        raise InputError(f"Cannot split by {name!r}. This run has {either(choices)}.")
    return f"p.metadata[{literal(key)}]"


def group_name(group: Key) -> str:
    """A group as a table or a plot names it."""
    return " · ".join(value or "none" for value in group) or "all"


def tally(
    run: Run,
    keys: Sequence[str],
    label: str,
    where: str,
    readings: Sequence[Reading],
    truth: Callable[[Reading, Row], str | None],
    borrows: bool = False,
) -> dict[Key, Group]:
    """Count the occurrences by side and `keys`, and within each such group by `label`.

    All three are SQL over `ROWS`. `truth` is the label that a reading gives its row. A group that
    `borrows` leans on the checks of its side's other groups, which must have the same labels.
    """
    run.require_matched()
    keys, rows = ["o.side", *keys], f"{ROWS} WHERE {where}"
    cells: dict[Key, list[Cell]] = defaultdict(list)
    for *key, status, name, clusters, counts in _by_cluster(
        run, [*keys, "o.status", label], "count(*)", rows
    ):
        cells[tuple(key)].append(Cell(status, name, clusters, counts))
    if not readings:
        return {key: Group(found) for key, found in cells.items()}
    by_id = {each.id: each for each in readings}
    checks: dict[Key, dict[Check, list[int]]] = defaultdict(dict)
    by_side: dict[str | None, Counter[Check]] = defaultdict(Counter)
    for row in run.rows(f"""
        SELECT o.*, p.original_language, {row_id(run)} AS id, {label} AS label,
            [{", ".join(keys)}]::VARCHAR[] AS key, {_CLUSTER} AS cluster
        FROM {rows} AND {in_pairs_of(by_id)}
    """):
        if row["id"] in by_id:
            check = Check(row["status"], row["label"], truth(by_id[row["id"]], row))
            checks[tuple(row["key"])].setdefault(check, []).append(row["cluster"])
            by_side[row["side"]][check] += 1
    return {
        key: Group(found, checks[key], by_side[key[0]] if borrows else None)
        for key, found in cells.items()
    }


def words(run: Run, side: str, keys: Sequence[str]) -> dict[Key, NDArray]:
    """The tokens other than punctuation on one side of each group of pairs."""
    count = f"{side}_word_count"
    if count not in run.stream("FROM tokens LIMIT 0").columns:  # A run of version 0.1.
        count = rf"len([1 FOR word IN {side}_words IF regexp_matches(word, '[\pL\pN]')])"
    found = _by_cluster(run, keys, f"sum({count})", "tokens JOIN pairs p USING (pair_id)")
    return {tuple(key): np.bincount(clusters, sums, CLUSTERS) for *key, clusters, sums in found}


def _by_cluster(run: Run, keys: Sequence[str], total: str, rows: str) -> list[Any]:
    """For each value of the keys: a list of its clusters, and one of the total in each."""
    named = ", ".join(f"{sql} AS key{n}" for n, sql in enumerate(keys))
    return run.sql(f"""
        SELECT * EXCLUDE (cluster, total), list(cluster), list(total)
        FROM (SELECT {named}, {_CLUSTER} AS cluster, {total} AS total FROM {rows} GROUP BY ALL)
        GROUP BY ALL ORDER BY ALL
    """).fetchall()
