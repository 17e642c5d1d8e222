"""The script to beat: parse the English and align, in two processes, storing nothing.

    python benchmarks/baseline.py ENGLISH.gz OTHER.gz LANG

It prints the seconds after parsing, which are the limit, and after aligning. Like discproj it
trains the aligner on a bounded sample, and it runs a direction in each process.
"""

import json
import os
import sys
import time
from functools import cache
from multiprocessing import Pool
from pathlib import Path
from typing import Any

from peers import Sentences, chunks, read, stems, train_thot, tuned_parser

SAMPLE = 120_000

parser = cache(tuned_parser)


@cache
def tokeniser(lang: str) -> Any:
    import spacy

    return spacy.blank(lang).tokenizer


def parse(lines: list[str]) -> Sentences:
    return [[token.text for token in doc] for doc in parser().pipe(lines, batch_size=128)]


def tokenise(lines: list[str], lang: str) -> Sentences:
    return [[token.text for token in doc] for doc in tokeniser(lang).pipe(lines)]


def align(given: Sentences, generated: Sentences) -> None:
    given, generated = stems(given), stems(generated)
    model = train_thot(given[:SAMPLE], generated[:SAMPLE])
    for batch in zip(chunks(given, 2500), chunks(generated, 2500), strict=True):
        model.get_best_alignments(*batch)


def main(english: Path, other: Path, lang: str) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    started = time.time()
    pairs = zip(read(english), read(other), strict=True)
    usable = [pair for pair in pairs if all(0 < len(side.split()) <= 200 for side in pair)]
    sources, targets = map(list, zip(*usable, strict=True))
    with Pool(2) as pool:
        source = [words for part in pool.imap(parse, chunks(sources, 2500)) for words in part]
        limit = time.time() - started
        parts = pool.starmap(tokenise, [(lines, lang) for lines in chunks(targets, 2500)])
        target = [words for part in parts for words in part]
        pool.starmap(align, [(source, target), (target, source)], chunksize=1)
    seconds = {"limit": round(limit, 1), "baseline": round(time.time() - started, 1)}
    print(json.dumps({"pairs": len(source), **seconds}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
