"""Made sentence pairs, with their tags and links, as the tables that the lexicon's stages read."""

from itertools import pairwise
from typing import NamedTuple

import pyarrow as pa

from discproj_spark.schemas import tables
from discproj_spark.text.tokenise import split_at_spaces

LINKED = "tokens", "source_connectives", "alignments"


class Pair(NamedTuple):
    english: str
    target: str
    links: list
    candidates: dict
    """From the tokens of each English candidate to whether it is tagged."""
    posterior: float = 0.9
    collocations: tuple = ()
    """Those of the links that the aligner added."""


def written(words, tokens):
    steps = (f"{' ' if b == a + 1 else ' … '}{words[b]}" for a, b in pairwise(tokens))
    return words[tokens[0]] + "".join(steps)


def shard(pairs, first=0):
    """The tables by name. Pairs are numbered from `first`."""
    rows = {name: [] for name in ("pairs", *LINKED)}
    for number, pair in enumerate(pairs):
        row = {"pair_id": f"c:{first + number}", "row": number}
        english, target = split_at_spaces(pair.english), split_at_spaces(pair.target)
        for side, text in ("source", english), ("target", target):
            row |= {f"{side}_{n}": getattr(text, n) for n in ("text", "words", "starts", "ends")}
        row["grow_diag_final"], row["collocations"] = sorted(pair.links), pair.collocations
        row["posteriors"] = [(*link, pair.posterior) for link in sorted(pair.links)]
        for name in "pairs", "tokens", "alignments":
            rows[name].append(row)
        for tokens, tagged in sorted(pair.candidates.items()):
            verdict = {"form": written(english.norms, tokens), "tokens": tokens}
            verdict |= {"probability": 0.9 if tagged else 0.1, "is_connective": tagged}
            rows["source_connectives"].append(
                row | verdict | {"sense": "Expansion" if tagged else None}
            )
    return {name: pa.Table.from_pylist(rows[name], tables()[name].file_schema) for name in rows}


def linked(pairs):
    return list(map(shard(pairs).get, LINKED))
