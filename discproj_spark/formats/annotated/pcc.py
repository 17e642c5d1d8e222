"""The connective layer of the Potsdam Commentary Corpus, laid over the text as it was printed."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import Path
from typing import Any

from discproj_spark.errors import InputError
from discproj_spark.files.streams import plain_name, read_text, read_xml
from discproj_spark.text.connective import AnnotatedText, Annotation
from discproj_spark.text.document import Document, Span
from discproj_spark.text.senses import canonical_sense


def read_pcc(path: Path) -> Iterator[AnnotatedText]:
    """One XML file. Its text is that of `primary-data` if present, or else its tokens."""
    root = read_xml(path)
    name = plain_name(path).stem
    tokens = [token for token in root.iterfind("tokens/token") if (token.text or "").strip()]
    index = {token.get("id"): number for number, token in enumerate(tokens)}
    primary = path.absolute().parent.parent / "primary-data" / f"{name}.txt"
    printed = read_text(primary) if primary.is_file() else ""
    document = _lay_over([token.text.strip() for token in tokens], printed)

    def spans(relation: Any, role: str) -> tuple[Span, ...]:
        ids = {token.get("id") for token in relation.iter(f"{role}_token")}
        if unknown := ids - index.keys():
            raise InputError(
                f"{path}, line {relation.sourceline}: the relation names token {unknown.pop()}, "
                "which is not among the <tokens>. Correct its id."
            )
        return tuple(document.spans(sorted(index[token] for token in ids)))

    annotations = [
        Annotation(
            spans=spans(relation, "connective"),
            senses=(canonical_sense(sense),) if (sense := relation.get("pdtb3_sense")) else (),
            arg1=spans(relation, "ext_arg"),
            arg2=spans(relation, "int_arg"),
        )
        for relation in root.iter("relation")
        if relation.get("type", "").lower() == "explicit"
    ]
    yield AnnotatedText(name, document.text, [found for found in annotations if found.spans])


def _lay_over(words: list[str], printed: str) -> Document:
    """The annotated words, with the white space that the printed text has between them.

    Where the two differ the words win, set off by spaces, so that no connective is lost.
    """
    places = [place for place, character in enumerate(printed) if not character.isspace()]
    ours, theirs = "".join(words), "".join(printed.split())
    place_of = dict(enumerate(places))
    if ours != theirs:
        common = SequenceMatcher(None, ours, theirs).get_matching_blocks()
        place_of = {a + step: places[b + step] for a, b, size in common for step in range(size)}
    text, starts, ends = "", [], []
    for word, first in zip(words, accumulate(map(len, words), initial=0), strict=False):
        before, here = place_of.get(first - 1), place_of.get(first)
        if text:
            between = " " if before is None or here is None else printed[before + 1 : here]
            text += between if not between.strip() else "\n\n" if "\n\n" in between else " "
        starts.append(len(text))
        text += word
        ends.append(len(text))
    return Document(text + "\n", words, starts, ends)
