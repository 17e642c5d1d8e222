"""Time and memory of each way to tag, train and evaluate, on a small and a large input.

    python benchmarks/tagging.py DATA [--model de] [--lines 2000] [--only WORD]

Each figure comes from a process of its own. Times are CPU time, which other work disturbs least,
but for Spark, whose JVM is no child to be waited for. The rate leaves out start-up: it counts
what the large input takes beyond the small one. The text is German news, which no shipped model
learnt from. Only `tag` and `evaluate` find arguments.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from discproj_spark.files.streams import read_lines
from discproj_spark.resources import resource

DISCPROJ = str(Path(sys.executable).with_name("discproj"))
FASTER = 8
"""With --fast, the large input is so many times as long."""

READ = "import sys, discproj_spark as d; model, file = sys.argv[1:]; "
READ += "texts = open(file, encoding='utf-8').read().split('\\n')\n"
PARSE = "spaCy's parse alone"
PROGRAMS = {
    PARSE: """
import spacy
from discproj_spark.text.parser_models import parser_folder
nlp = spacy.load(parser_folder("de_core_news_sm"), exclude=["ner", "lemmatizer"])
for _ in nlp.pipe(texts, batch_size=128): pass""",
    "`load` and `pipe`": "list(d.load(model, arguments=False).pipe(texts))",
    "`load` and a call a sentence": "list(map(d.load(model, arguments=False), texts))",
    "the spaCy component": """
import spacy
nlp = spacy.blank("de")
nlp.add_pipe("discproj", config={"model": model, "arguments": False})
list(nlp.pipe(texts))""",
    "`tag_column`, pandas": """
import pandas
d.tag_column(pandas.DataFrame({"t": texts}), "t", d.load(model, arguments=False))""",
    "`tag_column`, Spark (wall time)": """
import os, pyspark.sql
os.environ["PYSPARK_PYTHON"] = sys.executable
spark = pyspark.sql.SparkSession.builder.master("local[1]").getOrCreate()
frame = spark.createDataFrame([[text] for text in texts], "t string")
d.tag_column(frame, "t", d.load(model, arguments=False)).collect()""",
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(command: list[str], wall: bool = False) -> Cost:
    """The time and peak memory of a command."""
    environment, started = os.environ | {"OMP_NUM_THREADS": "1"}, time.time()
    with tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=errors, env=environment
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            raise SystemExit(f"Failed: {command}\n{errors.read()}")
    unit = 1 << 20 if sys.platform == "darwin" else 1 << 10
    seconds = time.time() - started if wall else usage.ru_utime + usage.ru_stime
    return Cost(seconds, usage.ru_maxrss / unit)


class Benchmark:
    """Prints a row of the table for each interface."""

    def __init__(self, lines: list[str], folder: str, only: str) -> None:
        self.lines, self.folder, self.only = lines, folder, only
        self.parse_rate = 0.0

    def file(self, count: int, suffix: str) -> str:
        """So many sentences, spread evenly over the text."""
        chosen, path = self.lines[:: len(self.lines) // count], Path(self.folder, f"a.{suffix}")
        with path.open("w", encoding="utf-8", newline="") as file:
            if suffix == "csv":
                csv.writer(file).writerows([("id", "text"), *enumerate(chosen)])
            else:
                file.write("\n".join(chosen))
        return str(path)

    def sentences(self, name: str, command: list[str], count: int, suffix: str = "txt") -> None:
        """One sentence, and then `count`."""
        if self.only in name or name == PARSE:
            small, large = (
                measure([*command, self.file(n, suffix)], "wall" in name) for n in (1, count)
            )
            rate = count / (large.seconds - small.seconds)
            self.parse_rate = self.parse_rate or rate
            speed = f"{rate:,.0f} ({rate / self.parse_rate:.1f} ×)"
            _print(name, small, f"{count:,} sentences", large, speed)

    def gold(self, name: str, command: Callable[[str], list[str]], pcc: Path) -> None:
        """The sample's gold, and then PCC."""
        if self.only in name:
            small, large = (
                measure(command(str(each))) for each in (resource("sample", "gold"), pcc)
            )
            _print(name, small, "PCC", large, "")


def _print(name: str, small: Cost, size: str, large: Cost, speed: str) -> None:
    cells = [name, f"{small.seconds:.1f} s", size, f"{large.seconds:.1f} s", speed]
    print("|", " | ".join(cells), f"| {large.megabytes:.0f} MB |", flush=True)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path, help="the folder of real data")
    options.add_argument("--model", default="de", help="a German model")
    options.add_argument("--lines", type=int, default=2000)
    options.add_argument("--only", default="", help="only the rows with this in their name")
    given = options.parse_args()
    many, pcc = FASTER * given.lines, given.data / "gold" / "pcc"
    lines = list(islice(read_lines(given.data / "bitext" / "news.de-en.de.gz"), many))
    print("| | small input | large input | its time | sentences a second | peak memory |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        benchmark, model = Benchmark(lines, folder, given.only), ["--model", given.model]
        for name, code in PROGRAMS.items():
            count = given.lines // 4 if "a call" in name else given.lines
            benchmark.sentences(name, [sys.executable, "-c", READ + code, given.model], count)
        benchmark.sentences("`tag`", [DISCPROJ, "tag", *model], given.lines)
        bare = [DISCPROJ, "tag", *model, "--no-arguments"]
        benchmark.sentences("`tag --no-arguments`", bare, given.lines)
        identifying = [DISCPROJ, "tag", "--no-arguments", "--column", "text", "--format", "csv"]
        benchmark.sentences(
            "the same with `--column`, and no `--model`", identifying, given.lines, "csv"
        )
        benchmark.sentences("`tag --no-arguments --fast`", [*bare, "--fast"], len(lines))
        benchmark.gold("`evaluate`", lambda gold: [DISCPROJ, "evaluate", *model, gold], pcc)
        train = [DISCPROJ, "train", "--lang", "de", "--output", f"{folder}/model"]
        benchmark.gold("`train`", lambda gold: [*train, gold], pcc)


if __name__ == "__main__":
    main()
