"""The statuses of `correspondences`, and the outcomes that they stand for."""

from enum import StrEnum

from discproj_spark.text.languages import language_name


class Status(StrEnum):
    """What answers to a connective on the other side."""

    LINKED = "linked"
    KNOWN = "known counterpart"
    OTHER_WORDING = "other wording"
    NONE = "no counterpart"
    UNRESOLVED = "unresolved"
    SUSPECT = "suspect pair"


KEPT, ALONE, UNRESOLVED = "kept", "alone", Status.UNRESOLVED.value
DROPPED, ADDED = "dropped", "added"
"""What the translator did to a connective that is alone, where one side is the original."""
KEPT_STATUSES = (Status.LINKED, Status.KNOWN, Status.OTHER_WORDING)
UNCERTAIN = "uncertain"
"""The `side` of an unresolved row."""


def side_and_shift(
    status: str, own: str, other: str, original: str | None
) -> tuple[str | None, str | None]:
    """The columns `side` and `shift` of a connective in the language `own`."""
    if status == Status.NONE:
        return f"{language_name(own)} only", {own: DROPPED, other: ADDED}.get(original or "")
    if status == Status.UNRESOLVED:
        return UNCERTAIN, None
    return (None if status == Status.SUSPECT else "both"), None
