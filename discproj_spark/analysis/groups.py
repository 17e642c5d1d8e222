"""Counting the occurrences by group and by document."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from discproj_spark.analysis.estimation import CLUSTERS, Cell, Check, Group
from discproj_spark.analysis.lookup import either
from discproj_spark.analysis.occurrences import occurrences, pairs
from discproj_spark.analysis.run import Run, literal
from discproj_spark.errors import InputError

Key = tuple[Any, ...]

OF_CONNECTIVES = "connective", "sense", "sense1", "sense2", "position", "status"
"""The `--by` columns that divide the connectives, and not the text."""
_COLUMNS = (*OF_CONNECTIVES, "corpus", "document", "speaker", "original_language")


def column(run: Run, name: str) -> str:
    """The SQL for a `--by` column."""
    if name in _COLUMNS:
        return name
    keys = run.column("SELECT DISTINCT unnest(map_keys(metadata)) AS key FROM pairs ORDER BY key")
    if (key := name.removeprefix("metadata.")) not in keys:
        choices = [*_COLUMNS, *(f"metadata.{key}" if key in _COLUMNS else key for key in keys)]
        raise InputError(f"Cannot split by {name!r}. This run has {either(choices)}.")
    return f"metadata[{literal(key)}]"


def group_name(group: Key) -> str:
    """A group as a table or a plot names it."""
    return " · ".join(value or "none" for value in group) or "all"


def grouped(
    run: Run,
    keys: Sequence[str],
    label: str,
    where: str,
    truths: Mapping[str, str | None] | None = None,
    borrows: bool = False,
) -> dict[Key, Group]:
    """Count the occurrences by language and `keys`, and within each such group by `label`.

    All three are SQL. `truths` has the true label of each `id` that was checked. A group that
    `borrows` leans on the checks of its language's other groups, which must have the same labels.
    """
    run.require_matched()
    keys, rows = ["language", *keys, "status", label], f"{occurrences(run)} WHERE {where}"
    cells: dict[Key, list[Cell]] = defaultdict(list)
    for *key, status, name, clusters, counts in _by_cluster(run, keys, "count(*)", rows):
        cells[tuple(key)].append(Cell(status, name, clusters, counts))
    if not truths:
        return {key: Group(found) for key, found in cells.items()}
    checks: dict[Key, dict[Check, list[int]]] = defaultdict(dict)
    pooled: dict[str, Counter[Check]] = defaultdict(Counter)
    query = f"SELECT {', '.join(keys)}, cluster, id FROM {rows} AND id IN (SELECT unnest($ids))"
    for *key, status, name, cluster, id in run.sql(query, ids=list(truths)).fetchall():
        check = Check(status, name, truths[id])
        checks[tuple(key)].setdefault(check, []).append(cluster)
        if borrows:
            pooled[key[0]][check] += 1
    return {key: Group(found, checks[key], pooled[key[0]]) for key, found in cells.items()}


def words(run: Run, side: str, keys: Sequence[str]) -> dict[Key, np.ndarray]:
    """The tokens other than punctuation on one side of each group of pairs."""
    count = f"{side}_word_count"
    if count not in run.columns("tokens"):  # A run of version 0.1.
        count = rf"len([1 FOR word IN {side}_words IF regexp_matches(word, '[\pL\pN]')])"
    found = _by_cluster(run, keys, f"sum({count})", f"tokens JOIN {pairs(run)} USING (pair_id)")
    return {tuple(key): np.bincount(clusters, sums, CLUSTERS) for *key, clusters, sums in found}


def _by_cluster(run: Run, keys: Sequence[str], total: str, rows: str) -> list[Any]:
    """For each value of the keys: a list of its clusters, and one of the total in each."""
    named = ", ".join(f"{sql} AS key{n}" for n, sql in enumerate(keys))
    return run.sql(f"""
        SELECT * EXCLUDE (cluster, total), list(cluster), list(total)
        FROM (SELECT {named}, cluster, {total} AS total FROM {rows} GROUP BY ALL)
        GROUP BY ALL ORDER BY ALL
    """).fetchall()
