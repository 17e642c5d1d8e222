"""A whole run on many corpus files of two pairs, against the same pairs in one file.

python benchmarks/small_files.py ENGLISH.gz OTHER.gz LANG
"""

import argparse
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from discproj_spark.files.streams import read_lines

PAIRS = 2


def measure(sides: dict[str, list[str]], lang: str, size: int, options: list[str]) -> str:
    """The wall time of a run on files of `size` pairs each."""
    starts = range(0, len(sides["en"]), size)
    with TemporaryDirectory() as folder:
        for side, lines in sides.items():
            for start in starts:
                text = "\n".join(lines[start : start + size]) + "\n"
                Path(folder, f"{start:07}.{side}").write_text(text, "utf-8")
        corpus = ["--source", f"{folder}/*.en", "--target", f"{folder}/*.{lang}", "--lang", lang]
        command = [Path(sys.executable).with_name("discproj"), "run", *corpus, *options]
        started = time.time()
        subprocess.run([*command, "--output", f"{folder}/out"], check=True, stdout=sys.stderr)
        seconds = time.time() - started
        shards = len(list(Path(folder, "out", "delta", "pairs").glob("shard=*")))
    return f"{len(starts):,} × {size:,} pairs: {shards} shard(s), {seconds:.1f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to the run.")
    parser.add_argument("english", type=Path)
    parser.add_argument("other", type=Path)
    parser.add_argument("lang")
    parser.add_argument("--files", type=int, default=10_000)
    given, options = parser.parse_known_args()
    files = {"en": given.english, given.lang: given.other}
    sides = {
        side: list(islice(read_lines(file), given.files * PAIRS)) for side, file in files.items()
    }
    for size in (len(sides["en"]), PAIRS):
        print(measure(sides, given.lang, size, options))


if __name__ == "__main__":
    main()
