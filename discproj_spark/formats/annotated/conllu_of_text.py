"""Plain text as CoNLL-U sentences, which keep its white space."""

import re
import unicodedata

from discproj_spark.formats.annotated.conllu import ESCAPES, Sentence, Word
from discproj_spark.text.document import Document


class SentenceMaker:
    """Makes the sentences of one text, block by block, and numbers them and their words."""

    def __init__(self, name: str, lang: str, *, is_ud: bool) -> None:
        self._header = [f"# newdoc id = {_as_value(name)}\n", f"# lang = {lang}\n"]
        self._stem = re.sub(r"[ /\\]+", "_", _as_value(name))  # UD reserves the slash in an id.
        self._is_ud = is_ud
        self._sentences = self._words = 0
        self._spaces = ""  # White space at the end of the earlier blocks that no token has taken.

    def sentences(self, document: Document, offset: int, start: int) -> list[Sentence]:
        """The sentences from `start` on, of a block that stands at `offset` in the text."""
        made: list[Sentence] = []
        for whole in document.sentences:
            if new := [token for token in whole if document.starts[token] >= start]:
                before = self._spaces + document.text[start : document.starts[new[0]]]
                made.append(self._sentence(document, new, offset, "" if made else before))
        self._spaces = "" if made else self._spaces + document.text[start:]
        return made

    def _sentence(
        self, document: Document, tokens: list[int], offset: int, before: str
    ) -> Sentence:
        text, starts, ends = document.text, document.starts, document.ends
        forms = [_as_value(text[starts[token] : ends[token]]) for token in tokens]
        gaps = [text[ends[t] : starts[t + 1] if t + 1 < len(document) else None] for t in tokens]
        shown = "".join(form + (" " if gap else "") for form, gap in zip(forms, gaps, strict=True))
        self._sentences += 1
        lines = self._header if self._sentences == 1 else []
        lines += [f"# sent_id = {self._stem}-{self._sentences}\n", f"# text = {_as_value(shown)}\n"]
        words = []
        for index, (columns, misc) in enumerate(_parse_columns(document, tokens, self._is_ud)):
            if before and not index:
                misc.append(f"SpacesBefore={_escape(before)}")
            if (gap := gaps[index]) != " ":
                misc.append(f"SpacesAfter={_escape(gap)}" if gap else "SpaceAfter=No")
            row = [str(index + 1), forms[index], "_", *columns, "_", "|".join(misc)]
            span = (offset + starts[tokens[index]], offset + ends[tokens[index]])
            words.append(Word(len(lines), self._words + index + 1, span, span, {}))
            lines.append("\t".join(column or "_" for column in row) + "\n")
        self._words += len(words)
        return Sentence([*lines, "\n"], document=1, words=words)


def _parse_columns(
    document: Document, tokens: list[int], is_ud: bool
) -> list[tuple[list[str], list[str]]]:
    """Each token's columns from UPOS to DEPREL, and its attributes for MISC.

    DEPREL is for UD's relations. A parser's other labels become `dep`, and stand in MISC.
    """
    if not (parse := document.parse):
        return [(["_"] * 5, []) for _ in tokens]
    first, last = tokens[0], tokens[-1]
    roots = [t for t in tokens if parse.heads[t] == t or not first <= parse.heads[t] <= last]
    rows = []
    for token in tokens:
        head, label, misc = parse.heads[token] - first + 1, parse.labels[token], []
        if token == roots[0]:
            head, label = 0, "root"
        elif token in roots:
            head, label = roots[0] - first + 1, "dep"
        elif not is_ud:
            misc.append(f"ParserLabel={label}")
            label = "punct" if parse.pos[token] == "PUNCT" else "dep"
        tags = [parse.pos[token], parse.tags[token], parse.morphs[token]]
        rows.append(([*tags, str(head), label], misc))
    return rows


def _as_value(text: str) -> str:
    """With composed accents and single spaces, as UD requires."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _escape(spaces: str) -> str:
    return "".join(ESCAPES.get(space) or f"\\u{ord(space):04X}" for space in spaces)
