"""Naming the side on which a connective stands alone, without presuming who translated whom."""

from functools import cache


@cache
def language_name(lang: str) -> str:
    """The language's English name, or its code where spaCy does not know it."""
    from spacy.util import get_lang_class

    try:
        return get_lang_class(lang).__name__
    except ImportError:
        return lang


def shift(alone_in: str, missing_in: str, original: str | None) -> str | None:
    """What the translator did, by language codes. Unknown unless one side is the original."""
    return {alone_in: "dropped", missing_in: "added"}.get(original or "")
