"""Making each pair's text plain, and holding it against the limits."""

import html
import re
import string
import unicodedata
from collections.abc import Iterator

from discproj_spark.formats.parallel.records import CorpusRow, Pair, Reason, Rejection
from discproj_spark.formats.parallel.settings import Limits
from discproj_spark.text.normalise import INVISIBLE
from discproj_spark.text.tokenise import tokeniser, tokeniser_name

_ESCAPE = re.compile(r"&#?\w+;|(?<![^ ])@([-,.])@(?![^ ])")  # HTML's, and those of Moses
_LINE_BREAK = re.compile(r"(?i)<br ?/?>")
_UNPRINTABLE = re.compile(
    f"\x1b\\[[0-9;]*m|[{INVISIBLE}\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff]"
)
_LETTERS = string.ascii_letters.encode()
# At least as many as the tokeniser finds: Chinese and Japanese count by the character.
_TOKEN = r"\s*+(?:(?:[^\W\u0e00-\u0eff\u2e80-\u9fff]++|[\u0900-\u0963\u0971-\u0dff])++|\S)"
# What programs write for no value, and a spreadsheet's errors in any language: #N/A, #WERT!
_NULL = re.compile(
    r"[_ <\[(]*(?i:null|none|nil|undefined|n/?a|nan|nat)[_ >\])]*|\\N|Err:\d+|#[^\W\da-z][^\sa-z]+"
).fullmatch


def plain(text: str) -> str:
    """The text with single spaces, composed letters, and no escapes or invisible characters."""
    if "&" in text or "@" in text:
        text = _ESCAPE.sub(lambda escape: escape[1] or html.unescape(escape[0]), text)
    if "<" in text:
        text = _LINE_BREAK.sub(" ", text)
    if not text.isprintable() or "  " in text:
        text = " ".join(_UNPRINTABLE.sub("", text).split())
    return unicodedata.normalize("NFC", text.strip())


def file_tokens(text: str) -> list[str]:
    """The tokens that ready-made links count."""
    return re.findall(r"[^ \t]+", text)


def plain_tokens(text: str) -> str:
    """As `plain`, but with as many tokens as before."""
    if text.isprintable() and "&" not in text and "<" not in text:
        return plain(text)
    return " ".join(plain(token).replace(" ", "\u00a0") or "\ufffd" for token in file_tokens(text))


def clean_rows(rows: Iterator[CorpusRow], lang: str, limits: Limits) -> Iterator[CorpusRow]:
    """Each pair in plain text, or its rejection."""
    characters, tokens, ratio = limits.characters, limits.tokens, limits.length_ratio
    more_tokens = re.compile(f"(?:{_TOKEN}){{{tokens + 1}}}+").match

    def too_many(text: str, lang: str, is_tokenised: bool) -> bool:
        # Two upper bounds settle nearly all lines: each byte but a letter adds two tokens at most.
        if 2 * len(text.encode().translate(None, _LETTERS)) < tokens or not more_tokens(text):
            return False
        words = file_tokens(text) if is_tokenised else tokeniser(tokeniser_name(lang))(text).words
        return len(words) > tokens

    for row in rows:
        if not isinstance(row, Pair):
            yield row
            continue
        if len(row.source) > characters or len(row.target) > characters:
            yield Rejection(row.line, Reason.LONG_LINE)
            continue
        linked = row.links is not None
        tidy = plain_tokens if linked else plain
        source, target = row.source, row.target = tidy(row.source), tidy(row.target)
        one, other = len(source), len(target)
        if not one or not other:
            yield Rejection(row.line, Reason.EMPTY)
        elif (one < 16 and _NULL(source)) or (other < 16 and _NULL(target)):
            yield Rejection(row.line, Reason.MISSING)
        elif (one > tokens and too_many(source, "en", linked)) or (
            other > tokens and too_many(target, lang, linked)
        ):
            yield Rejection(row.line, Reason.MANY_TOKENS)
        elif one + 10 > ratio * (other + 10) or other + 10 > ratio * (one + 10):
            yield Rejection(row.line, Reason.RATIO)
        else:
            yield row
