"""A finished run's published tables, by name, in DuckDB."""

import glob
import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import duckdb

from discproj_spark.correspondence.status import KEPT, KEPT_STATUSES, UNCERTAIN, UNRESOLVED, Status
from discproj_spark.errors import InputError
from discproj_spark.files.location import Location

Row = dict[str, Any]

_IN_EVERY_RUN = (
    "pairs", "rejected_pairs", "tokens", "alignments", "source_connectives", "projections",
    "candidate_stats", "lexicon", "target_connectives", "correspondences", "scores", "errors",
)  # fmt: skip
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
        self.tables: list[str] = []
        self.attach(self.folder, "main")

    def attach(self, folder: Location, schema: str) -> None:
        """Make a view of each table that a run publishes, as `de.pairs` for the schema `de`."""
        paths = (path.partition("/") for path, _ in (folder / "parquet").files())
        names = [name for name, _, file in paths if file == f"{name}.parquet"]
        if missing := [name for name in _IN_EVERY_RUN if name not in names]:
            raise InputError(
                f"{folder} is no finished run: it lacks parquet/{missing[0]}. "
                "Give the folder that `discproj run` wrote, or let that run finish."
            )
        quoted = '"' + schema.replace('"', '""') + '"'
        self._database.execute(f"CREATE SCHEMA IF NOT EXISTS {quoted}; USE {quoted}")
        for name in names:
            try:
                self._open(folder / "parquet" / name / f"{name}.parquet").create_view(name)
            except (OSError, ValueError, duckdb.Error) as error:
                cause = str(error).partition("\n")[0]
                raise InputError(f"Cannot read the table {name} of {folder}: {cause}") from None
        self._database.execute(f"CREATE VIEW outcomes AS {self._outcomes(quoted)}; USE main")
        self.tables += sorted(f"{schema}.{n}".removeprefix("main.") for n in [*names, "outcomes"])

    def _outcomes(self, schema: str) -> str:
        """Each tagged connective, and what became of it. A match makes a row for each side."""
        rows = f"{schema}.correspondences"
        if "other_spans" not in self.columns(rows):  # Version 0.1, which had no `unresolved`.
            rows = f"""(
                SELECT * REPLACE (if(side = '{UNCERTAIN}', '{UNRESOLVED}', status) AS status),
                    NULL AS other_spans, NULL::VARCHAR AS counterpart_pair_id FROM {rows}
            )"""
        return " UNION ALL ".join(
            f"""
            SELECT pair_id, corpus, '{own}' AS side, {own}_connective AS connective,
                {own}_form AS form, {own}_spans AS spans, {own}_position AS position,
                {own}_sense AS sense, status,
                CASE WHEN status IN ({literal(*KEPT_STATUSES)}) THEN '{KEPT}'
                    WHEN status = '{Status.NONE}' THEN coalesce(shift, side)
                    ELSE '{UNRESOLVED}' END AS outcome,
                {other}_connective AS counterpart, other_words,
                coalesce({other}_spans, other_spans) AS counterpart_spans, counterpart_pair_id
            FROM {rows} WHERE {own}_is_connective
            """
            for own, other in (("source", "target"), ("target", "source"))
        )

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
        return Result([column[0] for column in cursor.description], iter(cursor.fetchone, None))

    def columns(self, table: str) -> Sequence[str]:
        """The names of a table's columns, which differ between versions."""
        return self.stream(f"FROM {table} LIMIT 0").columns

    @contextmanager
    def ask(self, query: str) -> Iterator[Result]:
        """Someone's own query. It may only read, and what is wrong with it is an `InputError`."""
        try:
            if not self._only_reads(query):
                raise InputError(
                    "Give one query that reads, such as SELECT, DESCRIBE or PIVOT. "
                    "To save its result, send the output to a file with >."
                )
            yield self.stream(query)
        except duckdb.Error as error:
            message = str(error).strip()
            if "Catalog Error: Table with name" in message:
                message = f"{message.splitlines()[0]} The tables are {', '.join(self.tables)}."
            raise InputError(message) from None

    def _only_reads(self, query: str) -> bool:
        kinds = [statement.type for statement in self._database.extract_statements(query)]
        if kinds == [duckdb.StatementType.SELECT]:
            return True
        try:  # PIVOT is several statements inside. Whatever can be a subquery only reads.
            self._database.extract_statements(f"FROM ({query.rstrip().rstrip(';')}\n)")
        except duckdb.ParserException:
            return False
        return True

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

    def require_matched(self) -> None:
        """Refuse to count connectives' counterparts in a run that has none."""
        if not self.column("SELECT 1 FROM correspondences LIMIT 1"):
            raise InputError(
                f"The target side of {self.folder} is not tagged, and raw word links would "
                "mislead. Run it again with --set tag_target=true, and enough text to train a "
                "tagger."
            )


def literal(*texts: str) -> str:
    """The text as an SQL string, or several with commas between them."""
    return ", ".join("'" + text.replace("'", "''") + "'" for text in texts)
