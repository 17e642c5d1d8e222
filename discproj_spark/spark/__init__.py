"""What stages need of Spark: a session, stored tables, and Python functions over shards."""
