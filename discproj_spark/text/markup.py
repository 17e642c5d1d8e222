"""Hiding markup: HTML, Markdown, subtitles' cues, footnote marks and broken words.

Each is replaced by as many characters of white space or of no width, so that offsets hold.
"""

import html
import re
from collections.abc import Callable

from discproj_spark.text.normalise import HIDDEN, INVISIBLE, LEFT_OUT, SAME_LETTER

_INLINE_TAGS = "a|abbr|b|c|cite|code|del|em|font|i|ins|mark|q|small|span|strong|sub|sup|u|wbr"
BLOCK_TAGS = (
    "article|aside|blockquote|body|caption|dd|div|dl|dt|figcaption|figure|footer|h[1-6]|head|header"
    "|hr|li|main|nav|ol|option|p|pre|section|table|td|th|title|tr|ul"
)
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"]{0,2000}"|[^<>"]){0,500}+)?\s*/?"""
_TIME = r"(?:\d+:)?\d\d:\d\d[,.]\d+"


def _hidden(match: re.Match[str]) -> str:
    """The match with its groups hidden."""
    characters = list(match[0])
    for start, end in match.regs[1:]:
        characters[start - match.start() : end - match.start()] = HIDDEN * (end - start)
    return "".join(characters)


def _left_out(match: re.Match[str]) -> str:
    return LEFT_OUT * len(match[0])


def _paragraph_break(match: re.Match[str]) -> str:
    return "\n\n".ljust(len(match[0]))


def _line_break(match: re.Match[str]) -> str:
    """A sentence runs on over `<br>` or into the next cue, after a comma or with a small letter."""
    before = match.string[max(match.start() - 20, 0) : match.start()].rstrip(f" \r\n{HIDDEN}")
    after = match.string[match.end() : match.end() + 20].lstrip(f" \r\n.…{HIDDEN}")
    runs_on = before.endswith(",") or after[:1].islower()
    return _left_out(match) if runs_on else _paragraph_break(match)


def _entity(match: re.Match[str]) -> str:
    character = html.unescape(f"&{match[1]};")
    if len(character) != 1:
        return match[0]
    filler = " " if character.isspace() else HIDDEN if character in INVISIBLE else SAME_LETTER
    return character.ljust(len(match[0]), filler)


def _hyphenation(match: re.Match[str]) -> str:
    """A capital after the hyphen shows a compound, as in "Baden-Württemberg"."""
    before, after = match.string[match.start() - 1], match.string[match.end()]
    return match[0] if after.isupper() and not before.isupper() else HIDDEN * len(match[0])


_RULES: list[tuple[str, str, Callable[[re.Match[str]], str]]] = [
    # A string that the text must hold, a pattern, and what replaces it. First HTML.
    ("<", r"(?is)<(script|style)\b(?:(?!<\1).)*?</\1>|<!--(?:(?!<!--).)*?-->", _left_out),
    ("<sup", r"<sup\b(?<=[.,;:!?”]<sup).{0,500}?</sup>", _left_out),
    ("<", rf"(?i)(</?(?:{_INLINE_TAGS})(?:\.[\w.]+)?{_ATTRIBUTES}>|<{_TIME}>)", _hidden),
    ("<", rf"(?i)</?(?:{BLOCK_TAGS}){_ATTRIBUTES}>|<br ?/?>(?:\s*<br ?/?>)+", _paragraph_break),
    ("<", r"(?i)<br ?/?>\s*", _line_break),
    ("<", rf"</?[a-zA-Z][\w-]*{_ATTRIBUTES}>|<(?:[!?][a-zA-Z]|v[ .])[^<>]{{0,500}}>", _left_out),
    # SubRip and WebVTT
    ("{\\", r"(\{\\[^{}\n]{1,200}\})", _hidden),
    (" --> ", r"^(?:\ufeff?WEBVTT|(?:NOTE|STYLE|REGION)(?=\s)).*(?:\n.*\S.*)*", _left_out),
    (" --> ", rf"(?:\A|\n\r?\n)(?:.+\n)?{_TIME} +--> +{_TIME}.*\n?", _line_break),
    (" --> ", rf"^(?:\d+\r?\n)?{_TIME} +--> +{_TIME}.*", _left_out),
    ("-", r"^-(?=[a-zß-ÿа-я])", _left_out),
    # Markdown. As in CommonMark, emphasis has no space just inside its marks.
    ("", r"(\*\*|~~)(?<![*~]{3})(?=[^\s~])[^\n]{1,500}?(?<=[^\s~])(\1)", _hidden),
    ("", r"([*_`])(?<![\w*`].)(\1{0,2}+)(?=\S)[^*_`\n]{1,500}(?<=\S)(\1\2)(?![\w*`])", _hidden),
    ("](", r"(\[)[^\[\]\n]{1,500}(\]\([^()\s]{1,500}\))", _hidden),
    (">", r"^(>)(?= )", _hidden),
    # Footnote marks
    ("[", r"\[(?<=\S.)\^?\d{1,3}(?:[,–-] ?\d{1,3})*\]", _left_out),
    ("", r"[¹²³⁰⁴-⁹](?<=[.,;:!?”\"].)[¹²³⁰⁴-⁹]*", _left_out),
    (".", r"\.(?<=[a-zß-ÿа-я]{4}.)(\d{1,3})(?=\s+[A-ZÀ-ÞА-Я])", _hidden),
    # A terminal's colours, padding, entities, and words that are broken at a line's end
    ("\x1b", r"(\x1b\[[\d;]*m)", _hidden),
    ("\0", r"\0+", _left_out),
    ("&", r"&(?:amp;)*(#?\w{1,32});", _entity),
    ("\n", r"[-\u00ad\u2010¬](?<=[^\W\d].)[ \t]*\r?\n[ \t]*(?=[^\W\d])", _hyphenation),
]  # fmt: skip
_COMPILED = [(sign, re.compile(pattern, re.MULTILINE), new) for sign, pattern, new in _RULES]
_ANY_SIGN = re.compile(r"[\0\x1b<>{*~_`\[&\n¹²³⁰⁴-⁹]|\.\d|^-")


def without_markup(text: str) -> str:
    """The text with its markup hidden, at the same offsets.

    >>> without_markup("**However**, 2 * 3<p>x").replace("\\u2060", "")
    'However, 2 * 3\\n\\n x'
    """
    if _ANY_SIGN.search(text):
        for sign, pattern, replacement in _COMPILED:
            if sign in text:
                text = pattern.sub(replacement, text)
    return text
