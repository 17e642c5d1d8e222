"""Word segmentation for scripts that are written without spaces."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate, pairwise

UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Tibetan, Myanmar, Khmer
    "\u3005-\u3007\u3040-\u30ff\u31f0-\u31ff\uff66-\uff9f"  # kana
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han
)
"""Their characters, as the inside of a regular expression's class."""

SEGMENTERS = {
    **dict.fromkeys(["zh", "cmn"], "jieba"),
    **dict.fromkeys(["ja", "th", "lo", "km", "my", "bo", "dz", "yue", "wuu", "lzh"], "icu"),
}
"""Each language's segmenter. On Chinese, jieba cuts fewer connectives wrongly than ICU does."""

PACKAGES = {"jieba": ("rjieba", "opencc"), "icu": ("icu4py",)}

_WIDE = "\u3001-\u3004\u3008-\u303f\uff01-\uff0f\uff1a-\uff20"
_LETTER = re.compile(f"[{UNSPACED}]")
_SETS_OFF = re.compile(f"[{UNSPACED}{_WIDE}]")
_STRETCH = re.compile(r"\s+|\S+")
_GIVEN_BREAK = re.compile(rf"(?<=[{UNSPACED}])\s+(?=\S)")


class Segmenter:
    """Cuts text where a library's dictionary puts a word boundary next to an unspaced script."""

    def __init__(self, library: str) -> None:
        self._words: Callable[[str], list[str]]
        if library == "jieba":
            import opencc
            import rjieba

            simplified = cache(opencc.OpenCC("t2s").convert)  # Its dictionary has no Traditional.
            self._words = lambda text: rjieba.cut("".join(simplified(c)[:1] or c for c in text))
        else:
            from icu4py.breakers import WordBreaker

            self._words = lambda text: list(WordBreaker(text, "und"))

    def __call__(self, text: str) -> list[str]:
        """The words and the runs of white space, which together make up the text."""
        parts = (part for line in text.splitlines(keepends=True) for part in self._cut(line))
        return [stretch for part in parts for stretch in _STRETCH.findall(part)]

    def _cut(self, line: str) -> Iterator[str]:
        """A line that already has most of its word boundaries as spaces keeps its words whole."""
        if not _LETTER.search(line):
            return iter([line])
        legible = line.encode(errors="replace").decode()  # A library takes no lone surrogate.
        found = list(accumulate(map(len, self._words(legible))))[:-1]
        cuts = [at for at in found if _SETS_OFF.search(line, at - 1, at + 1)]
        inside = {at for at in cuts if _LETTER.match(line, at - 1) and _LETTER.match(line, at)}
        if len(_GIVEN_BREAK.findall(line)) > len(inside):
            cuts = [at for at in cuts if not (at in inside or line[at - 1 : at + 1].isalnum())]
        return (line[start:end] for start, end in pairwise([0, *cuts, len(line)]))
