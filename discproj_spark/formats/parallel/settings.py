"""What a config says about a corpus, and the limits on what is read."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from discproj_spark.files.streams import EXPANSION, read_lines
from discproj_spark.settings import NamesFile, Settings

ENCODING = 'Save the file as UTF-8, or set the corpus\'s `encoding` (such as "latin-1").'


class Limits(Settings):
    """Bounds on parallel text, well above what real sentences need."""

    characters: int = Field(default=10_000, ge=1)
    """A pair is rejected if a side has more characters."""
    tokens: int = Field(default=200, ge=1, le=10_000)
    """A pair is rejected if a side has more tokens, as the tokeniser counts them."""
    length_ratio: float = Field(default=6.0, ge=1)
    """A pair is rejected if one side is longer by a larger factor (in characters, plus 10 each)."""
    expansion: int = Field(default=EXPANSION, ge=1)
    """A file is refused if it unpacks to more than this many times its size, and over 64 MB."""


class Corpus(Settings):
    """One `[[corpus]]` table. A location is a path, an address, a pattern or `ARCHIVE#MEMBER`."""

    name: str | None = None
    """Its name in the tables. The default comes from the file's name."""
    source: Annotated[str | None, NamesFile()] = None
    """The English side, one sentence a line."""
    target: Annotated[str | None, NamesFile()] = None
    """The other side, line for line."""
    path: Annotated[str | None, NamesFile()] = None
    """A file with both sides, or a folder or archive of corpus files."""
    format: Literal["tsv", "csv", "fast_align", "tmx", "jsonl", "parquet", "workbook"] | None = None
    """The format of `path`, where its suffix and content do not tell."""
    columns: tuple[str | int, str | int] | None = None
    """The English column of `path` and the target's, by name or by number from 1."""
    encoding: str = "utf-8"
    """The encoding of text files, such as `latin-1` or `cp1252`. A byte order mark overrides it."""
    links: Annotated[tuple[str, ...], NamesFile()] = Field(default=(), max_length=2)
    """Ready-made word links for tokenised text: one Pharaoh file, or GIZA++'s A3.final files."""
    swap_links: bool = False
    """Whether the Pharaoh file gives the English index second."""
    original_language: str | None = None
    """The language that the texts were written in, for pairs that do not name one."""
    terms: str | None = None
    """The terms of use, which the run repeats."""
    check_drift: bool = True
    """Reject stretches in which the lengths of the two sides have stopped correlating."""
    check_languages: bool = True
    """Reject text that is surely in the wrong language, and stop if a tenth of the corpus is."""

    @field_validator("links", mode="before")
    @classmethod
    def _one_or_two(cls, links: object) -> object:
        return (links,) if isinstance(links, str) else links or ()

    @model_validator(mode="after")
    def _has_text(self) -> Self:
        pair = bool(self.source) + bool(self.target)
        if pair == 1 or (pair and self.path) or not (pair or self.path or self.links):
            raise ValueError("a corpus needs either both `source` and `target`, or `path`")
        return self

    @property
    def files(self) -> list[Path]:
        """The local files of a corpus that `expand` has returned."""
        return [Path(file) for file in (self.source, self.target, self.path, *self.links) if file]

    def lines(self, file: str, limits: Limits, longest: int) -> Iterator[str]:
        """The lines of one of its files."""
        return read_lines(
            Path(file), self.encoding, longest=longest, expansion=limits.expansion, advice=ENCODING
        )
