"""What a finished run prints: its scores, its lexicon's first entries, and where to go next."""

import shlex
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from discproj_spark.config import Config
from discproj_spark.files.location import Location
from discproj_spark.training.systems import SYSTEMS

_SHOWN = 8


def print_summary(config: Config) -> None:
    """Read it all from the published tables, so that it also shows when there was no work."""
    run = Location.of(config.output)
    if scores := _rows(run, "scores"):
        about = "Scored on {gold}, split {split}, {documents} documents".format_map(scores[0])
        skipped = scores[0]["skipped"]
        print(f"\n{about} ({len(skipped)} skipped)" if skipped else f"\n{about}")
        print(f"{'system':20}{'P':>6}{'R':>7}{'F1':>7}  {'95% interval':14}{'paper F1':>8}")
        for row in sorted(scores, key=lambda row: list(SYSTEMS).index(row["system"])):
            measures = "".join(f"{row[name]:7.1f}" for name in ("precision", "recall", "f1"))
            interval = f"{row['f1_low']:.1f}–{row['f1_high']:.1f}"
            print(f"{row['system']:19}{measures}  {interval:14}{row['paper_f1'] or '':>8}".rstrip())
    if entries := [row["connective"] for row in _rows(run, "lexicon")]:
        print(f"\nLexicon: {len(entries)} entries in {run / 'lexicon.tsv'}")
        print(f"         {', '.join(entries[:_SHOWN])}{', …' if entries[_SHOWN:] else ''}")
    else:
        print("\nThe lexicon is empty. Add text, or lower the thresholds as conf/sample.toml does.")
    if (run / "models").exists():
        print(f"Tagger:  discproj tag --model {shlex.quote(str(run))} FILE")
    print(f"Report:  {run / 'report.html'}")
    if config.max_pairs:
        print(f"\nThis was a first look, at no more than {config.max_pairs:,} pairs. To read all:")
        print(f"discproj run --output {shlex.quote(str(run))} --max-pairs 0")
    if config.is_sample:
        print("\nThis was the bundled sample, which is model-written and model-labelled.")
        print("Its scores are a smoke test, and do not rank the systems as real text does.")
        print("For real Europarl, run: discproj run europarl-de")


def _rows(run: Location, table: str) -> list[dict[str, Any]]:
    """Without Arrow's threads: one that frees a Python buffer at exit aborts the process."""
    content = pa.BufferReader((run / "parquet" / table / f"{table}.parquet").read())
    return pq.ParquetFile(content, pre_buffer=False).read(use_threads=False).to_pylist()
