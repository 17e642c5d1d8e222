"""CoNLL-U sentences, kept line for line so that what we do not mark is written back unchanged."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from discproj_spark.errors import InputError
from discproj_spark.files.streams import LONGEST_LINE
from discproj_spark.text.document import Span

LOOKS_LIKE = re.compile(r"\ufeff?(\s*#.*\n)*+\s*\d+(-\d+)?(\t[^\t\n]*){9}$", re.MULTILINE)
ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n"}
"""How `SpacesAfter` and `SpacesBefore` write white space."""

_MOST_LINES = 500_000  # DISRPT's .tok files have a whole document in one block.
_RETURN = re.compile(r"\r\d+\t")  # A carriage return alone has ended a line.
_NEWDOC = re.compile(r"#\s*newdoc(?:[ _]id\s*=(.*))?")
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_UNESCAPES = {escape: space for space, escape in ESCAPES.items()} | {r"\p": "|", "\\\\": "\\"}


@dataclass(slots=True)
class Word:
    """A syntactic word. Those of a multiword token such as "zum" share its span."""

    row: int
    """Its index in the sentence's lines."""
    number: int
    """Its number in the document, from 1, as DISRPT counts."""
    span: Span
    """Where it stands in the document's running text."""
    saved: Span
    """Where its token's FORM stands in the file."""
    misc: dict[str, str]


@dataclass
class Sentence:
    """The lines up to and with a blank one, and the running text that they stand for."""

    lines: list[str]
    document: int = 0
    """Counts the `# newdoc` comments up to here."""
    name: str = ""
    start: int = 0
    text: str = ""
    words: list[Word] = field(default_factory=list)


class SentenceReader:
    """Reads the sentences of one file in order, and keeps count of offsets and word numbers."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._line = self._saved = self._document = self._offset = self._words = 0
        self._name = ""

    def sentences(self, chunks: Iterable[str]) -> Iterator[Sentence]:
        """The sentences of a text that comes in pieces."""
        lines: list[str] = []
        rest = ""
        for chunk in chunks:
            *whole, rest = (rest + chunk).split("\n")
            for line in whole:
                lines.append(line + "\n")
                if not line.strip():
                    yield self._sentence(lines)
                    lines = []
            if len(rest) > LONGEST_LINE or len(lines) > _MOST_LINES or _RETURN.search(rest):
                raise InputError(
                    f"{self._file}, line {self._line + 1}: this sentence does not end. "
                    "CoNLL-U has a word a line, a line feed after each, and a blank line after "
                    "each sentence."
                )
        if lines := [*lines, rest] if rest else lines:
            yield self._sentence(lines)

    def _sentence(self, lines: list[str]) -> Sentence:
        """The next sentence, from its lines with their ends."""
        words, text = [], ""
        token, last_part = ((0, 0), (0, 0)), 0
        for row, saved in enumerate(lines):
            line = saved.lstrip("\ufeff").rstrip("\r\n")
            start, self._saved = self._saved, self._saved + len(saved)
            self._line += 1
            if newdoc := _NEWDOC.match(line):
                self._document, self._name = self._document + 1, (newdoc[1] or "").strip()
                self._offset = self._words = 0
            elif re.match(r"#\s*newpar\b", line) and self._offset and not text:
                text = "\n\n"
            elif line.strip() and not line.startswith("#"):
                number, form, misc = self._fields(line)
                if number[2] == ".":
                    continue
                if int(number[1]) > last_part:
                    text += _unescape(misc.get("SpacesBefore", ""))
                    here, there = self._offset + len(text), start + saved.index("\t") + 1
                    token = (here, here + len(form)), (there, there + len(form))
                    text += form + _space_after(misc)
                if number[2] == "-":
                    last_part = int(number[3])
                else:
                    self._words += 1
                    words.append(Word(row, self._words, *token, misc))
        start, self._offset = self._offset, self._offset + len(text)
        return Sentence(lines, self._document, self._name, start, text, words)

    def _fields(self, line: str) -> tuple[re.Match[str], str, dict[str, str]]:
        fields = line.split("\t")
        if len(fields) != 10 or not (number := _ID.fullmatch(fields[0])) or not fields[1]:
            raise InputError(
                f"{self._file}, line {self._line}: expected CoNLL-U's ten columns, separated by "
                f"tabs and starting with a number and a word, but found {line[:40]!r}."
            )
        pairs = (item.partition("=") for item in fields[9].strip().split("|"))
        return number, fields[1], {key: value for key, _, value in pairs}


def _space_after(misc: dict[str, str]) -> str:
    return "" if misc.get("SpaceAfter") == "No" else _unescape(misc.get("SpacesAfter", " "))


def _unescape(written: str) -> str:
    escapes = r"\\[strnp\\]|\\u(?![dD][89a-fA-F])([0-9a-fA-F]{4})"
    return re.sub(escapes, lambda e: chr(int(e[1], 16)) if e[1] else _UNESCAPES[e[0]], written)
