"""Reading CoNLL-U, line for line so that it can be written back unchanged, and as gold."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from discproj_spark.errors import InputError
from discproj_spark.files.streams import plain_name
from discproj_spark.formats.annotated.offsets import Place
from discproj_spark.formats.annotated.texts import Text, open_text
from discproj_spark.text.bio import bio_spans
from discproj_spark.text.connective import AnnotatedText, Annotation
from discproj_spark.text.document import Span, overlapping, runs
from discproj_spark.text.senses import known_sense

ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n"}
"""How `SpacesAfter` and `SpacesBefore` write white space."""

_UNESCAPES = {escape: space for space, escape in ESCAPES.items()} | {r"\p": "|", "\\\\": "\\"}
_NEWDOC = re.compile(r"(?m)^\ufeff?#\s*newdoc(?:[ _]id\s*=(.*))?")
_TOKEN = re.compile(r"\ufeff?([0-9]{1,9})(?:([-.])([0-9]{1,9}))?\t([^\t]+)(?:\t[^\t]*){8}")
_RANGE = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")


class Line(NamedTuple):
    """A line, or a run of comments. The words of a multiword token such as "zum" share a span."""

    saved: str
    number: int = 0
    """A word's number in its document, from 1, as DISRPT counts. Other lines have 0."""
    span: Span = (0, 0)
    """Where the latest token stands in the document's running text."""
    form: Span = (0, 0)
    """Where that token's FORM stands in the file."""
    text: str = ""
    """What the line adds to the running text."""
    newdoc: tuple[int, str] | None = None
    """The line and the id of the latest `# newdoc`."""


def conllu_documents(file: Text) -> Iterator[tuple[str, Iterator[Line]]]:
    """The id and the lines of each document. Read them before the next document."""
    for newdoc, lines in groupby(_lines(file), key=lambda line: line.newdoc):
        yield newdoc[1] if newdoc else "", lines


def _lines(file: Text) -> Iterator[Line]:
    newdoc, span, form = None, (0, 0), (0, 0)
    line_number, position, length, words, last_part = 1, 0, 0, 0, 0
    for saved in _with_comments_joined(file):
        text, number = "", 0
        if token := _TOKEN.fullmatch(saved):
            if token[2] != "." and int(token[1]) > last_part:
                before, after = _spaces(_misc(saved))
                text, start = before + token[4] + after, length + len(before)
                span = (start, start + len(token[4]))
                form = (position + token.start(4), position + token.end(4))
            if token[2] == "-":
                last_part = int(token[3])
            elif not token[2]:
                number = words = words + 1
        elif not saved.strip("\ufeff").strip():
            last_part = 0
        elif not _is_comment(saved) or saved.endswith("\r"):
            raise InputError(
                f"{file.name}, line {line_number}: expected CoNLL-U's ten columns, separated by "
                f"tabs, a word a line and a line feed after each, but found {saved[:40]!r}."
            )
        elif found := _NEWDOC.search(saved):
            newdoc, span, length, words = (line_number, (found[1] or "").strip()), (0, 0), 0, 0
        elif length and re.search(r"(?m)^#\s*newpar\b", saved):
            text = "\n\n"
        yield Line(saved, number, span, form, text, newdoc)
        line_number += saved.count("\n")
        position += len(saved)
        length += len(text)


def _with_comments_joined(file: Text) -> Iterator[str]:
    """The comments above a `# newdoc` thus belong to its document."""
    for are_comments, lines in groupby(file.lines(), key=_is_comment):
        if are_comments:
            yield "".join(lines)
        else:
            yield from lines


def _is_comment(line: str) -> bool:
    return line.startswith(("#", "\ufeff#"))


def _misc(line: str) -> dict[str, str]:
    items = (item.partition("=") for item in line.rpartition("\t")[2].strip().split("|"))
    return {key: value for key, _, value in items}


def _spaces(misc: dict[str, str]) -> tuple[str, str]:
    """The white space before and after a token."""
    after = "" if misc.get("SpaceAfter") == "No" else misc.get("SpacesAfter", " ")
    return _unescape(misc.get("SpacesBefore", "")), _unescape(after)


def _unescape(written: str) -> str:
    escapes = r"\\[strnp\\]|\\u(?![dD][89a-fA-F])([0-9a-fA-F]{4})"
    return re.sub(escapes, lambda e: chr(int(e[1], 16)) if e[1] else _UNESCAPES[e[0]], written)


def words_at(words: Sequence[Line], spans: Place) -> list[Line]:
    """The words that overlap spans of the running text."""
    return [words[i] for i in overlapping(words, spans, lambda w: w.span[0], lambda w: w.span[1])]


def spans_of(words: Sequence[Line], indices: Iterable[int]) -> Place:
    """The running text that the words at these indices cover."""
    return tuple((words[run[0]].span[0], words[run[-1]].span[1]) for run in runs(sorted(indices)))


def conllu_texts(path: Path) -> Iterator[tuple[AnnotatedText, list[Line]]]:
    """Each document's running text, with no connectives yet, and its words."""
    for number, (name, group) in enumerate(conllu_documents(open_text(str(path))), 1):
        lines = list(group)
        name = name or plain_name(path).stem + (f"-{number}" if lines[0].newdoc else "")
        text = "".join(line.text for line in lines)
        lang = re.search(r"(?m)^# lang = (\S+)", lines[0].saved)
        yield AnnotatedText(name, text, lang=lang and lang[1]), [w for w in lines if w.number]


def read_conllu(path: Path) -> list[AnnotatedText]:
    """Each document with our own marks or, if the file has none, with DISRPT's labels."""
    documents = list(conllu_texts(path))
    ours = any("Connective" in _misc(word.saved) for _, words in documents for word in words)
    for document, words in documents:
        try:
            document.annotations += _our_annotations(words) if ours else _disrpt_annotations(words)
        except ValueError as error:
            raise InputError(f"{path}, document {document.name}: {error}. Correct it.") from error
    return [document for document, _ in documents]


def _our_annotations(words: Sequence[Line]) -> Iterator[Annotation]:
    """The connectives of one document's words. A value that makes no sense is a ValueError."""

    def argument(written: str) -> Place:
        indices: set[int] = set()
        for part in filter(None, written.split(",")):
            found = _RANGE.fullmatch(part)
            if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]) <= len(words):
                raise ValueError(f"{part!r} is no range of its words, which count 1-{len(words)}")
            indices.update(range(int(found[1]) - 1, int(found[2] or found[1])))
        return spans_of(words, indices)

    connectives = defaultdict(list)
    for index, word in enumerate(words):
        if first := _misc(word.saved).get("Connective"):
            connectives[first].append(index)
    for indices in connectives.values():
        misc = {key: value for i in indices for key, value in _misc(words[i].saved).items()}
        senses = misc.get("ConnSense", "").replace("_", " ").split(",")
        yield Annotation(
            spans=spans_of(words, indices),
            senses=tuple(known_sense(sense) for sense in senses if sense),
            arg1=argument(misc.get("ConnArg1", "")),
            arg2=argument(misc.get("ConnArg2", "")),
        )


def _disrpt_annotations(words: Sequence[Line]) -> list[Annotation]:
    """One connective for each BIO span, in the labels of 2023 on or in the earlier ones."""
    found = (re.search(r"(?i)[\t|](?:Conn|Seg)=([BI])-conn\b", word.saved) for word in words)
    labels = (label[1].upper() if label else "O" for label in found)
    return [Annotation(spans_of(words, indices)) for indices in bio_spans(labels)]
