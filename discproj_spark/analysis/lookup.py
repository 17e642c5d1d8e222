"""From a connective as someone types it to the form under which a run knows it."""

import logging
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Literal, NamedTuple

from discproj_spark.analysis.run import Run
from discproj_spark.errors import InputError
from discproj_spark.text.phrase import as_form

Side = Literal["source", "target"]

log = logging.getLogger(__name__)


class Headword(NamedTuple):
    """A connective of one side of a run."""

    side: Side
    form: str
    spelling: str

    @property
    def other_side(self) -> Side:
        """The side of its counterparts."""
        return "target" if self.side == "source" else "source"

    def languages(self, run: Run) -> tuple[str, str]:
        """The codes of its language and of the other."""
        return ("en", run.lang) if self.side == "source" else (run.lang, "en")

    def is_part_of(self, form: str) -> bool:
        """Whether a longer form holds it as whole words, as "zwar … aber" holds "zwar"."""
        return form != self.form and f" {self.form} " in f" {form} "


def headwords(run: Run, side: Side) -> list[Headword]:
    """The connectives that a run knows on one side."""
    known = f"SELECT DISTINCT form, connective FROM {side}_connectives"
    if side == "target":
        known += " UNION SELECT form, connective FROM lexicon"
    query = f"SELECT form, min(connective) FROM ({known}) GROUP BY form ORDER BY form"
    return [Headword(side, form, spelling) for form, spelling in run.sql(query).fetchall()]


def look_up(run: Run, typed: str, lang: str | None = None) -> Headword:
    """The connective in any spelling. `lang`, or a prefix as in `de:also`, names its language."""
    if (prefix := typed.partition(":"))[0] in ("en", run.lang) and prefix[2]:
        lang, _, typed = prefix
    codes: dict[Side, str] = {"source": "en", "target": run.lang}
    sides = [side for side, code in codes.items() if not lang or code == lang.lower()]
    if not sides:
        raise InputError(f"--lang {lang}: the languages of {run.folder} are en and {run.lang}.")
    known, form = [word for side in sides for word in headwords(run, side)], as_form(typed)
    found = [word for word in known if form in (word.form, as_form(word.spelling))]
    query = "SELECT candidate, rule FROM candidate_stats WHERE form = $form AND rule IS NOT NULL"
    if not found and "target" in sides and (rejected := run.sql(query, form=form).fetchone()):
        log.info("%s is no entry of the lexicon: the rule %s removed it.", *rejected)
        return Headword("target", form, rejected[0])
    found = found or [word for word in known if _letters(word.form) == _letters(form)]
    if not found:
        spellings = {word.form: word.spelling for word in known}
        longer = list(filter(Headword("target", form, typed).is_part_of, spellings))
        close = dict.fromkeys([*longer[:4], *get_close_matches(form, spellings, 4, 0.7)])
        near = [spellings[each] for each in close]
        raise InputError(
            f"{run.folder} has no connective {typed!r}{f' in {lang}' if lang else ''}. "
            + (f"Did you mean {either(map(repr, near))}?" if near else "See its report.html.")
        )
    if found[0].side != found[-1].side:
        other = f"write {run.lang}:{typed} or add --lang {run.lang}"
        log.info("Both languages have %r. This is the English; for the other, %s.", typed, other)
    return found[0]


def either(choices: Iterable[str]) -> str:
    """The choices as in "a, b or c"."""
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last


def _letters(form: str) -> str:
    """What "so dass" shares with "sodass", and "zwar aber" with "zwar … aber"."""
    return "".join(filter(str.isalnum, form))
