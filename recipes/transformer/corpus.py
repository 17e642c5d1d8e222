"""The file of sentences as arrays, and the variants of them that training draws."""

import gzip
import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from discproj_spark.models.transformer.labels import TaggedSpan, targets_of
from discproj_spark.models.transformer.windows import Windows, windows_of
from discproj_spark.text.ragged import Bools, Floats, Ints, Ragged, offsets_of
from discproj_spark.training.transformer.fine_tuning import LabelledWindows

_RUN = 4
"""So many sentences run on as one, without punctuation, as in a transcript."""
_RUN_ON, _UNACCENTED = 0.12, 0.15
"""The shares of sentences that do so, and that lose their accents."""


@dataclass(frozen=True)
class Sentences:
    """Some records of the file. A token is a place in `words.values`."""

    records: Sequence[dict[str, Any]]
    words: Ragged
    """Each sentence's numbers in the vocabulary."""
    ids: dict[str, int]
    spellings: Ragged
    """The subwords of each word of the vocabulary, and then those of each without its accents."""
    is_mark: Bools

    @classmethod
    def read(cls, file: Path) -> "Sentences":
        """All that `write_sentences` wrote."""
        content = json.loads(gzip.decompress(file.read_bytes()))
        ids = {word: number for number, word in enumerate(content["vocabulary"])}
        records, spellings = content["sentences"], content["subwords"] + content["unaccented"]
        words = Ragged.of([ids[word] for word in each["words"]] for each in records)
        is_mark = np.array([not any(map(str.isalnum, word)) for word in ids])
        return cls(records, words, ids, Ragged.of(spellings), is_mark)

    def __len__(self) -> int:
        return len(self.records)

    def where(self, wanted: Callable[[dict[str, Any]], object]) -> "Sentences":
        """The sentences whose record is wanted."""
        return self.take(np.flatnonzero([bool(wanted(each)) for each in self.records]))

    def take(self, rows: Ints) -> "Sentences":
        """The sentences at these indices."""
        return replace(
            self, records=[self.records[row] for row in rows], words=self.words.take(rows)
        )

    def sample(self, most: Mapping[str, int], random: np.random.Generator) -> Ints:
        """The indices, in order, of at most so many sentences of each source in each language."""
        groups = defaultdict(list)
        for row, record in enumerate(self.records):
            groups[record["source"], record["lang"]].append(row)
        drawn = [random.permutation(rows)[: most.get(key[0])] for key, rows in groups.items()]
        return np.sort(np.concatenate(drawn))

    def english(self) -> "Sentences":
        """Their translations."""
        words = Ragged.of([self.ids[word] for word in each["english"]] for each in self.records)
        return replace(self, words=words)

    def windows(self) -> Windows:
        """As they are."""
        return windows_of(self.spellings.take(self.words.values), self.words.offsets)

    def targets(self) -> Floats:
        """The records' own labels: tokens × columns. Zeros where a record says nothing."""
        found = []
        for record in self.records:
            labels = [TaggedSpan(*each) for each in record.get("labels", ())]
            targets = targets_of(labels, len(record["words"])).astype(np.float16)
            is_covered = np.isin(np.arange(len(targets)), record.get("cover", range(len(targets))))
            found.append(targets * is_covered[:, None] * ("labels" in record))
        return np.concatenate(found)

    def varied(self, rows: Ints, random: np.random.Generator) -> tuple[Windows, Ints]:
        """Windows on variants of these sentences, and the token behind each of their words."""
        spans = Ragged.ranges(self.words.offsets[rows], self.words.offsets[rows + 1])
        tokens, sentence, size = spans.values, spans.owners, len(rows)
        words = self.words.values[tokens]
        runs_on = (random.random(size // _RUN + 1) < _RUN_ON)[sentence // _RUN]
        kept = ~(runs_on & self.is_mark[words])
        words += len(self.ids) * (random.random(size) < _UNACCENTED)[sentence]
        sentence = np.where(runs_on, sentence // _RUN * _RUN, sentence)[kept]
        offsets = np.flatnonzero(np.diff(sentence, prepend=-1, append=size))
        return windows_of(self.spellings.take(words[kept]), offsets), tokens[kept]


def together(sets: Sequence[LabelledWindows]) -> LabelledWindows:
    """Several training sets as one."""
    offsets = offsets_of(np.concatenate([each.windows.words.lengths for each in sets]))
    shifts = offsets_of([len(each.targets) for each in sets])
    subwords = np.concatenate([each.windows.subwords.values for each in sets])
    words = [
        each.windows.words.values + shift * (each.windows.words.values >= 0)
        for each, shift in zip(sets, shifts, strict=False)
    ]
    windows = Windows(Ragged(subwords, offsets), Ragged(np.concatenate(words), offsets))
    return LabelledWindows(
        windows, np.concatenate([each.targets for each in sets], dtype=np.float16)
    )
