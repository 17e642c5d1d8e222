"""Which connectives are counted or sampled, as SQL over `outcomes o` and `pairs p`."""

from collections.abc import Sequence
from typing import NamedTuple

from discproj_spark.analysis.lookup import Headword, either, look_up
from discproj_spark.analysis.run import Run, literal
from discproj_spark.errors import InputError

FROM_ENGLISH, INTO_ENGLISH = "from English", "into English"
DIRECTIONS = FROM_ENGLISH, INTO_ENGLISH, "from neither", "unknown"
ROWS = "outcomes o JOIN pairs p USING (pair_id)"
_ALL = "(all)"


class Scope(NamedTuple):
    """Some of a run's connectives. An empty field selects all."""

    word: Headword | None = None
    directions: tuple[str, ...] = ()
    sense: str = ""
    """Text that the sense must contain."""
    without: tuple[str, ...] = ()
    """Forms with their language, as in `en:and`."""

    def __str__(self) -> str:
        """As a sample's column `drawn_from` has it."""
        parts = [self.word.spelling if self.word else _ALL, *self.directions]
        if self.sense:
            parts.append(f"sense {self.sense}")
        return "; ".join([*parts, *(f"without {each}" for each in self.without)])

    @classmethod
    def parse(cls, run: Run, text: str, lang: str) -> "Scope":
        """The reverse of `str`, for a connective of this language."""
        word, *parts = text.split("; ")
        named = [part.partition(" ") for part in parts]
        return cls(
            None if word == _ALL else look_up(run, word, lang),
            tuple(part for part in parts if part in DIRECTIONS),
            "".join(value for name, _, value in named if name == "sense"),
            tuple(value for name, _, value in named if name == "without"),
        )

    def where(self, run: Run) -> str:
        """The condition on `ROWS`."""
        conditions = [f"concat({language(run)}, ':', o.form) != {literal(w)}" for w in self.without]
        if self.word:
            conditions.append(f"o.side = '{self.word.side}' AND o.form = {literal(self.word.form)}")
        if self.directions:
            conditions.append(f"{direction(run)} IN ({', '.join(map(literal, self.directions))})")
        if self.sense:
            conditions.append(f"contains(lower(o.sense), lower({literal(self.sense)}))")
        return " AND ".join(conditions) or "true"


def direction(run: Run) -> str:
    """The SQL for a pair's direction of translation."""
    return f"""
        CASE coalesce(p.original_language, '') WHEN 'en' THEN '{FROM_ENGLISH}'
            WHEN {literal(run.lang)} THEN '{INTO_ENGLISH}' WHEN '' THEN '{DIRECTIONS[3]}'
            ELSE '{DIRECTIONS[2]}' END
    """


def directions(run: Run, typed: str | None = None) -> tuple[str, ...]:
    """The direction that is named. By default, those that the run has with an original side."""
    known = run.column(f"SELECT DISTINCT {direction(run)} FROM pairs p ORDER BY ALL")
    if typed is None:
        chosen = tuple(each for each in known if each in (FROM_ENGLISH, INTO_ENGLISH))
        return chosen if len(chosen) < len(known) else ()
    chosen = tuple(each for each in known if each.lower() == typed.lower())
    if not chosen and typed != "all":
        raise InputError(f"--direction {typed!r}: give {either(map(repr, [*known, 'all']))}.")
    return chosen


def left_out(runs: Sequence[Run], words: Sequence[str]) -> tuple[str, ...]:
    """`Scope.without` for connectives as they are typed. Some run must know each."""
    forms = set()
    for typed in words:
        errors = []
        for run in runs:
            try:
                word = look_up(run, typed)
                forms.add(f"{word.languages(run)[0]}:{word.form}")
            except InputError as error:
                errors.append(error)
        if len(errors) == len(runs):
            raise errors[0]
    return tuple(sorted(forms))


def language(run: Run) -> str:
    """The SQL for the code of a connective's language."""
    return f"if(o.side = 'source', 'en', {literal(run.lang)})"


def row_id(run: Run) -> str:
    """The SQL for a connective's pair, language and first character: `europarl:0000012@en@34`."""
    return f"concat_ws('@', o.pair_id, {language(run)}, o.spans[1].start)"
