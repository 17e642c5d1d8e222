"""A tokenised text and its dependency parse. Everything else indexes these tokens."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

from discproj_spark.text.normalise import HIDDEN, LEFT_OUT, normalise
from discproj_spark.text.sentences import sentence_starts

Tokens = tuple[int, ...]
"""Token indices in ascending order, perhaps with gaps."""

Span = tuple[int, int]
"""Character offsets, `[start, end)`."""

T = TypeVar("T")

_KEPT = re.compile(rf"[^\s{HIDDEN}](?:[^{LEFT_OUT}]*[^\s{HIDDEN}])?")


@dataclass
class Parse:
    """Dependency trees, with a value for each token in each list. A root is its own head."""

    tags: list[str]
    pos: list[str]
    morphs: list[str]
    labels: list[str]
    heads: list[int]

    @cached_property
    def children(self) -> list[list[int]]:
        """Each token's dependants, from left to right."""
        children: list[list[int]] = [[] for _ in self.heads]
        for token, head in enumerate(self.heads):
            if head != token:
                children[head].append(token)
        return children

    def extend(self, other: "Parse") -> None:
        """Append the parse of the tokens that follow."""
        self.heads += [head + len(self.tags) for head in other.heads]
        self.tags += other.tags
        self.pos += other.pos
        self.morphs += other.morphs
        self.labels += other.labels

    def subtree(self, token: int) -> list[int]:
        """The token and all that depends on it, from left to right."""
        found = [token]
        for node in found:
            found.extend(self.children[node])
        return sorted(found)


@dataclass
class Document:
    """A line of a corpus, or a stretch of running text. `starts` and `ends` index `text`."""

    text: str
    words: list[str]
    starts: list[int]
    ends: list[int]
    parse: Parse | None = None
    lang: str = ""
    """The language of the tokeniser that made it, if one did."""

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def norms(self) -> list[str]:
        """Each word in its normalised spelling."""
        return list(map(normalise, self.words))

    @cached_property
    def paragraph_starts(self) -> list[int]:
        """The tokens that follow a blank line."""
        if "\n" not in self.text:
            return []
        gaps = enumerate(zip(self.ends, self.starts[1:], strict=False), 1)
        return [token for token, (a, b) in gaps if b - a > 1 and self.text.count("\n", a, b) > 1]

    sentence_starts = cached_property(sentence_starts)

    @cached_property
    def sentences(self) -> list[range]:
        """The tokens of each sentence. Once it is parsed, its trees, on which models learnt."""
        if self.parse:
            roots = [token for token, head in enumerate(self.parse.heads) if token == head]
            firsts = sorted({0, *(self.parse.subtree(root)[0] for root in roots[1:])})
        else:
            firsts = self.sentence_starts
        return [range(*bounds) for bounds in pairwise([*firsts, len(self)])]

    def sentence_at(self, token: int) -> range:
        """The sentence that holds the token."""
        return self.sentences[bisect_right(self.sentences, token, key=lambda each: each.stop)]

    def excerpt(self, tokens: range) -> "Document":
        """These tokens alone, unparsed. Their offsets still index the whole text."""
        part = slice(tokens.start, tokens.stop)
        words, starts, ends = self.words[part], self.starts[part], self.ends[part]
        return Document(self.text, words, starts, ends, lang=self.lang)

    def tokens(self, spans: Iterable[Span]) -> Tokens:
        """The tokens that overlap the characters."""
        return overlapping(range(len(self)), spans, self.starts.__getitem__, self.ends.__getitem__)

    def spans(self, tokens: Iterable[int]) -> list[Span]:
        """The characters that the tokens cover, one span for each unbroken stretch of text."""
        spans = [(self.starts[run[0]], self.ends[run[-1]]) for run in runs(tokens)]
        if LEFT_OUT not in self.text:
            return spans
        return [found.span() for span in spans for found in _KEPT.finditer(self.text, *span)]


def runs(tokens: Iterable[int]) -> list[list[int]]:
    """Ascending indices, split at their gaps."""
    found: list[list[int]] = []
    for token in tokens:
        if found and found[-1][-1] == token - 1:
            found[-1].append(token)
        else:
            found.append([token])
    return found


Link = tuple[int, int]
"""A source (English) token and a target token."""


def overlapping(
    words: Sequence[T], spans: Iterable[Span], start: Callable[[T], int], end: Callable[[T], int]
) -> Tokens:
    """The indices of the words, in order of their offsets, that share a character with a span."""
    bounds = ((bisect_right(words, a, key=end), bisect_left(words, b, key=start)) for a, b in spans)
    return tuple(sorted({index for first, stop in bounds for index in range(first, stop)}))
