"""What every count, sample and concordance selects from: the tagged connectives in their pairs."""

from collections.abc import Sequence
from typing import NamedTuple

from discproj_spark.analysis.estimation import CLUSTERS
from discproj_spark.analysis.lookup import Headword, either, look_up
from discproj_spark.analysis.run import Run, literal
from discproj_spark.correspondence.status import ADDED, ALONE, DROPPED, KEPT, UNRESOLVED, Status
from discproj_spark.errors import InputError
from discproj_spark.text.languages import language_name

FROM_ENGLISH, INTO_ENGLISH = "from English", "into English"
DIRECTIONS = FROM_ENGLISH, INTO_ENGLISH, "from neither", "unknown"
OTHER_WORDING = f"({Status.OTHER_WORDING})"
_ALL = "(all)"
_BLOCK = 50
"""Where a corpus names no documents, so many consecutive lines stand in for one."""


def pairs(run: Run) -> str:
    """The SQL for `pairs`, with each one's `direction` and the `cluster` of its document."""
    return f"""(
        SELECT *, CASE coalesce(original_language, '') WHEN 'en' THEN '{FROM_ENGLISH}'
                WHEN {literal(run.lang)} THEN '{INTO_ENGLISH}'
                WHEN '' THEN 'unknown' ELSE 'from neither' END AS direction,
            if(document IS NULL, hash(corpus, (line - 1) // {_BLOCK}), hash(corpus, document))
                % {CLUSTERS} AS cluster
        FROM pairs
    )"""


def occurrences(run: Run) -> str:
    """The SQL for `outcomes` joined to those pairs. It gains, among other columns:

    - `id`: the pair, language and first character, as in `europarl:0000012@en@34`
    - `claim`: kept, alone or unresolved
    - `translation`: the counterpart or, in brackets, what stands in place of one
    - `shift` and `alone_label`: its outcome and its `translation`, should it be alone
    """
    return rf"""(
        SELECT *, side = 'source' AS is_english,
            if(is_english, 'en', {literal(run.lang)}) AS language,
            concat_ws('@', pair_id, language, spans[1].start) AS id,
            if(is_english, spans, counterpart_spans) AS source_spans,
            if(is_english, counterpart_spans, spans) AS target_spans,
            split_part(sense, '.', 1) AS sense1,
            nullif(regexp_extract(sense, '^[^.]*(\.[^.]*)?'), '') AS sense2,
            if(outcome IN ('{KEPT}', '{UNRESOLVED}'), outcome, '{ALONE}') AS claim,
            if(is_english, 'English', {literal(language_name(run.lang))}) || ' only' AS one_sided,
            CASE WHEN original_language = language THEN '{DROPPED}'
                WHEN original_language IN ('en', {literal(run.lang)}) THEN '{ADDED}' END AS shift,
            '(' || concat_ws(': ', one_sided, shift) || ')' AS alone_label,
            CASE claim WHEN '{KEPT}' THEN coalesce(counterpart, '{OTHER_WORDING}')
                WHEN '{ALONE}' THEN alone_label ELSE '({UNRESOLVED})' END AS translation
        FROM outcomes JOIN (SELECT * EXCLUDE (corpus) FROM {pairs(run)}) USING (pair_id)
    )"""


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

    @property
    def where(self) -> str:
        """The condition in SQL."""
        conditions = [f"concat(language, ':', form) != {literal(each)}" for each in self.without]
        if self.word:
            conditions.append(f"side = '{self.word.side}' AND form = {literal(self.word.form)}")
        if self.directions:
            conditions.append(f"direction IN ({literal(*self.directions)})")
        if self.sense:
            conditions.append(f"contains(lower(sense), lower({literal(self.sense)}))")
        return " AND ".join(conditions) or "true"


def directions(run: Run, typed: str | None = None) -> tuple[str, ...]:
    """The direction that is named. By default, those that the run has with an original side."""
    known = run.column(f"SELECT DISTINCT direction FROM {pairs(run)} ORDER BY ALL")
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
                forms.add(f"{word.language}:{word.form}")
            except InputError as error:
                errors.append(error)
        if len(errors) == len(runs):
            raise errors[0]
    return tuple(sorted(forms))
