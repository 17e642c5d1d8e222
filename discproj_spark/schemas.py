"""The tables that `schemas/` defines, one TOML file each."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import pyarrow as pa

from discproj_spark.resources import resource

SHARD, ROW, PAIR_ID = "shard", "row", "pair_id"
"""In a table that is made shard by shard: the partition, a pair's place in it, and its id."""


Record = Mapping[str, Any]
Rows: TypeAlias = pa.Table | Mapping[str, Any] | Iterable[Record]
"""A table's content: Arrow's, a column for each name, or a record for each row."""


class Column(NamedTuple):
    """A column, with its type as Spark SQL writes it."""

    name: str
    type: str
    description: str


@dataclass(frozen=True)
class TableSpec:
    """What a table holds. A `published` one is also written as plain Parquet."""

    name: str
    description: str
    columns: tuple[Column, ...]
    published: bool = False
    by_shard: bool = False
    published_with: str | None = None
    """The setting under which a working table is published too."""

    @property
    def ddl(self) -> str:
        """The stored schema as Spark SQL writes it."""
        columns = [f"`{column.name}` {column.type}" for column in self.columns]
        return ", ".join(
            [*columns, f"`{ROW}` int", f"{SHARD} string"] if self.by_shard else columns
        )

    @property
    def arrow_schema(self) -> pa.Schema:
        """The schema as it is published."""
        return pa.schema((column.name, _arrow_type(column.type)) for column in self.columns)

    @property
    def file_schema(self) -> pa.Schema:
        """The schema of the Delta table's files, whose folder names the shard."""
        schema = self.arrow_schema
        return schema.append(pa.field(ROW, pa.int32())) if self.by_shard else schema

    def conformed(self, rows: Rows) -> pa.Table:
        """The rows in the files' schema. A missing column is an error; a missing key is null."""
        schema = self.file_schema
        if isinstance(rows, pa.Table):
            return rows.select(schema.names).cast(schema)
        if isinstance(rows, Mapping):
            return pa.table({name: rows[name] for name in schema.names}, schema)
        return pa.Table.from_pylist(list(rows), schema)


def _arrow_type(ddl: str) -> pa.DataType:
    """Spark could do this too, but only with a JVM. Maps and structs hold plain values here."""
    kind, _, inner = ddl.removesuffix(">").partition("<")
    match kind:
        case "array":
            return pa.list_(_arrow_type(inner))
        case "map":
            return pa.map_(*map(_arrow_type, inner.split(", ")))
        case "struct":
            fields = (field.split(": ") for field in inner.split(", "))
            return pa.struct((name, _arrow_type(of)) for name, of in fields)
    return pa.type_for_alias({"int": "int32", "bigint": "int64", "boolean": "bool"}.get(kind, kind))


@cache
def tables() -> dict[str, TableSpec]:
    """Every table, by name."""
    found = {}
    for file in sorted(resource("schemas").glob("*.toml")):
        fields = tomllib.loads(file.read_text(encoding="utf-8"))
        columns = tuple(Column(name, *column) for name, column in fields.pop("columns").items())
        found[file.stem] = TableSpec(file.stem, columns=columns, **fields)
    return found
