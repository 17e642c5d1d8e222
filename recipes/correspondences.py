"""How often each status is right, and the standard deviations by which `sample` allocates rows.

    python -m recipes.correspondences RUN...

The runs are of the development data: all of `europarl.de-en`, and the first 100,000 lines or more
of `europarl.fr-en`. `correspondence_readings.tsv` names connectives there by line and first
character. They were drawn by `discproj sample`, and are model-labelled with its verdicts.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd

from discproj_spark.analysis.run import Run
from discproj_spark.analysis.sampling import DEVIATIONS_FILE
from discproj_spark.correspondence.status import Status

VERDICT = "model_labelled_verdict"


def connectives(run: Run) -> pd.DataFrame:
    """Each tagged connective with its status, named as the readings name it."""
    query = """
        SELECT $lang AS lang, line, if(side = 'source', 'en', $lang) AS language,
            spans[1].start AS start, status
        FROM outcomes JOIN pairs USING (pair_id)
    """
    return run.sql(query, lang=run.lang).df()


def deviations(read: pd.DataFrame) -> dict[str, float]:
    """The standard deviation of "has no counterpart" in each status, under Jeffreys's prior."""
    found = {}
    for status in Status:
        is_alone = read.loc[read["status"] == status, VERDICT] == "alone"
        rate = (is_alone.sum() + 0.5) / (len(is_alone) + 1)
        found[status.value] = round(float(np.sqrt(rate * (1 - rate))), 2)
    return found


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Run, metavar="RUN")
    parser.add_argument(
        "--readings", default=Path(__file__).with_name("correspondence_readings.tsv")
    )
    parser.add_argument("--output", type=Path, default=DEVIATIONS_FILE)
    options = parser.parse_args(arguments)

    tagged = pd.concat(map(connectives, options.runs))
    readings = pd.read_csv(options.readings, sep="\t")
    read = tagged.merge(readings)
    print(f"{len(read):,} of the {len(readings):,} readings are of a tagged connective.")
    if 2 * len(read) < len(readings):
        parser.error("These are not the runs that the readings were drawn from.")
    shares = 100 * tagged.groupby("lang")["status"].value_counts(normalize=True)
    verdicts = pd.crosstab([read["lang"], read["status"]], read[VERDICT])
    print(verdicts.assign(read=verdicts.sum(axis=1), share=shares.round(1)).to_string())
    options.output.write_text(json.dumps(deviations(read), indent=2) + "\n")


if __name__ == "__main__":
    main()
