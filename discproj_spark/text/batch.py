"""Many texts as word ids with offsets. A token is a place in the batch's flat arrays."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count, repeat
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from discproj_spark.text.document import Document, Parse
from discproj_spark.text.normalise import in_small_letters
from discproj_spark.text.phrase import phrase_at
from discproj_spark.text.ragged import Bools, Ints, Ragged, Strings, offsets_of, split
from discproj_spark.text.sentences import may_end_sentence

T = TypeVar("T")


def batches(items: Iterable[T], size: int, size_of: Callable[[T], int]) -> Iterator[list[T]]:
    """The items in order, in lists that end as soon as they reach that size."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        if (total := total + size_of(item)) >= size:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def numbered(words: Iterable[str]) -> tuple[list[str], Ints]:
    """The distinct words, and the id of each word among them."""
    ids: dict[str, int] = defaultdict(count().__next__)
    found = np.fromiter(map(ids.__getitem__, words), np.int64)
    return list(ids), found


@dataclass(eq=False)
class Batch:
    """Tokenised texts with a vocabulary of their own, so that each word is worked on once."""

    texts: Sequence[str]
    vocabulary: list[str]
    """The distinct words, as `normalise.clean` leaves them."""
    words: Ragged
    """Each text's word ids."""
    starts: Ints
    ends: Ints
    """Each token's character offsets in its own text."""
    parses: Sequence[Parse | None] | None = None
    lang: str = ""

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Batch":
        """The same texts as arrays."""
        vocabulary, ids = numbered(chain.from_iterable(each.words for each in documents))
        starts = Ragged.of(each.starts for each in documents)
        ends = Ragged.of(each.ends for each in documents)
        texts, parses = [each.text for each in documents], [each.parse for each in documents]
        batch = cls(
            texts, vocabulary, Ragged(ids, starts.offsets), starts.values, ends.values, parses
        )
        batch.documents = list(documents)
        batch.lang = documents[0].lang if documents else ""
        return batch

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def norms(self) -> list[str]:
        """The normalised spelling of each word of the vocabulary."""
        return list(map(in_small_letters, self.vocabulary))

    @cached_property
    def documents(self) -> list[Document]:
        """The texts one by one, for work that follows a parse."""
        words = np.array(self.vocabulary, object)[self.words.values]
        columns = (
            split(each.tolist(), self.words.offsets) for each in (words, self.starts, self.ends)
        )
        parses = self.parses or repeat(None)
        return list(map(Document, self.texts, *columns, parses, repeat(self.lang)))

    def each_token(self, function: Callable[[str], object], dtype: type = bool) -> NDArray:
        """A function of each token's word, called once for each distinct word."""
        return np.fromiter(map(function, self.vocabulary), dtype)[self.words.values]

    def rows(self, phrases: Ragged) -> Ints:
        """The number of the text in which each phrase stands."""
        return self.words.owners[phrases.firsts]

    def forms(self, phrases: Ragged) -> Strings:
        """The form of each phrase: its normalised words, with "…" for a gap."""
        norms = np.array(self.norms, object)[self.words.values].tolist()
        return np.array([phrase_at(norms, tokens) for tokens in phrases.tuples()], object)

    def within_text(self, phrases: Ragged) -> Ragged:
        """The phrases' tokens, counted from the start of their own text."""
        starts = self.words.offsets[self.words.owners[phrases.values]]
        return Ragged(phrases.values - starts, phrases.offsets)

    def spans(self, phrases: Ragged) -> tuple[Ragged, Ragged]:
        """Where each unbroken run of each phrase starts and ends in its text."""
        runs, owners = phrases.runs()
        offsets = offsets_of(np.bincount(owners, minlength=len(phrases)))
        return Ragged(self.starts[runs.firsts], offsets), Ragged(self.ends[runs.lasts], offsets)

    @cached_property
    def sentence_starts(self) -> Bools:
        """Whether each token opens a sentence. A parse makes no difference."""
        opens = np.diff(self.words.owners, prepend=-1) > 0
        may_have_several = np.array(["\n" in text for text in self.texts], bool)
        if not may_have_several.all():
            inner_ends = self.each_token(may_end_sentence) & ~np.roll(opens, -1)
            may_have_several[self.words.owners[inner_ends]] = True
        rows = np.flatnonzero(may_have_several)
        several = self if len(rows) == len(self) else self.take(rows)
        firsts = Ragged.of(each.sentence_starts for each in several.documents)
        opens[firsts.plus(self.words.offsets[rows]).values] = True
        return opens

    def take(self, rows: Ints) -> "Batch":
        """The texts at these indices."""
        tokens = Ragged.ranges(self.words.offsets[rows], self.words.offsets[rows + 1]).values
        return replace(
            self,
            texts=[self.texts[row] for row in rows],
            words=self.words.take(rows),
            starts=self.starts[tokens],
            ends=self.ends[tokens],
            parses=self.parses and [self.parses[row] for row in rows],
        )
