"""From a connective as someone types it to the form under which a run knows it."""

import logging
from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

from discproj_spark.analysis.run import Run
from discproj_spark.errors import InputError
from discproj_spark.text.phrase import as_form

log = logging.getLogger(__name__)


class Headword(NamedTuple):
    """A connective of a run's `source` or `target` side."""

    side: str
    language: str
    form: str
    spelling: str


def headwords(run: Run) -> list[Headword]:
    """The connectives that a run knows, the English ones first."""
    query = """
        SELECT side, if(side = 'source', 'en', $lang), form, min(connective) FROM (
            SELECT 'source' AS side, form, connective FROM source_connectives
            UNION SELECT 'target', form, connective FROM target_connectives
            UNION SELECT 'target', form, connective FROM lexicon
        ) GROUP BY side, form ORDER BY side, form
    """
    return list(map(Headword._make, run.sql(query, lang=run.lang).fetchall()))


def look_up(run: Run, typed: str, lang: str | None = None) -> Headword:
    """The connective in any spelling. `lang`, or a prefix as in `de:also`, names its language."""
    prefix, _, rest = typed.partition(":")
    if rest and prefix in ("en", run.lang):
        lang, typed = prefix, rest
    languages = [code for code in ("en", run.lang) if not lang or code == lang.lower()]
    if not languages:
        raise InputError(f"--lang {lang}: the languages of {run.folder} are en and {run.lang}.")
    known, form = [word for word in headwords(run) if word.language in languages], as_form(typed)
    found = [word for word in known if form in (word.form, as_form(word.spelling))]
    query = "SELECT candidate, rule FROM candidate_stats WHERE form = $form AND rule IS NOT NULL"
    if not found and run.lang in languages and (removed := run.sql(query, form=form).fetchone()):
        log.info("%s is no entry of the lexicon: the rule %s removed it.", *removed)
        return Headword("target", run.lang, form, removed[0])
    found = found or [word for word in known if _letters(word.form) == _letters(form)]
    if not found:
        spellings = {word.form: word.spelling for word in known}
        longer = [each for each in spellings if is_part(form, each)]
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


def is_part(form: str, longer: str) -> bool:
    """Whether a longer form holds this one as whole words, as "zwar … aber" holds "zwar"."""
    return longer != form and f" {form} " in f" {longer} "


def either(choices: Iterable[str]) -> str:
    """The choices as in "a, b or c"."""
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last


def _letters(form: str) -> str:
    """What "so dass" shares with "sodass", and "zwar aber" with "zwar … aber"."""
    return "".join(filter(str.isalnum, form))
