"""Two files with one sentence a line, with or without Europarl's markup."""

import re
from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from discproj_spark.errors import InputError
from discproj_spark.formats.parallel.foreign import MARKUP, refuse_foreign
from discproj_spark.formats.parallel.records import ALIGN_FIRST, CorpusRow, Pair, Reason, Rejection
from discproj_spark.formats.parallel.settings import Corpus, Limits

_ATTRIBUTE = re.compile(r'(\w+)=(?:"([^"]*)"|([^\s>]+))')
_KEYS = {"NAME": "speaker", "LANGUAGE": "original_language", "AFFILIATION": "affiliation"}


def plain_lines(path: str, corpus: Corpus, limits: Limits) -> Iterator[str]:
    """The lines of one side."""
    lines = corpus.lines(path, limits, limits.characters)
    refuse_foreign(path, head := list(islice(lines, 50)))
    return chain(head, lines)


def after_markup(metadata: dict[str, str], *lines: str) -> dict[str, str]:
    """The metadata of the pairs that follow. Often only one side's tag names the language."""
    for tag in ("CHAPTER", "SPEAKER"):
        if tags := [line for line in reversed(lines) if line.startswith(f"<{tag}")]:
            keys = {**_KEYS, "ID": "chapter" if tag == "CHAPTER" else "speaker_id"}
            kept = {key: metadata[key] for key in ("document", "chapter") if key in metadata}
            return kept | {
                keys[name]: value.lower() if name == "LANGUAGE" else value
                for name, quoted, bare in _ATTRIBUTE.findall(" ".join(tags))
                if name in keys and (value := (quoted or bare).strip())
            }
    return metadata


def read_moses(source: str, target: str, corpus: Corpus, limits: Limits) -> Iterator[CorpusRow]:
    """A row for each line. Blank lines at the end of either file are none."""
    sides = (plain_lines(file, corpus, limits) for file in (source, target))
    lines = enumerate(zip_longest(*sides), 1)
    day = re.search(r"\bep-\d\d(-\d+)+(?=[^/]*$)", source)
    metadata = {"document": day[0]} if day else {}
    done = 0
    for number, (english, other) in lines:
        if english is None or other is None:
            rest = (later for later, texts in lines if (texts[0] or texts[1] or "").strip())
            if longer := max(rest, default=number if (english or other or "").strip() else 0):
                counts = (number - 1, longer) if english is None else (longer, number - 1)
                raise InputError(
                    f"{source} has {counts[0]:,} lines and {target} has {counts[1]:,}. "
                    f"Both sides need one line per sentence pair. {ALIGN_FIRST}"
                )
        elif english.strip() or other.strip():
            if number > done + 1:
                yield from (Rejection(blank, Reason.EMPTY) for blank in range(done + 1, number))
            done = number
            if "<" in (english[:1], other[:1]) and (MARKUP.match(english) or MARKUP.match(other)):
                metadata = after_markup(metadata, english, other)
                yield Rejection(number, Reason.MARKUP)
            else:
                yield Pair(number, english, other, metadata)
