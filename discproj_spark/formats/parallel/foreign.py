"""Files whose lines would pass for sentences, and are something else."""

import re
from collections.abc import Sequence

from discproj_spark.errors import InputError

MARKUP = re.compile(
    r"(</?(P|CHAPTER|SPEAKER|doc)(\s[^<]*)?>"
    r"|<(url|keywords|speaker|talkid|title|description|reviewer|translator)\b.*</\4>)\s*$"
)
"""A line of Europarl's or IWSLT's tags, which stand between plain sentences."""

_CONVERT = "Convert it to TMX, to a table, or to two files with one sentence a line."
_UNDO = "Give the text as it was before that step."
_ANY, _MOST = 0.0, 0.5
# What a file is, its sign, the share of lines that may have the sign by chance, and the way out
_SIGNS = [
    ("TMX", r"<tmx\b", _ANY, 'Give it as `path`, with format = "tmx".'),
    ("XLIFF", r"<xliff\b", _ANY, _CONVERT),
    ("SGML", r"^\s*<(srcset|refset|tstset|mteval|seg)\b", _ANY, _CONVERT),
    ("XML or HTML", r"^\s*<(\?xml|!DOCTYPE|html)", _ANY, _CONVERT),
    ("text in tags", r"^\s*(<\w[^<>]*>|>>\w+<<)|</\w+>\s*$", _MOST, "Take the tags off."),
    ("a subtitle file", r"^[\d:,.]+ --> [\d:,.]+", _ANY, _CONVERT),
    ("a gettext catalogue", r'^msgid "', _ANY, _CONVERT),
    ("CoNLL-U", r"^1(\t[^\t]+){9}$", _ANY, _CONVERT),
    ("a table", r"\S\t\S", _MOST, "Give a table with both sides as `path`."),
    ("JSON or a list", r"""^[\[{]['"].*[\]}]$""", _MOST, _CONVERT),
    ("cut into subwords", r"\w@@ \w|▁\w+ ▁|\w ##\w+ \S+ ##\w|\w￭ | ￭\w", _ANY, _UNDO),
    ("text with a tag on each word", r"(\S([|/])[A-Z]{2,}\S* .*){3}", _MOST, _UNDO),
]
_IN_EVERY_SIGN = re.compile(r'[<>\t@▁#￭|/\[{"]')  # One of these is. Most sentences have none.


def refuse_foreign(path: str, lines: Sequence[str]) -> None:
    """Stop if the first lines of a file or column show that it is no plain text."""
    lines = [line[:1000] for line in lines[:50] if line.strip() and not MARKUP.match(line)]
    if suspects := list(filter(_IN_EVERY_SIGN.search, lines)):
        for name, sign, chance, advice in _SIGNS:
            if sum(bool(re.search(sign, line)) for line in suspects) > chance * (len(lines) + 1):
                raise InputError(f"{path} is {name}, and not plain sentences. {advice}")
