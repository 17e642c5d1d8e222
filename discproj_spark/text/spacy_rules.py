"""spaCy's rules for the tokens of a language, loaded in a fraction of the usual time."""

import re
from importlib import import_module
from typing import Any
from unittest.mock import patch

from spacy.lang.char_classes import ALPHA, ALPHA_LOWER
from spacy.tokenizer import Tokenizer
from spacy.util import (
    compile_infix_regex,
    compile_prefix_regex,
    compile_suffix_regex,
    get_lang_class,
)
from spacy.vocab import Vocab

_NEED_A_PACKAGE = ("ja", "ko", "th", "vi", "zh")
_LONG_LISTS = ("id", "ms")


def language_defaults(lang: str) -> Any:
    """The rules and stop words of a language, or the general ones if spaCy lacks it."""
    if lang == "fr":
        _import_french()
    try:
        return get_lang_class(lang).Defaults
    except ImportError:
        return get_lang_class("xx").Defaults


def rule_tokenizer(lang: str) -> Tokenizer:
    """As in `spacy.blank`, but with the general rules where that needs a further package."""
    defaults = language_defaults("xx" if lang in _NEED_A_PACKAGE else lang)
    rules, token_match = defaults.tokenizer_exceptions, defaults.token_match
    if lang in _LONG_LISTS:  # Thousands of hyphenated words, which take a second as special cases.
        whole = {word for word in rules if "-" in word[1:-1] and word[0].isalpha()}
        rules, token_match = {w: rules[w] for w in rules if w not in whole}, whole.__contains__
    return Tokenizer(
        Vocab(),  # A language's own would work out each new word's shape and flags.
        rules,
        compile_prefix_regex(defaults.prefixes).search,
        compile_suffix_regex(defaults.suffixes).search,
        compile_infix_regex(defaults.infixes).finditer,
        token_match,
        defaults.url_match,
    )


def _import_french() -> None:
    """Its pattern of French compounds lists the letters of every script hundreds of times.

    That takes two seconds to compile. With the Latin letters alone it takes none.
    """

    def compile_latin(pattern: Any, flags: int = 0, compile: Any = re.compile) -> re.Pattern:
        if isinstance(pattern, str) and pattern.startswith("(?iu)"):
            pattern = pattern.replace(ALPHA, "a-zß-öø-ɏ").replace(ALPHA_LOWER, "a-zß-öø-ɏ")
        return compile(pattern, flags)

    with patch("re.compile", compile_latin):
        import_module("spacy.lang.fr")
