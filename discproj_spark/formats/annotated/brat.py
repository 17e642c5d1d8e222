"""brat's standoff files. A connective is an event whose type is its sense, with two arguments."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path

from discproj_spark.errors import InputError
from discproj_spark.files.streams import plain_name, read_text
from discproj_spark.formats.annotated.offsets import as_annotated, covered, letters, place
from discproj_spark.formats.annotated.passages import Passage, TaggedText
from discproj_spark.text.connective import AnnotatedText, Annotation
from discproj_spark.text.document import Span
from discproj_spark.text.senses import SENSES, at_level

_ARGUMENT, _NO_SENSE = "Argument", "Connective"
_ROLES = ("Arg1-span", "Arg2-span")  # brat takes a final digit for the repetition of one role.
_COLOURS = {
    "Temporal": "#f2dc9b", "Contingency": "#a9dccb", "Comparison": "#f0b9a9", "Expansion": "#b7cbf0"
}  # fmt: skip
_TEXT_BOUND = re.compile(r"(T\w+)\s+(\S+) +(\d{1,9} +\d{1,9}(?:; *\d{1,9} +\d{1,9})*)(?:\s(.*))?")
_LANG = re.compile(r"^#.*\blang=([\w-]+)", re.MULTILINE)


def _type(sense: str) -> str:
    """brat's types have only letters, digits, hyphens and underscores."""
    return re.sub(r"[^a-zA-Z0-9-]", "_", sense)


_new_file = partial(open, mode="w", encoding="utf-8", errors="replace", newline="")
_SENSES = {_type(sense): (sense,) for sense in SENSES} | {_NO_SENSE: ()}


def write_brat(texts: Iterable[TaggedText], folder: Path, inputs: Sequence[str]) -> None:
    """Each text's `.txt` and `.ann`, in subfolders as the inputs are, and brat's configuration."""
    root = os.path.commonpath([Path(os.path.abspath(name)).parent for name in inputs])  # noqa: PTH100
    senses = dict.fromkeys(SENSES)
    for text in texts:
        path, ids = _free_path(text, folder, root), count(1)
        path.parent.mkdir(parents=True, exist_ok=True)
        with _new_file(path) as txt, _new_file(path.with_suffix(".ann")) as ann:
            for passage in text.passages:
                txt.write(passage.block.text[passage.block.start :])
                for annotation in passage.block.annotations:
                    ann.writelines(_event(annotation, passage, next(ids), text.lang))
                    senses |= dict.fromkeys(annotation.senses)
    (folder / "annotation.conf").write_text(_annotation_conf(senses), encoding="utf-8")
    (folder / "visual.conf").write_text(_visual_conf(senses), encoding="utf-8")


def _free_path(text: TaggedText, folder: Path, root: str) -> Path:
    source = plain_name(Path(os.path.relpath(text.doc, root)))
    stem = "text" if text.doc == "-" else source.stem
    if part := text.row.get("row") or re.sub(r"\W+", "_", text.newdoc)[:100]:
        stem += f"-{part}"
    names = (f"{stem}.txt" if n == 1 else f"{stem}.{n}.txt" for n in count(1))
    return next(path for name in names if not (path := folder / source.parent / name).exists())


def _event(annotation: Annotation, passage: Passage, number: int, lang: str) -> Iterator[str]:
    """The lines of the n-th connective. Its trigger and arguments are T(3n-2) to T(3n)."""
    kind, trigger = _type(next(iter(annotation.senses), _NO_SENSE)), 3 * number - 2
    yield _text_bound(trigger, kind, annotation.spans, passage)
    event = f"E{number}\t{kind}:T{trigger}"
    for step, spans in enumerate((annotation.arg1, annotation.arg2), 1):
        if spans:
            yield _text_bound(trigger + step, _ARGUMENT, spans, passage)
            event += f" {_ROLES[step - 1]}:T{trigger + step}"
    yield event + "\n"
    yield f"#{number}\tAnnotatorNotes E{number}\tlang={lang} p={annotation.probability:.2f}\n"


def _text_bound(number: int, kind: str, spans: Iterable[Span], passage: Passage) -> str:
    """A fragment cannot hold a line break, so a span has one for each of its lines."""
    offsets, words = [], []
    for start, end in spans:
        for line in passage.text_at([(start, end)]).splitlines(keepends=True):
            if shown := line.strip():
                first = start + line.index(shown)
                offsets.append(f"{first} {first + len(shown)}")
                words.append(shown)
            start += len(line)
    return f"T{number}\t{kind} {';'.join(offsets)}\t{' '.join(words)}\n"


def _annotation_conf(senses: Iterable[str]) -> str:
    roles = ", ".join(f"{role}?:{_ARGUMENT}" for role in _ROLES)
    depths = {sense: sense.count(".") if sense in SENSES else 0 for sense in [*senses, _NO_SENSE]}
    events = "".join("\t" * depth + f"{_type(sense)}\t{roles}\n" for sense, depth in depths.items())
    overlap = "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>"
    return f"[entities]\n{_ARGUMENT}\n[relations]\n{overlap}\n[events]\n{events}[attributes]\n"


def _visual_conf(senses: Iterable[str]) -> str:
    labels = "".join(f"{role} | {role.removesuffix('-span')}\n" for role in _ROLES)
    drawing = f"{_ARGUMENT}\tbgColor:#eeeeee\n"
    for sense in senses:
        labels += f"{_type(sense)} | {sense} | {sense.split('.')[-1]}\n"
        drawing += f"{_type(sense)}\tbgColor:{_COLOURS.get(at_level(sense, 1), '#dddddd')}\n"
    return f"[labels]\n{labels}[drawing]\n{drawing}"


def read_brat(path: Path) -> Iterator[AnnotatedText]:
    """An `.ann` file with the `.txt` beside it. A sense's span counts with or without an event."""
    if not (text_file := plain_name(path).with_suffix(".txt")).is_file():
        raise InputError(f"{path} has offsets but no text. Put {text_file.name} beside it.")
    saved = re.sub(r"\r\n?", "\n", read_text(path).removeprefix("\ufeff"))
    bounds, roles = {}, {}
    for number, line in enumerate(map(str.strip, saved.split("\n")), 1):
        if found := _TEXT_BOUND.fullmatch(line):
            spans = [(int(a), int(b)) for a, b in re.findall(r"(\d+) +(\d+)", found[3])]
            bounds[found[1]] = (number, found[2], spans, found[4])
        elif event := re.fullmatch(r"E\w+\s+\S+:(\w+)(.*)", line):
            roles[event[1]] = dict(re.findall(r"(\S+):(\S+)", event[2]))
        elif line and line[0] not in "#RAMN*":
            raise InputError(
                f"{path}, line {number}: {line[:40]!r} is not brat's standoff format. "
                "Write a span as T1, a tab, TYPE START END, a tab, and its words."
            )
    text = as_annotated(read_text(text_file), [s for each in bounds.values() for s in each[2]])
    places = {id: place(text, spans) for id, (_, _, spans, _) in bounds.items()}
    annotations = []
    for id, (number, kind, spans, words) in bounds.items():
        at_spans = covered(text, spans)
        if not at_spans.strip() or letters(words or at_spans) != letters(at_spans):
            raise InputError(
                f"{path}, line {number}: the offsets point at {at_spans[:500]!r}, not at "
                f"{words!r:.500}. Correct them, and check that the text has not changed."
            )
        if kind in _SENSES:
            arg1, arg2 = (places.get(roles.get(id, {}).get(role), ()) for role in _ROLES)
            annotations.append(Annotation(places[id], _SENSES[kind], arg1, arg2))
        elif kind != _ARGUMENT:
            raise InputError(
                f"{path}, line {number}: the type {kind} is no PDTB 3 sense. Use the types of the "
                f"annotation.conf that `discproj tag` writes, or {_NO_SENSE} for no sense."
            )
    lang = _LANG.search(saved)
    yield AnnotatedText(text_file.stem, text, annotations, lang[1] if lang else None)
