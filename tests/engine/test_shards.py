import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st
from pyspark.sql.pandas.types import to_arrow_schema

from discproj_spark.engine.data_files import write_file
from discproj_spark.engine.shards import Input, map_shards
from discproj_spark.engine.store import State, StoredTable
from discproj_spark.files.location import Location
from discproj_spark.schemas import Column, TableSpec, tables
from discproj_spark.stages.columns import lists
from discproj_spark.stages.sampling import draws


def test_a_function_sees_the_same_shard_of_each_table(spark, tmp_path):
    def stored(name, shards):
        table = TableSpec(name, "", (Column("x", "int", ""),), by_shard=True)
        stored = StoredTable(Location.of(tmp_path), table)
        rows = {shard: table.conformed({"x": xs, "row": xs}) for shard, xs in shards.items()}
        files = [write_file(each, stored.location, shard) for shard, each in rows.items()]
        stored.commit(files, State(stamp="s", started=0, shards=list(shards)))
        return Input(stored, ["c", "a", "b"])

    def both(left, right):
        return {"seen": [left["x"].to_pylist() + right["x"].to_pylist()]}

    inputs = stored("one", {"a": [2, 1], "b": [3], "c": [4]}), stored("two", {"b": [5, 6]})
    found = map_shards(both, *inputs).collect(spark, pa.schema({"seen": pa.list_(pa.int32())}))
    assert found["seen"].to_pylist() == [[4], [2, 1], [3, 5, 6]]


def test_a_sample_follows_the_seed_and_the_text_alone():
    pairs = pa.table({"source_text": list(map(str, range(5000))), "target_text": ["x"] * 5000})
    first, second = draws(pairs, 0) < 0.1, draws(pairs, 1) < 0.1
    assert 430 < first.sum() < 570
    assert 25 < (first & second).sum() < 80
    assert list(draws(pairs.slice(1000), 0)) == list(draws(pairs, 0)[1000:])


@given(st.lists(st.none() | st.lists(st.text("ab"))))
def test_nested_columns_come_back_as_they_went_in(values):
    table = pa.table({"column": pa.array(values, pa.list_(pa.string()))})
    assert lists(table.slice(1)["column"]) == [value or [] for value in values[1:]]


def test_arrow_schemas_are_what_spark_makes_of_the_same_types(spark):
    for table in tables().values():
        empty = spark.createDataFrame([], table.ddl).drop("shard")
        assert to_arrow_schema(empty.schema) == table.file_schema
