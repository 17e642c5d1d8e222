"""Senses: dotted paths in the PDTB hierarchy, such as `Contingency.Cause.Reason`."""


def at_level(sense: str, level: int) -> str:
    """The sense cut to level 1, 2 or 3. One that ends higher up stays as it is."""
    return ".".join(sense.split(".")[:level])
