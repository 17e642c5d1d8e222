"""One reader for every table: delimited text, JSON Lines, Parquet and workbooks."""

from discproj_spark.formats.tables.reading import read_table, table_format
from discproj_spark.formats.tables.rows import ABSENT, Fault, NotText, RawRow, Table

__all__ = ["ABSENT", "Fault", "NotText", "RawRow", "Table", "read_table", "table_format"]
