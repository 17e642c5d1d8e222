"""Our aligner beside sil-thot's: error rate on the RWTH links, and CPU time to train and decode.

OMP_NUM_THREADS=1 python benchmarks/alignment.py DATA
"""

import sys
import time
from pathlib import Path

import pyarrow as pa
from peers import Sentences, stems, train_thot
from thot.alignment import SymmetrizationHeuristic, SymmetrizedAligner

from discproj_spark.alignment.bitext import WORDS
from discproj_spark.alignment.settings import AlignmentSettings
from discproj_spark.alignment.training import train_aligner
from discproj_spark.analysis.alignments import error_rate
from discproj_spark.corpus.reading import read_corpus
from discproj_spark.formats.parallel.records import Pair
from discproj_spark.formats.parallel.settings import Corpus, Limits
from discproj_spark.formats.parallel.word_links import read_gold_links
from discproj_spark.text.document import Link
from discproj_spark.text.tokenise import split_at_spaces, tokeniser

CORPORA = ["europarl.de-en", "europarl-tokenised.de-en", "news.de-en"]
HEURISTICS = ["intersection", "grow_diag_final"]

Bitext = tuple[Sentences, Sentences]
Links = dict[str, list[set[Link]]]


def ours(corpus: Bitext, test: Bitext) -> tuple[float, Links]:
    pairs = pa.table(list(corpus), WORDS)
    aligner = train_aligner(pairs, AlignmentSettings())
    trained = time.process_time()
    aligner.align(pairs)
    found = aligner.align(pa.table(list(test), WORDS)).to_pydict()
    return trained, {
        name: [{(link["source"], link["target"]) for link in pair} for pair in found[name]]
        for name in HEURISTICS
    }


def thot(corpus: Bitext, test: Bitext) -> tuple[float, Links]:
    source, target = map(stems, corpus)
    directions = train_thot(source, target), train_thot(target, source)
    trained = time.process_time()
    aligner = SymmetrizedAligner(*directions)
    links = {}
    for name in HEURISTICS:
        aligner.heuristic = getattr(SymmetrizationHeuristic, name.upper())
        found = aligner.get_best_alignments(*map(stems, test))
        links[name] = [set(zip(*m.to_numpy().nonzero(), strict=True)) for _, m in found]
    aligner.get_best_alignments(source, target)
    return trained, links


def main(data: Path) -> None:
    pairs = []
    for name in CORPORA:
        files = {side: str(data / "bitext" / f"{name}.{side}.gz") for side in ("en", "de")}
        lines = read_corpus(Corpus(source=files["en"], target=files["de"]), "de", Limits())
        pairs += [line for line in lines if isinstance(line, Pair)]
    corpus = (
        [tokeniser("en")(pair.source).norms for pair in pairs],
        [tokeniser("de")(pair.target).norms for pair in pairs],
    )
    rwth = data / "gold" / "rwth"
    english, german = (
        [split_at_spaces(line).norms for line in file.read_text("utf-8").splitlines()]
        for file in (rwth / "rwth.en", rwth / "rwth.de")
    )
    sure, possible = zip(*read_gold_links(rwth / "rwth.talp", first=1, swap=True), strict=True)

    print(f"{len(pairs):,} pairs")
    seconds = {}
    for system in (ours, thot):
        started = time.process_time()
        trained, links = system(corpus, (english, german))
        seconds[system] = time.process_time() - started
        rates = (f"{name} {error_rate(found, sure, possible):.1f}" for name, found in links.items())
        print(f"{system.__name__}: AER {', '.join(rates)};", end=" ")
        print(f"{seconds[system]:.0f} CPU-s, of which training {trained - started:.0f}", flush=True)
    print(f"ours is {seconds[thot] / seconds[ours]:.1f} times as fast")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
