"""A finished run's published tables, by name, in DuckDB."""

import glob
import json
import tempfile
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import duckdb

from discproj_spark.analysis.outcomes import outcomes_query
from discproj_spark.errors import InputError
from discproj_spark.files.location import Location

Row = dict[str, Any]

_IN_EVERY_RUN = (
    "pairs", "rejected_pairs", "tokens", "alignments", "source_connectives", "projections",
    "candidate_stats", "lexicon", "target_connectives", "correspondences", "scores", "errors",
)  # fmt: skip
_BATCH = 2048
_THREADS = 4  # Each holds a row group, so one a core would not fit the memory of a large driver.


class Result(NamedTuple):
    """The answer to a query. Its rows can be read once."""

    columns: Sequence[str]
    rows: Iterator[Sequence[Any]]


class Run:
    """A run's folder, for reading. What does not fit the memory spills to a temporary folder."""

    def __init__(self, folder: str | Path | Location, memory_limit: str = "2GB") -> None:
        self.folder = folder if isinstance(folder, Location) else Location.of(folder)
        self._database = duckdb.connect(
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "memory_limit": memory_limit,
                "threads": _THREADS,
                "temp_directory": f"{tempfile.gettempdir()}/discproj-duckdb-{uuid4().hex}",
            }
        )
        self._database.execute("SET python_enable_replacements = false")
        self.tables = self._attach(self.folder, "main")

    def attach(self, other: "Run", name: str) -> None:
        """Make a run's tables available to queries, as `name.pairs` and so on."""
        self._database.execute(f"CREATE SCHEMA {_quoted(name)}")
        self.tables += [f"{name}.{table}" for table in self._attach(other.folder, name)]

    def _attach(self, folder: Location, schema: str) -> list[str]:
        """A view for each table that the folder publishes. Returns their names."""
        paths = (path.partition("/") for path, _ in (folder / "parquet").files())
        names = [name for name, _, file in paths if file == f"{name}.parquet"]
        if missing := [name for name in _IN_EVERY_RUN if name not in names]:
            raise InputError(
                f"{folder} is no finished run: it lacks parquet/{missing[0]}. "
                "Give the folder that `discproj run` wrote, or let that run finish."
            )
        self._database.execute(f"USE {_quoted(schema)}")
        for name in names:
            try:
                self._open(folder / "parquet" / name / f"{name}.parquet").create_view(name)
            except (OSError, ValueError, duckdb.Error) as error:
                raise InputError(
                    f"Cannot read the table {name} of {folder}: {_first_line(error)}"
                ) from None
        columns = self.stream("FROM correspondences LIMIT 0").columns
        outcomes = outcomes_query(f"{_quoted(schema)}.correspondences", columns)
        self._database.execute(f"CREATE VIEW outcomes AS {outcomes}; USE main")
        return sorted([*names, "outcomes"])

    def _open(self, file: Location) -> duckdb.DuckDBPyRelation:
        if file.is_local:  # A folder may be called `run[2]` or `lang=de`.
            return self._database.read_parquet(glob.escape(file.path), hive_partitioning=False)
        from pyarrow.dataset import dataset

        return self._database.from_arrow(dataset(file.path, filesystem=file.filesystem))

    def sql(self, query: str, **parameters: Any) -> duckdb.DuckDBPyConnection:
        """Run a query with `$name` parameters. Take the result with `.df()` or `.fetchall()`."""
        return self._database.execute(query, parameters)

    def rows(self, query: str, **parameters: Any) -> list[Row]:
        """All rows of a query, by column name."""
        columns, rows = self.stream(query, **parameters)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def column(self, query: str, **parameters: Any) -> list[Any]:
        """The values of a query's one column."""
        return [value for (value,) in self.sql(query, **parameters).fetchall()]

    def stream(self, query: str, **parameters: Any) -> Result:
        """A query's rows as they come. The next query ends them."""
        cursor = self.sql(query, **parameters)
        batches = iter(lambda: cursor.fetchmany(_BATCH), [])
        columns = [column[0] for column in cursor.description]
        return Result(columns, (row for batch in batches for row in batch))

    def ask(self, query: str) -> Result:
        """Someone's own query. It may only read, and what is wrong with it is an `InputError`."""

        def checked(rows: Iterator[Sequence[Any]]) -> Iterator[Sequence[Any]]:
            try:
                yield from rows
            except duckdb.Error as error:
                raise self._bad_query(error) from None

        try:
            if not self._only_reads(query):
                raise InputError(
                    "Give one query that reads, such as SELECT, DESCRIBE or PIVOT. "
                    "To save its result, send the output to a file with >."
                )
            columns, rows = self.stream(query)
        except duckdb.Error as error:
            raise self._bad_query(error) from None
        return Result(columns, checked(rows))

    def _only_reads(self, query: str) -> bool:
        kinds = [statement.type for statement in self._database.extract_statements(query)]
        if kinds == [duckdb.StatementType.SELECT]:
            return True
        try:  # PIVOT is several statements inside. Whatever can be a subquery only reads.
            self._database.extract_statements(f"FROM ({query.rstrip().rstrip(';')}\n)")
        except duckdb.ParserException:
            return False
        return True

    def _bad_query(self, error: duckdb.Error) -> InputError:
        if isinstance(error, duckdb.CatalogException) and "Table with name" in str(error):
            return InputError(f"{_first_line(error)} The tables are {', '.join(self.tables)}.")
        return InputError(str(error).strip())

    @cached_property
    def description(self) -> dict[str, Any]:
        """What `run.json` holds: settings, versions, and each stage's rows and seconds."""
        file = self.folder / "run.json"
        try:
            return json.loads(file.read())
        except (OSError, ValueError):
            raise InputError(f"{file} is missing or damaged. Let `discproj run` finish.") from None

    @property
    def lang(self) -> str:
        """The target language's code."""
        return self.description["settings"]["lang"]

    @cached_property
    def is_matched(self) -> bool:
        """Whether the target side was tagged, so that `correspondences` has rows."""
        return bool(self.column("SELECT 1 FROM correspondences LIMIT 1"))

    def require_matched(self) -> None:
        """Refuse to count connectives' counterparts in a run that has none."""
        if not self.is_matched:
            raise InputError(
                f"The target side of {self.folder} is not tagged, and raw word links would "
                "mislead. Run it again with --set tag_target=true, and enough text to train a "
                "tagger."
            )


def literal(text: str) -> str:
    """The text as an SQL string."""
    return "'" + text.replace("'", "''") + "'"


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
