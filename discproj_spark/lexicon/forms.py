"""How forms contain each other."""

import re
import unicodedata
from itertools import combinations

from discproj_spark.text.phrase import pieces, tidy
from discproj_spark.text.punctuation import is_mark

_WORD = re.compile(r"[^\s'.,…-]+'?")


def words(form: str) -> list[str]:
    """A form's words, each with its apostrophe: "en", "d'", "autres", "termes"."""
    return _WORD.findall(form)


def initial(word: str) -> str:
    """The first letter without its accent, which "de" and "du" or "à" and "au" share."""
    return "" if is_mark(word) and word != "'" else unicodedata.normalize("NFD", word)[0]


def stretches(form: str) -> set[str]:
    """Every shorter form that is an unbroken stretch of this one."""
    split = pieces(form)
    bounds = combinations(range(len(split) + 1), 2)
    return {tidy(" ".join(split[start:end])) for start, end in bounds} - {form, ""}
