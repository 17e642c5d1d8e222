"""The tables that `schemas/` defines, one TOML file each."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from discproj_spark.resources import resource

SHARD = "shard"
"""The column that partitions the tables which are made shard by shard."""


class Column(NamedTuple):
    """A column, with its type as Spark SQL writes it."""

    name: str
    type: str
    description: str


@dataclass(frozen=True)
class Table:
    """What a table holds. A `published` one is also written as plain Parquet."""

    name: str
    description: str
    columns: tuple[Column, ...]
    published: bool = False
    by_shard: bool = False

    @property
    def ddl(self) -> str:
        """The schema as Spark SQL writes it, with the shard last."""
        columns = [f"`{column.name}` {column.type}" for column in self.columns]
        return ", ".join(columns + [f"{SHARD} string"] * self.by_shard)


@cache
def tables() -> dict[str, Table]:
    """Every table, by name."""
    found = {}
    for file in sorted(resource("schemas").glob("*.toml")):
        fields = tomllib.loads(file.read_text(encoding="utf-8"))
        columns = tuple(Column(name, *column) for name, column in fields.pop("columns").items())
        found[file.stem] = Table(file.stem, columns=columns, **fields)
    return found
