"""Words and marks typed with no space between them, which spaCy's rules leave as one token."""

import re
from collections.abc import Container

from discproj_spark.text.sentences import SENTENCE_ENDS

_LETTER = r"[^\W\d_]"
_MARKS = re.compile(
    rf"""([¿¡<>،؛፡፣፤{"".join(SENTENCE_ENDS - set(".!?"))}]
    | [—–―](?:(?<!\d.)|(?!\d)) | -{{2,}}(?={_LETTER})  # a dash, but not in a range of numbers
    | (?:[\u2600-\u27bf\U0001f000-\U0001faff][\ufe0f\u200d]*)+  # emoji
    | (?<={_LETTER})(?:[!?;]+|…|\.{{3,}})(?={_LETTER}{{2}})
    | (?<=[\u0530-\u1cff]{{3}})[.:](?![\w.])  # after Armenian, Arabic, Indic or Georgian letters
    | (?<=\w\.)[«‹]$)""",
    re.VERBOSE,
)
_PERIOD_OR_HYPHEN = re.compile(
    rf"(?:\.(?<={_LETTER}{{2}}.)(?!com\b|net\b)|-(?<![\w)“”»-].))(?=({_LETTER}+))"
)
_ADDRESS = re.compile(r"://|www\.|\w@\w|\.\w+/")


def set_apart(stretch: str, stop_words: Container[str]) -> str:
    """With a line break wherever a space was left out, as in "tarde—pero" or "cold.however"."""

    def before_word(match: re.Match[str]) -> str:
        mark, word = match[0], match[1]
        if mark == ".":  # Other short words end the name of a host or a file.
            is_apart = word in stop_words or (word.islower() and len(word) > 4)
        else:  # Other small words are clitics ("-se") or end a compound ("-pflichten").
            is_apart = not word.islower() or (word in stop_words and len(word) > 3)
        return f"\n{mark}\n" if is_apart else mark

    if _ADDRESS.search(stretch):
        return stretch
    return "\n".join(filter(None, _MARKS.split(_PERIOD_OR_HYPHEN.sub(before_word, stretch))))
