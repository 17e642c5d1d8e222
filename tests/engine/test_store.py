import json
import os
import time
from pathlib import Path

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake
from deltalake.exceptions import DeltaError, TableNotFoundError

from discproj_spark.engine.data_files import write_file
from discproj_spark.engine.store import State, StoredTable
from discproj_spark.errors import DiscprojError, InputError
from discproj_spark.files.location import Location
from discproj_spark.schemas import Column, TableSpec

WORDS = TableSpec("words", "", (Column("word", "string", ""),), by_shard=True)


@pytest.fixture
def run(tmp_path):
    return Location.of(tmp_path / "Läufe [1] 100%")


@pytest.fixture
def write():
    def write(table, rows, shards=None, **state):
        names = table.table.arrow_schema.names
        files = [
            write_file(
                table.table.conformed([dict(zip(names, row, strict=False))]),
                table.location,
                row[-1],
            )
            for row in rows
        ]
        table.commit(
            files, State(stamp="s", started=0, shards=[r[-1] for r in rows], **state), shards
        )

    return write


def words(run, **options):
    """As another Delta reader sees the table."""
    rows = DeltaTable(str(run / "delta" / "words"), **options).to_pyarrow_table().to_pylist()
    return sorted((row["word"], row["shard"]) for row in rows)


def test_only_the_named_shards_are_replaced(run, write):
    table = StoredTable(run, WORDS)
    write(table, [("a", "01"), ("b", "02"), ("c", "1e3")])
    write(table, [("B", "02")], ["02", "1e3"])
    assert words(run) == [("B", "02"), ("a", "01")]
    assert words(run, version=1) == [("a", "01"), ("b", "02"), ("c", "1e3")]
    reopened = StoredTable(run, WORDS)
    assert (reopened.rows, reopened.state.stamp) == (2, "s")
    assert reopened.records() == [{"word": "B"}]


@pytest.mark.parametrize("name", ["runs [1]", "runs *", "{de,it}", "12:30"])
def test_a_folders_name_is_no_pattern(tmp_path, write, name):
    for folder, words in [("runs 1", "xy"), ("de", "xy"), (name, "abc")]:
        table = StoredTable(Location.of(tmp_path / folder), WORDS)
        write(table, [(word, word) for word in words])
    assert [row["word"] for row in table.records()] == ["a", "b", "c"]


@pytest.mark.parametrize("exists", [False, True])
def test_the_later_of_two_writers_fails(run, write, exists):
    if exists:
        write(StoredTable(run, WORDS), [("old", "1")])
    first, second = StoredTable(run, WORDS), StoredTable(run, WORDS)
    write(first, [("first", "1")], ["1"])
    with pytest.raises(DiscprojError, match="Another run"):
        write(second, [("second", "2")], ["2"])
    assert words(run) == [("first", "1")]


def test_a_new_schema_replaces_every_shard(run, write):
    write(StoredTable(run, WORDS), [("a", "1")])
    wider = TableSpec("words", "", (*WORDS.columns, Column("count", "int", "")), by_shard=True)
    write(StoredTable(run, wider), [("b", 7, "2")], ["2"])
    rows = DeltaTable(str(run / "delta" / "words")).to_pyarrow_table().to_pylist()
    assert rows == [{"word": "b", "count": 7, "row": None, "shard": "2"}]


def test_cleaning_up_follows_the_rule_and_spares_other_files(run, write):
    table = StoredTable(run, WORDS)
    write(table, [("old", "1")])
    (old,) = table.files()
    write(table, [("new", "2")])
    with open((table.location / "notes.txt").path, "w") as notes:  # noqa: PTH123
        notes.write("mine")
    table.clean_up(keep_hours=1)
    assert old.exists()
    table.clean_up(keep_hours=0)
    assert not old.exists()
    assert (table.location / "notes.txt").read() == b"mine"
    assert words(run) == [("new", "2")]


def test_a_table_that_someone_edited_counts_as_unmade(tmp_path, write):
    run = Location.of(tmp_path)
    write(StoredTable(run, WORDS), [("a", "1"), ("b", "2")])
    DeltaTable(str(run / "delta" / "words")).delete("shard = '1'")
    assert StoredTable(run, WORDS).state is None


def test_someone_elses_table_is_refused(tmp_path):
    run = Location.of(tmp_path)
    write_deltalake(str(run / "delta" / "words"), pa.table({"mine": [1]}))
    with pytest.raises(InputError, match="not a table of discproj's"):
        StoredTable(run, WORDS)


def test_a_later_format_is_refused(run, write):
    with pytest.raises(InputError, match="Upgrade"):
        write(StoredTable(run, WORDS), [("a", "1")], format_version=99)


@pytest.mark.parametrize("damage", [Path.unlink, lambda file: file.write_bytes(b"PAR1")])
def test_a_shard_whose_file_is_lost_is_unfinished(run, write, damage):
    write(table := StoredTable(run, WORDS), [("a", "1"), ("b", "2")])
    damage(Path(table.files()[0].path))
    assert StoredTable(run, WORDS).state.shards == ["2"]


@pytest.mark.parametrize("version", [0, 1])
@pytest.mark.parametrize(
    "cut", [lambda _: 0, lambda text: len(text) // 2, lambda text: text.rindex(b"\n{")]
)
def test_a_log_that_is_cut_short_is_kept_beside_a_new_one(run, write, version, cut):
    write(StoredTable(run, WORDS), [("a", "1"), ("b", "2")])
    commit = Path(run.path, "delta", "words", "_delta_log", f"{version:020}.json")
    damaged = commit.read_bytes()[: cut(commit.read_bytes())]
    commit.write_bytes(damaged)
    table = StoredTable(run, WORDS)
    assert table.state is None
    write(table, [("c", "3")])
    assert words(run) == [("c", "3")]
    kept = [log.read_bytes() for log in commit.parents[1].glob(f"*_log*/{commit.name}")]
    assert damaged in kept


@pytest.mark.parametrize("failure", [DeltaError("503 Slow Down"), TableNotFoundError("403")])
def test_a_log_that_cannot_be_read_for_a_moment_is_left_alone(run, write, monkeypatch, failure):
    def failing(address, **options):
        if address.startswith(run.path):
            raise failure
        return DeltaTable(address, **options)

    write(StoredTable(run, WORDS), [("a", "1")])
    with monkeypatch.context() as patch, pytest.raises(DiscprojError, match="try again") as stop:
        patch.setattr("discproj_spark.engine.delta_log.DeltaTable", failing)
        StoredTable(run, WORDS)
    assert stop.value.exit_status == 1
    assert StoredTable(run, WORDS).records() == [{"word": "a"}]


def test_the_stamp_survives_maintenance_and_checkpoints(run, write):
    write(StoredTable(run, WORDS), [("a", "1")])
    delta = DeltaTable(str(run / "delta" / "words"))
    for _ in range(6):
        Path(run.path, "delta", "words", "stray.parquet").write_text("x")
        delta.vacuum(0, dry_run=False, enforce_retention_duration=False, full=True)
    assert delta.version() > 10
    assert StoredTable(run, WORDS).state.stamp == "s"
    delta.create_checkpoint()
    for commit in sorted(Path(run.path, "delta", "words", "_delta_log").glob("*.json"))[:-1]:
        commit.unlink()
    assert StoredTable(run, WORDS).state.stamp == "s"


def test_replaced_files_can_be_kept_for_more_than_a_week(run, write):
    write(table := StoredTable(run, WORDS), [("old", "1")])
    table.clean_up(keep_hours=24 * 20)
    (old,) = table.files()
    write(table, [("new", "2")])
    os.utime(old.path, (0, time.time() - 30 * 86400))
    commit = max(Path(run.path, "delta", "words", "_delta_log").glob("*.json"))
    actions = list(map(json.loads, commit.read_text().splitlines()))
    for action in actions:
        action.get("remove", {})["deletionTimestamp"] = int(time.time() - 10 * 86400) * 1000
    commit.write_text("\n".join(map(json.dumps, actions)))
    StoredTable(run, WORDS).clean_up(keep_hours=24 * 20)
    assert old.exists()
    StoredTable(run, WORDS).clean_up(keep_hours=24 * 9)
    assert not old.exists()


def test_a_commit_may_replace_no_shard(run, write):
    write(table := StoredTable(run, WORDS), [("a", "1")])
    write(table, [], [])
    assert words(run) == [("a", "1")]
