"""How often each status is right, and the constants that are fitted to the same readings.

    python benchmarks/correspondences.py RUN...

The runs are of the development data: all of `europarl.de-en`, and the first 100,000 lines or more
of `europarl.fr-en`. `correspondence_readings.tsv` names connectives there by line and first
character. They were drawn by `discproj sample`, and are model-labelled with its verdicts. The runs'
tags and links are matched anew, so the figures are those of the code at hand.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from sklearn.linear_model import LogisticRegression

from discproj_spark.analysis.run import Run
from discproj_spark.correspondence.association import associations, link_counts
from discproj_spark.correspondence.matching import correspond
from discproj_spark.correspondence.settings import MatchSettings
from discproj_spark.correspondence.status import Status
from discproj_spark.correspondence.unmatched import WEIGHTS, Unmatched
from discproj_spark.correspondence.view import View
from discproj_spark.schemas import ROW
from discproj_spark.stages.match import both_ways

READINGS = Path(__file__).with_name("correspondence_readings.tsv")
VERDICT = "model_labelled_verdict"


def connectives(run: Run) -> pd.DataFrame:
    """Each tagged connective with its status and, if it is unmatched, the regression's evidence."""

    def published(name: str) -> pa.Table:
        return pq.read_table((run.folder / "parquet" / name).path)

    pairs = published("pairs")

    def table(name: str) -> pa.Table:
        found = published(name)
        rows = pc.index_in(found["pair_id"], pairs["pair_id"])
        return found.append_column(ROW, rows).sort_by(ROW)

    names = "tokens", "source_connectives", "target_connectives", "alignments"
    sides, settings, views, frames = both_ways(*map(table, names)), MatchSettings(), [], []
    for side, across in (sides, sides[::-1]):
        counts = {key: n for key, n in link_counts(side).items() if n >= settings.min_known}
        views.append(View(side, across, associations(counts)))
    halves = correspond(*views, settings)
    for view, half, language in zip(views, halves, ("en", run.lang), strict=True):
        side, left = view.side, np.isin(half.statuses, [Status.NONE, Status.UNRESOLVED])
        claimed = view.across.covered(half.partners[half.partners >= 0])
        evidence = Unmatched(view, np.flatnonzero(left), claimed, settings).evidence()
        frame = pd.DataFrame({"lang": run.lang, "language": language, "status": half.statuses})
        frame["line"] = pairs["line"].to_numpy()[side.rows]
        frame["start"] = side.source.starts[side.candidates.tokens.firsts]
        frame = frame.join(pd.DataFrame(evidence, np.flatnonzero(left)))
        frames.append(frame[side.candidates.accepted])
    return pd.concat(frames)


def main(folders: list[str], readings: Path = READINGS) -> None:
    tagged = pd.concat(connectives(Run(folder)) for folder in folders)
    read = tagged.merge(pd.read_csv(readings, sep="\t"))
    shares = 100 * tagged.groupby("lang")["status"].value_counts(normalize=True)
    verdicts = pd.crosstab([read["lang"], read["status"]], read[VERDICT])
    print(verdicts.assign(share=shares.round(1)))

    is_alone = read[VERDICT] == "alone"
    counts = is_alone.groupby(read["status"]).agg(["sum", "size"])
    rates = (counts["sum"] + 0.5) / (counts["size"] + 1)
    print("DOUBT =", np.sqrt(rates * (1 - rates)).round(2).to_dict())

    fitted = read["bias"].notna()
    regression = LogisticRegression(C=100, fit_intercept=False)
    regression.fit(read.loc[fitted, list(WEIGHTS)], is_alone[fitted])
    print("WEIGHTS =", dict(zip(WEIGHTS, regression.coef_[0].round(1).tolist(), strict=True)))


if __name__ == "__main__":
    main(sys.argv[1:])
