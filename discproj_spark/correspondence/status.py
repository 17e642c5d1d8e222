"""The statuses of `correspondences`, and the one definition of kept, added and dropped."""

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


KEPT, DROPPED, ADDED, UNRESOLVED = "kept", "dropped", "added", Status.UNRESOLVED.value
KEPT_STATUSES = (Status.LINKED, Status.KNOWN, Status.OTHER_WORDING)
UNCERTAIN = "uncertain"
"""The `side` of an unresolved row."""


def shift(alone_in: str, missing_in: str, original: str | None) -> str | None:
    """What the translator did, by language codes. Unknown unless one side is the original."""
    return {alone_in: DROPPED, missing_in: ADDED}.get(original or "")


def side_and_shift(
    status: str, own: str, other: str, original: str | None
) -> tuple[str | None, str | None]:
    """The columns `side` and `shift` of a connective in the language `own`."""
    if status == Status.NONE:
        return f"{language_name(own)} only", shift(own, other, original)
    if status == Status.UNRESOLVED:
        return UNCERTAIN, None
    return (None if status == Status.SUSPECT else "both"), None
