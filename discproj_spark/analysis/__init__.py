"""Questions to a finished run, answered by DuckDB from its published tables. No Spark, no spaCy."""
