"""How forms contain each other."""

from itertools import combinations

from discproj_spark.text.phrase import pieces, tidy


def stretches(form: str) -> set[str]:
    """Every shorter form that is an unbroken stretch of this one."""
    split = pieces(form)
    bounds = combinations(range(len(split) + 1), 2)
    return {tidy(" ".join(split[start:end])) for start, end in bounds} - {form, ""}
