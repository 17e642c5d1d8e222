"""What becomes of a row of a corpus: a pair, or a rejection with its reason."""

from dataclasses import dataclass
from enum import StrEnum

from discproj_spark.text.document import Link

ALIGN_FIRST = (
    "Text that is aligned by document only needs a sentence aligner first, such as Bertalign, "
    "Vecalign or hunalign."
)


class Reason(StrEnum):
    """Why a row is rejected."""

    EMPTY = "empty side"
    MARKUP = "markup"
    MISSING = "missing language"
    MALFORMED = "malformed row"
    LONG_LINE = "too long: characters"
    MANY_TOKENS = "too long: tokens"
    RATIO = "length ratio"
    DRIFT = "drift: sides out of step"
    LANGUAGE = "wrong language"


@dataclass(slots=True)
class Pair:
    """A sentence pair. `line` is the file's line, or the record's number in TMX and Parquet."""

    line: int
    source: str
    target: str
    metadata: dict[str, str]
    """Pairs may share this mapping, so leave it as it is."""
    links: list[Link] | None = None
    """The English index first. From two A3 files: the direction that links target words once."""
    backward_links: list[Link] | None = None


@dataclass(slots=True)
class Rejection:
    """A row that is left out."""

    line: int
    reason: str


CorpusRow = Pair | Rejection
