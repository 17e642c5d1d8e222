"""Gold connectives, in whichever format they come."""

from discproj_spark.formats.gold.reading import read_gold

__all__ = ["read_gold"]
