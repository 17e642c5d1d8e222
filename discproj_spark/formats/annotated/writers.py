"""The tagged texts themselves: as CoNLL-U, or with highlights for a terminal."""

import re
from collections.abc import Iterable, Iterator

from discproj_spark.formats.annotated.conllu_marks import marked_lines
from discproj_spark.formats.annotated.passages import TaggedText
from discproj_spark.text.connective import Annotation

_COLOURS = {"Temporal": 36, "Contingency": 32, "Comparison": 35, "Expansion": 34}
_CONTROL = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\ufeff]")  # A terminal would obey these.


def conllu(texts: Iterable[TaggedText], *, disrpt: bool, several: bool) -> Iterator[str]:
    """The sentences with their marks. Each of `several` files starts a document, and ends whole."""
    for text in texts:
        last = ""
        for passage in text.passages:
            found = passage.annotations()
            lines = "".join(marked_lines(passage.sentences, passage.words, found, disrpt))
            if several and lines:
                if not last and not passage.sentences[0].document:
                    yield f"# newdoc id = {' '.join(text.doc.split())}\n"
                lines = last = lines.removeprefix("\ufeff")
            yield lines
        if last.strip():
            yield "\n" * max(0, 2 - last[len(last.rstrip()) :].count("\n"))


def highlighted(texts: Iterable[TaggedText], *, colour: bool, headings: bool) -> Iterator[str]:
    """The texts for reading, each connective marked with its sense."""
    doc = None
    for text in texts:
        if text.doc == doc and not text.row:
            yield "\n"  # between the documents of a CoNLL-U file
        elif text.doc != doc and headings:
            yield f"\n==> {_CONTROL.sub('', text.doc)} <==\n"
        doc, last = text.doc, "\n"
        for passage in text.passages:
            for words, annotation in passage.pieces():
                last = _CONTROL.sub("", words)
                yield _highlight(last, annotation, colour) if annotation else last
        if not last.endswith("\n"):
            yield "\n"


def _highlight(words: str, annotation: Annotation, colour: bool) -> str:
    levels = "".join(annotation.senses[:1]).split(".")
    label = f"[{'.'.join(levels[1:]) or levels[0]}]" if annotation.senses else ""
    if not colour:
        return f"*{words}*{label}"
    return f"\x1b[1;{_COLOURS.get(levels[0], 33)}m{words}\x1b[0;2m{label}\x1b[0m"
