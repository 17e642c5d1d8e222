"""A trained aligner: its parameters as plain arrays, and decoding with them."""

import io
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from discproj_spark.alignment import hmm
from discproj_spark.alignment.bitext import Bitext, Vocabulary
from discproj_spark.alignment.collocations import complete
from discproj_spark.alignment.symmetrise import grow_diag_final
from discproj_spark.text.ragged import Floats, Ints

CHOSEN = 0.5
"""Each direction chooses the links whose posterior is above this."""


@dataclass
class Aligner:
    """Two HMM aligners, one for each direction, over one table of word pairs."""

    vocabulary: Vocabulary
    firsts: Ints
    """Where each source word's rows begin."""
    partners: Ints
    """Each row's target word."""
    table: Floats
    """Rows × 2: P(source | target) and P(target | source). The last row is for all other pairs."""
    nulls: tuple[Floats, ...]
    """P(word | nothing), for each side."""
    jumps: Floats
    """The weight of each distance between links: sides × distances."""
    collocations: Ints = field(default_factory=lambda: np.zeros(0, np.int64))

    def rows(self, chunk: Bitext) -> Ints:
        """Each cell's row in the table."""
        return hmm.table_rows(chunk.words, chunk.starts, self.firsts, self.partners)

    def posteriors(self, chunk: Bitext, rows: Ints, use_jumps: bool) -> tuple[Floats, Floats]:
        """Each cell's posterior and the expected jumps, by side."""
        nulls = self.nulls[0][chunk.words[0]], self.nulls[1][chunk.words[1]]
        return hmm.both_directions(rows, chunk.starts, self.table, nulls, self.jumps, use_jumps)

    def align(self, pairs: pa.Table) -> pa.Table:
        """The links of each pair, of which there is at least one."""
        return pa.concat_tables(map(self._decode, self.vocabulary.encode(pairs).chunks()))

    def _decode(self, chunk: Bitext) -> pa.Table:
        """Posterior decoding. The collocations complete the links of grow-diag-final."""
        rows = self.rows(chunk)
        found, _ = self.posteriors(chunk, rows, True)
        (backward, forward), agreed = found > CHOSEN, found[0] * found[1]
        refined = grow_diag_final(forward, backward, chunk.lengths)
        links, completed = np.flatnonzero(refined), refined.copy()
        completed[complete(chunk, links, rows[links], self.collocations)] = True
        return chunk.alignments(forward & backward, refined, completed, agreed)

    def to_bytes(self) -> bytes:
        """The parameters as a NumPy archive."""
        archive = io.BytesIO()
        stems = [np.array(side.to_pylist()) for side in self.vocabulary.stems]
        arrays = [self.firsts, self.partners, self.table, *self.nulls, self.jumps]
        np.savez(archive, self.vocabulary.prefix, *stems, *arrays, self.collocations)
        return archive.getvalue()

    @classmethod
    def from_bytes(cls, archive: bytes) -> "Aligner":
        """The aligner that `to_bytes` stored."""
        prefix, sources, targets, *arrays = np.load(io.BytesIO(archive)).values()
        firsts, partners, table, source_null, target_null, *rest = arrays
        vocabulary = Vocabulary(int(prefix), [pa.array(sources), pa.array(targets)])
        return cls(vocabulary, firsts, partners, table, (source_null, target_null), *rest)
