"""Draw one-sided rows to read, and score the verdicts: `python benchmarks/correspondences.py RUN`.

It prints the share of each status, then each drawn row that has no verdict yet, with its pair.
A verdict is `right` if the marked words are a connective and no word or phrase on the other side
expresses its relation. Otherwise it is `paraphrased`, `missed` (the other side has a connective
for it) or `no connective`.
"""

import sys
from collections import Counter
from pathlib import Path

from discproj_spark.analysis.run import Run
from discproj_spark.analysis.translations import wilson

SEED = "2"
SIZE = 50
READINGS = Path(__file__).with_name("correspondence_readings.tsv")

STATUSES = """
    SELECT status, side, count(*) FROM correspondences GROUP BY ALL ORDER BY count(*) DESC
"""
# A row's id is its pair and its connective's first character.
SAMPLE = """
    SELECT side, coalesce(source_connective, target_connective) AS connective,
        pair_id || '@' || coalesce(source_spans[1].start, target_spans[1].start) AS id,
        source_text, target_text
    FROM correspondences JOIN pairs USING (pair_id)
    WHERE side LIKE '% only'
    QUALIFY row_number() OVER (PARTITION BY side ORDER BY md5($seed || pair_id), id) <= $size
    ORDER BY side, id
"""


def main(folder: str) -> None:
    run = Run(folder)
    for status, side, rows in run.sql(STATUSES).fetchall():
        print(f"{status:18} {side or '':13} {rows:9,}")
    lines = (line.split("\t") for line in READINGS.read_text("utf-8").splitlines()[1:])
    verdicts = {(side, row_id): verdict for side, row_id, _, verdict in lines}
    read: dict[str, Counter[str]] = {}
    for side, connective, row_id, *texts in run.sql(SAMPLE, seed=SEED, size=SIZE).fetchall():
        if verdict := verdicts.get((side, row_id)):
            read.setdefault(side, Counter())[verdict] += 1
        else:
            start, own = int(row_id.rpartition("@")[2]), side != "English only"
            texts[own] = f"{texts[own][:start]}>>{texts[own][start:]}"
            print(f"{side}\t{row_id}\t{connective}", *texts, sep="\n  ")
    for side, found in read.items():
        low, high = wilson(found["right"], found.total())
        print(f"{side}: {dict(found.most_common())}; right in {low:.0f}% to {high:.0f}%")


if __name__ == "__main__":
    main(*sys.argv[1:])
