"""Writing CoNLL-U: plain text as sentences, and connectives in the column MISC."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

from discproj_spark.formats.annotated.conllu import ESCAPES, Line, words_at
from discproj_spark.formats.annotated.offsets import Place
from discproj_spark.formats.annotated.passages import Passage, TaggedText
from discproj_spark.text.connective import Annotation
from discproj_spark.text.document import Document, Parse, runs

_OURS = ("Connective=", "ConnSense=", "ConnProb=", "ConnSenseProb=", "ConnArg1=", "ConnArg2=")
_DISRPT = ("Conn=", "Seg=B-Conn", "Seg=I-Conn")


def conllu(texts: Iterable[TaggedText], disrpt: bool, several: bool) -> Iterator[str]:
    """The lines with their marks. Each of `several` files starts a document, and ends whole."""
    for text in texts:
        last = ""
        for passage in text.passages:
            lines = "".join(_marked_lines(passage, disrpt))
            if several and lines:
                if not last and not passage.lines[0].newdoc:
                    yield f"# newdoc id = {_as_value(text.doc)}\n"
                lines = last = lines.removeprefix("\ufeff")
            yield lines
        if last.strip():
            yield "\n" * max(0, 2 - last[len(last.rstrip()) :].count("\n"))


def _marked_lines(passage: Passage, disrpt: bool) -> Iterator[str]:
    """Its lines, with its connectives in place of any that they had."""
    marks: dict[int, list[str]] = defaultdict(list)
    for annotation in passage.block.annotations:
        # A token of the file may hold another connective already.
        own = [w.number for w in words_at(passage.words, annotation.spans) if w.number not in marks]
        for number in own:
            bio = "Conn=I-conn" if number - 1 in own else "Conn=B-conn"
            marks[number].append(bio if disrpt else f"Connective={own[0]}")
        if own and not disrpt:
            marks[own[0]] += _details(annotation, passage)
    stale, unmarked = (_OURS + _DISRPT, ["Conn=O"]) if disrpt else (_OURS, [])
    for line in passage.lines:
        new = marks.get(line.number, unmarked)
        yield _with_misc(line.saved, new, stale) if line.number else line.saved


def _details(annotation: Annotation, passage: Passage) -> list[str]:
    def ranges(spans: Place) -> str:
        found = runs(word.number for word in words_at(passage.words, spans))
        return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in found)

    values = {
        "ConnSense": ",".join(annotation.senses).replace(" ", "_"),
        "ConnProb": annotation.probability and f"{annotation.probability:.4f}",
        "ConnSenseProb": annotation.sense_probability and f"{annotation.sense_probability:.4f}",
        "ConnArg1": ranges(annotation.arg1),
        "ConnArg2": ranges(annotation.arg2),
    }
    return [f"{key}={value}" for key, value in values.items() if value]


def _with_misc(line: str, marks: list[str], stale: tuple[str, ...]) -> str:
    content = line.rstrip("\r\n")
    columns, _, misc = content.rpartition("\t")
    kept = [item for item in misc.split("|") if item != "_" and not item.startswith(stale)]
    return f"{columns}\t{'|'.join(filter(None, marks + kept)) or '_'}{line[len(content) :]}"


class LineMaker:
    """Makes the lines of one plain text, block by block, and keeps its white space in them."""

    def __init__(self, name: str, lang: str, *, is_ud: bool) -> None:
        self._header = f"# newdoc id = {_as_value(name)}\n# lang = {lang}\n"
        self._stem = re.sub(r"[ /\\]+", "_", _as_value(name))  # UD reserves the slash in an id.
        self._is_ud = is_ud
        self._sentences = self._words = 0
        self._spaces = ""  # White space that no token has taken yet.

    def lines(self, document: Document, offset: int, start: int) -> Iterator[Line]:
        """The sentences from `start` on, of a block that stands at `offset` in the text."""
        first = next((each for each in document.starts if each >= start), None)
        self._spaces += document.text[start:first]
        for sentence in document.sentences:
            if tokens := [token for token in sentence if document.starts[token] >= start]:
                yield from self._sentence(document, tokens, offset)

    def _sentence(self, document: Document, tokens: list[int], offset: int) -> Iterator[Line]:
        text, starts, ends = document.text, document.starts, document.ends
        forms = [_as_value(text[starts[token] : ends[token]]) for token in tokens]
        gaps = [text[ends[t] : starts[t + 1] if t + 1 < len(document) else None] for t in tokens]
        shown = "".join(form + (" " if gap else "") for form, gap in zip(forms, gaps, strict=True))
        self._sentences += 1
        comments = f"# sent_id = {self._stem}-{self._sentences}\n# text = {_as_value(shown)}\n"
        yield Line(self._header + comments, newdoc=(1, self._stem))
        trees = document.parse and list(_tree_columns(document.parse, tokens, self._is_ud))
        for index, (token, form, gap) in enumerate(zip(tokens, forms, gaps, strict=True)):
            columns, misc = trees[index] if trees else (["_"] * 5, [])
            if self._spaces:
                misc.append(f"SpacesBefore={_escape(self._spaces)}")
            if gap != " ":
                misc.append(f"SpacesAfter={_escape(gap)}" if gap else "SpaceAfter=No")
            row = [str(index + 1), form, "_", *columns, "_", "|".join(misc)]
            self._header = self._spaces = ""
            self._words += 1
            span = (offset + starts[token], offset + ends[token])
            yield Line("\t".join(column or "_" for column in row) + "\n", self._words, span)
        yield Line("\n")


def _tree_columns(
    parse: Parse, tokens: list[int], is_ud: bool
) -> Iterator[tuple[list[str], list[str]]]:
    """Each token's columns from UPOS to DEPREL, and its attributes for MISC.

    DEPREL is for UD's relations. A parser's other labels become `dep`, and stand in MISC.
    """
    first, last = tokens[0], tokens[-1]
    roots = [t for t in tokens if parse.heads[t] == t or not first <= parse.heads[t] <= last]
    for token in tokens:
        head, label, misc = parse.heads[token] - first + 1, parse.labels[token], []
        if token == roots[0]:
            head, label = 0, "root"
        elif token in roots:
            head, label = roots[0] - first + 1, "dep"
        elif not is_ud:
            misc.append(f"ParserLabel={label}")
            label = "punct" if parse.pos[token] == "PUNCT" else "dep"
        yield [parse.pos[token], parse.tags[token], parse.morphs[token], str(head), label], misc


def _as_value(text: str) -> str:
    """With composed accents and single spaces, as UD requires."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _escape(spaces: str) -> str:
    return "".join(ESCAPES.get(space) or f"\\u{ord(space):04X}" for space in spaces)
