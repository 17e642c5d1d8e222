"""Write the files that follow from the code: two reference pages and the DAG's list of stages."""

import json
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from discproj_spark.config import Config
from discproj_spark.pipeline import stage_graph
from discproj_spark.schemas import TableSpec, tables
from discproj_spark.stages import STAGES

PROJECT = Path(__file__).resolve().parents[1]
NOTICE = "<!-- Written by `make docs`. Edit docs/generate.py or what it reads. -->"

TABLES = """
# Tables

Every table is a Delta table in `RUN/delta/TABLE`. The published ones are also plain Parquet in
`RUN/parquet/TABLE`, which `discproj sql`, DuckDB, pandas and Spark all read. Do not read a Delta
folder as plain Parquet: it also holds replaced rows.

Tables join on `pair_id`. In Delta, those made pair by pair have two more columns: `shard`, which
partitions them, and `row`, the pair's place in its shard. This is format version 1.
"""

SETTINGS = """
# Settings

`discproj run` takes its settings from a TOML file, then from options such as `--lang`, then from
each `--set KEY=VALUE`. Later ones win, and an unknown key is an error. Paths in a file start at
the file's folder. The files in `conf/` can be named without a path: `discproj run europarl-de`.

```toml
lang = "it"
lexicon = "lico.xml"

[[corpus]]
source = "days/*.en.gz"
target = "days/*.it.gz"

[alignment]
prefix = 5
```

On the command line, that last setting is `--set alignment.prefix=5`. A key of `corpus`, as in
`--set corpus.encoding=latin-1`, applies to every corpus.
"""


def generated() -> dict[Path, str]:
    """Each file's content."""
    return {
        PROJECT / "docs" / "tables.md": _page(TABLES, _tables()),
        PROJECT / "docs" / "settings.md": _page(SETTINGS, _settings(Config, "")),
        PROJECT / "jobs" / "stages.json": json.dumps(stage_graph(), indent=2) + "\n",
    }


def _page(introduction: str, sections: list[str]) -> str:
    return "\n\n".join([NOTICE, introduction.strip(), *sections]) + "\n"


def _grid(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ([" ".join(cell.split()).replace("|", "\\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def _tables() -> list[str]:
    made = [(tables()[name], stage.name) for stage in STAGES for name in stage.writes]
    return [
        "## Published tables",
        *(_table(table, stage) for table, stage in made if table.published),
        "## Working tables",
        *(_table(table, stage) for table, stage in made if not table.published),
    ]


def _table(table: TableSpec, stage: str) -> str:
    rows = [[f"`{name}`", f"`{kind}`", meaning] for name, kind, meaning in table.columns]
    about = f"{table.description.strip()} Made by the stage `{stage}`."
    return f"### `{table.name}`\n\n{about}\n\n{_grid(['column', 'type', 'meaning'], rows)}"


def _settings(group: type[BaseModel], path: str) -> list[str]:
    rows, inner = [], []
    for name, field in group.model_fields.items():
        if nested := _group_of(field.annotation):
            inner += _settings(nested, f"{path}.{name}".lstrip("."))
        else:
            rows.append([f"`{name}`", _default(field), field.description or ""])
    title = {"": "Top level", "corpus": "`[[corpus]]`"}.get(path, f"`[{path}]`")
    about = " ".join((group.__doc__ or "").split())
    return [f"## {title}\n\n{about}\n\n{_grid(['key', 'default', 'meaning'], rows)}", *inner]


def _group_of(annotation: Any) -> type[BaseModel] | None:
    for kind in (annotation, *get_args(annotation)):
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            return kind
    return None


def _default(field: FieldInfo) -> str:
    unset = field.is_required() or field.default in (None, (), [], {})
    return "" if unset else f"`{json.dumps(field.default, ensure_ascii=False)}`"


if __name__ == "__main__":
    for file, content in generated().items():
        file.write_text(content, encoding="utf-8")
