"""Between a shard's Arrow columns and the arrays that the linguistics works on.

`side` is "source" or "target". Tables count tokens within their pair, and arrays within the batch.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from discproj_spark.projection.aligned import Aligned, Links
from discproj_spark.schemas import ROW
from discproj_spark.text.batch import Batch
from discproj_spark.text.document import Parse
from discproj_spark.text.punctuation import is_mark
from discproj_spark.text.ragged import Ints, Ragged, offsets_of, split
from discproj_spark.text.verdicts import Verdicts

SIDES = ("source", "target")


def flat(column: pa.ChunkedArray) -> tuple[pa.Array, Ints]:
    """The values in a column of lists, and their offsets. A null list is an empty one."""
    lists = column.combine_chunks()
    return lists.flatten(), offsets_of(lists.value_lengths().fill_null(0).to_numpy())


def ragged(column: pa.ChunkedArray) -> Ragged:
    """A column of lists of integers."""
    values, offsets = flat(column)
    return Ragged(values.to_numpy().astype(np.int64), offsets)


def list_column(values: Any, offsets: Ints) -> pa.Array:
    """A column of lists. Values by name make structs, whose fields must come in order."""
    if isinstance(values, Mapping):
        values = pa.StructArray.from_arrays(list(values.values()), list(values))
    return pa.ListArray.from_arrays(offsets, values)


def phrase_column(batch: Batch, phrases: Ragged) -> pa.Array:
    """The tokens of each phrase."""
    return list_column(batch.within_text(phrases).values, phrases.offsets)


def span_column(batch: Batch, phrases: Ragged) -> pa.Array:
    """The characters of each phrase, one `[start, end)` for each part."""
    starts, ends = batch.spans(phrases)
    return list_column({"start": starts.values, "end": ends.values}, starts.offsets)


def token_columns(batch: Batch, side: str) -> dict[str, Any]:
    """One side of `tokens`."""
    words = pa.array(batch.vocabulary, pa.string()).take(batch.words.values)
    lists = {"words": words, "starts": batch.starts, "ends": batch.ends}
    columns = {f"{side}_{name}": list_column(v, batch.words.offsets) for name, v in lists.items()}
    marks = batch.words.count(np.fromiter(map(is_mark, batch.vocabulary), bool))
    return {
        f"{side}_text": batch.texts,
        f"{side}_word_count": batch.words.lengths - marks,
    } | columns


def batch_of(tokens: pa.Table, side: str, parses: pa.Table | None = None) -> Batch:
    """One side of `tokens`, with those parses that the side's table of parses has."""
    words, offsets = flat(tokens[f"{side}_words"])
    encoded = words.dictionary_encode()
    ids = Ragged(encoded.indices.to_numpy().astype(np.int64), offsets)
    starts, ends = (ragged(tokens[f"{side}_{name}"]).values for name in ("starts", "ends"))
    batch = Batch(
        tokens[f"{side}_text"].to_pylist(), encoded.dictionary.to_pylist(), ids, starts, ends
    )
    if parses:
        columns = (lists(parses[f"{side}_{name}"]) for name in Parse.__dataclass_fields__)
        found = dict(zip(parses[ROW].to_pylist(), map(Parse, *columns), strict=True))
        batch.parses = list(map(found.get, range(len(batch))))
    return batch


def verdicts_of(connectives: pa.Table, batch: Batch) -> Verdicts:
    """The rows of a side's table of connectives."""
    tokens = ragged(connectives["tokens"]).plus(batch.words.offsets[connectives[ROW].to_numpy()])
    return Verdicts(
        tokens,
        forms=connectives["form"].to_numpy(),
        probabilities=connectives["probability"].to_numpy(),
        accepted=connectives["is_connective"].to_numpy(),
        senses=connectives["sense"].to_numpy(),
        sense_probabilities=np.full(len(tokens), np.nan),  # Nothing downstream reads these.
        categories=np.full(len(tokens), None),
    )


def aligned_of(
    tokens: pa.Table, connectives: pa.Table, alignments: pa.Table, rows: Ints | None = None
) -> Aligned:
    """A shard of `tokens`, `source_connectives` and `alignments`, or its pairs at these rows."""
    if rows is not None:
        tokens, alignments = tokens.take(rows), alignments.take(rows)
        places = pc.index_in(connectives[ROW].cast(pa.int64()), pa.array(rows, pa.int64()))
        connectives = connectives.drop_columns(ROW).append_column(ROW, places)
        connectives = connectives.filter(places.is_valid())
    source, target = (batch_of(tokens, side) for side in SIDES)

    def links(column: str) -> Links:
        structs, offsets = flat(alignments[column])
        sources, targets, *posteriors = (field.to_numpy() for field in structs.flatten())
        return Links(
            sources + np.repeat(source.words.offsets[:-1], np.diff(offsets)),
            targets + np.repeat(target.words.offsets[:-1], np.diff(offsets)),
            posteriors[0] if posteriors else np.ones(len(structs)),
        )

    every = map(links, ("intersection", "grow_diag_final", "posteriors", "collocations"))
    return Aligned(source, target, verdicts_of(connectives, source), *every)


def lists(column: pa.ChunkedArray) -> list[list[Any]]:
    """Like `to_pylist`, but in bulk."""
    values, offsets = flat(column)
    return split(values.to_numpy(zero_copy_only=False).tolist(), offsets)
