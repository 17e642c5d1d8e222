"""Which row of a table is its header, and which columns hold the two sides.

A column is a side if the settings or the header say so, or if it alone holds varied sentences in
that language. Where that leaves a choice, the user makes it.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from pathlib import Path

from discproj_spark.errors import InputError
from discproj_spark.formats.parallel.settings import Corpus
from discproj_spark.formats.tables import NotText
from discproj_spark.text.languages import (
    closest_variant,
    language_code,
    likelihood,
    named_language,
    other_language,
)

_ROLES = "source|src|original|target|tgt|trg|translation"
_GENERIC = re.compile(rf"(?i)(?<![a-z])(text|sentence|segment|input|output|{_ROLES})s?(?![a-z])")
_NAME = re.compile(r"(\S+ ){0,3}\S{1,40}(?<![.,!?。？！])")
_PHRASE = re.compile(r"\W*[^\W\d_][^\d_/@]*")
# Three words, a word and a full stop, or a script that has no spaces.
_SENTENCE = re.compile(
    r"[^\s\d] +[^\s\d]+ +[^\s\d]|[^\s\d] ?[.?!।؟]\W*$|[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]{5}"
)

Cells = Sequence[str]


def is_header(cells: Cells, below: Sequence[Cells], lang: str, corpus: Corpus) -> bool:
    """Whether the row has the names that are set, or names in place of the sentences below it."""
    if given := [column for column in corpus.columns or () if isinstance(column, str)]:
        return set(given) <= set(cells)
    others = [row for row in below if row != cells]
    headed = list(zip(cells, _columns(others, len(cells)), strict=True))
    if any(cell in column and not cell.isdigit() for cell, column in headed):
        return False
    names = [cell for cell, column in headed if _NAME.fullmatch(cell) and _are_sentences(column)]
    known, *known_below = (sum(bool(_label(c, lang)) for c in row) for row in [cells, *below[:1]])
    if known > 1:
        return len(names) > 1 or sum(_are_sentences([cell]) for cell in cells) < 2
    # Unknown names may also be a title above the header, or the first pair: a short heading.
    names = [name for name in names if _label(name, lang) or not _are_sentences([name])]
    has_values = any(re.search(r"^\d|/", cell) for cell in cells) and not "".join(cells).isdigit()
    if len(names) + known < 2 or has_values or sum(known_below) > 1:
        return False
    odds = [likelihood([name], lang) / (likelihood([name], "en") + 1e-9) for name in names]
    return bool(known) or len(names) > 2 or not (min(odds) < 1 and max(odds) > 5)


def text_columns(names: Cells, rows: Sequence[Cells], lang: str, corpus: Corpus) -> tuple[int, int]:
    """The English column and the target's."""
    columns = _columns(rows, len(names or rows[0]))
    names = names or [""] * len(columns)
    if corpus.columns:
        english, other = (_given(column, names) for column in corpus.columns)
        fits = list(product(english, other))
    else:
        fits = _possible_sides(names, columns, lang, corpus)
    if len(fits) == 1 and not any(_are_lists(columns[i]) for i in fits[0]):
        return fits[0]
    shown = [f"{i + 1} {name} {''.join(columns[i][:1])[:40]!r}" for i, name in enumerate(names)]
    raise InputError(
        f"{corpus.path}: cannot tell the columns for en and {lang}. Check --lang, or give their "
        "names or numbers, English first, as `columns`: --set 'corpus.columns=[1,2]'. Each must "
        "hold one text a row, and no list. The columns are: " + "; ".join(shown[:20])
    )


def _given(column: str | int, names: Cells) -> list[int]:
    """The columns that a setting may mean. A nested field may go by the last part of its name."""
    exact = [i for i, name in enumerate(names) if column in (name, i + 1)]
    return exact or [i for i, name in enumerate(names) if name.endswith(f".{column}")]


def _possible_sides(
    names: Cells, columns: Sequence[Cells], lang: str, corpus: Corpus
) -> list[tuple[int, int]]:
    """Each choice of two columns that the header and the text allow."""
    texts = [i for i, cells in enumerate(columns) if _are_words(cells)]
    labels = tuple(_label(name, lang) if i in texts else "" for i, name in enumerate(names))
    english, other = (closest_variant(wanted, labels) for wanted in ("en", lang))
    named = [i for i in (english, other) if i is not None]
    if any(labels[i] == labels[j] and columns[i] != columns[j] for i, j in product(named, texts)):
        return []
    if english is not None and other is not None:
        return [(english, other)]
    if any(_are_lists(cells) and _are_sentences(cells) for cells in columns):
        return []  # The sentences are probably in the list, and the other columns are titles.
    # Titles, instructions and licences begin alike in most rows.
    variety = {i: len({re.sub(r"\d", "", c[:30])[:12] for c in columns[i]}) - 1 for i in texts}
    pool = [i for i in texts if columns[i] and 4 * variety[i] >= max(variety.values())]
    if names != ["", ""]:  # Two bare columns may hold words and phrases.
        pool = [i for i in pool if _are_sentences(columns[i])] or pool
    if named:
        pool = [i for i in pool if not language_code(labels[i])]
    roles = [i for i in pool if labels[i] == "(role)"]
    pool = named + (roles if len(named + roles) > 1 else pool)

    def may_be(wanted: str) -> list[int]:
        """Of two columns none is ruled out here, since the check of languages says more."""
        return [i for i in pool if len(pool) < 3 or not other_language(columns[i], wanted, 10)]

    sources = may_be("en") if english is None else [english]
    targets = may_be(lang) if other is None else [other]
    starts = {i: [cell[:60] for cell in columns[i]] for i in targets}
    targets = [i for i in targets if i == other or likelihood(starts[i], "en") < 0.5]
    fits = [(a, b) for a, b in product(sources, targets) if a != b]
    if len(fits) == len(pool) == 2:  # There is too little text to tell which is which.
        return fits[1:] if f"{language_code(lang)}-en" in Path(str(corpus.path)).name else fits[:1]
    return fits


@lru_cache(maxsize=1024)
def _label(name: str, lang: str) -> str:
    """What a name says: "de" for "German text", "(role)" for "src", "(text)" for "German title"."""
    if not _NAME.fullmatch(name):
        return ""
    rest = _GENERIC.sub("", name).strip(" _.-:#()[]")
    if _GENERIC.search(name) and len(rest.strip("0123456789")) < 2:
        return "(role)" if re.search(f"(?i){_ROLES}", name) else "(text)"
    tag = named_language(rest, lang) or ""
    first, *more = re.split(r"(?<=\w{4})[ _.](?!\()", rest)
    return "(text)" if more and tag == named_language(first, lang) else tag


def _columns(rows: Sequence[Cells], width: int) -> list[Cells]:
    """The filled cells of each column."""
    return [[row[i] for row in rows if i < len(row) and row[i].strip()] for i in range(width)]


def _are_sentences(cells: Cells) -> bool:
    return 4 * sum(bool(_SENTENCE.search(cell[:200])) for cell in cells) >= len(cells) > 0


def _are_words(cells: Cells) -> bool:
    return _are_sentences(cells) or 2 * sum(bool(_PHRASE.fullmatch(c)) for c in cells) >= len(cells)


def _are_lists(cells: Cells) -> bool:
    return any(isinstance(cell, NotText) or cell.startswith("[{") for cell in cells[:1])
