"""Fit the lexicon's scorer to finished runs, and test it on each language while that is left out.

python -m recipes.lexicon_scorer LEXICONS RUN... [--held-out FOLDER] [--output FILE]
"""

import json
from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from itertools import compress
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from discproj_spark.engine.store import StoredTable
from discproj_spark.files.location import Location
from discproj_spark.formats.lexicons.lists import read_lexicon
from discproj_spark.lexicon.counts import Counts
from discproj_spark.lexicon.scorer import SHIPPED, Scorer, Tree, probabilities
from discproj_spark.lexicon.selection import Pool
from discproj_spark.lexicon.settings import InductionSettings
from discproj_spark.schemas import tables
from discproj_spark.stages.count import pair_keys
from discproj_spark.stages.examples import readings
from recipes.lexicon_references import Reference, frequent, missing

BOOSTING = {
    "max_iter": 300,
    "learning_rate": 0.1,
    "max_leaf_nodes": 20,
    "l2_regularization": 8,
    "max_bins": 32,
    "max_features": 0.1,
    "early_stopping": False,
    "random_state": 0,
}
SCALE = 1e6
"""Features are fitted as whole millionths, so that no split depends on a rounding error."""
UNREAD_SHARE = 0.25
"""Unread candidates are many and count as bad, so only a share of them is drawn."""
LISTED_WEIGHT = 3
"""To miss an entry of a published lexicon is worse than to miss another well-formed phrase."""


class Sample:
    """The candidates of a run, with their labels."""

    def __init__(self, run: Path, lexicons: Path) -> None:
        self.run = run
        self.lang = json.loads((run / "run.json").read_bytes())["settings"]["lang"]
        self.entries = [e for file in lexicons.glob(f"{self.lang}.*") for e in read_lexicon(file)]
        self.frequent = frequent(self.entries, run)
        self.reference = Reference.of(self.lang, self.entries)
        counts, tokens = (
            StoredTable(Location.of(run), tables()[name]) for name in ("candidate_counts", "tokens")
        )
        self.pool = Pool(map(Counts.from_row, counts.records()), tokens.rows, InductionSettings())
        spellings = [[one.form, *self.pool.spellings[one.form]] for one in self.pool.scored]
        self.labels = np.array(list(map(self.reference.is_good, spellings)), object)
        is_listed = [bool(self.reference.entry(each)) for each in spellings]
        self.weights = np.where(is_listed, LISTED_WEIGHT, 1.0)

    def read(self, trees: Sequence[Tree]) -> None:
        """Score the candidates, and have the transformer read the plausible ones, as a run does."""
        self.scores = self.pool.scores(trees)
        plausible = self.pool.plausible(self.scores)
        tokens = pq.read_table(self.run / "parquet" / "tokens")
        keys, firsts = np.unique(pair_keys(tokens), return_index=True)
        shown = np.isin(keys, [key for each in plausible for key in each.example_keys])
        self.readings = readings(tokens.take(firsts[shown]), plausible, self.lang)

    def report(self, confidences: Mapping[str, float]) -> str:
        """The number of entries, the share of good ones, and recall."""
        kept = [each.forms for each in self.pool.decisions(confidences) if not each.rule]
        verdicts = list(map(self.reference.is_good, kept))
        good, recall = verdicts.count(True) / max(len(kept), 1), "no reference"
        if common := self.frequent:
            lacks = missing(common, {form for forms in kept for form in forms})
            recall = f"recall {1 - len(lacks) / len(common):.1%} of {len(common)}"
        return f"{len(kept)} entries, {good:.1%} good, {verdicts.count(None)} unread, {recall}"


def fit_trees(samples: Sequence[Sample]) -> list[Tree]:
    labels = np.concatenate([each.labels for each in samples])
    weights = np.concatenate([each.weights for each in samples])
    is_unread = np.equal(labels, None)
    weights[is_unread] = 1 / UNREAD_SHARE
    drawn = ~is_unread | (np.random.default_rng(0).random(len(labels)) < UNREAD_SHARE)
    rows = list(compress((row for each in samples for row in each.pool.features), drawn))
    names = sorted({name for row in rows for name in row})
    inputs = np.array([[row.get(name, 0) for name in names] for row in rows], float)
    inputs = np.round(inputs * SCALE)
    model = HistGradientBoostingClassifier(**BOOSTING)
    model.fit(inputs, labels[drawn].astype(bool), weights[drawn])

    def tree(nodes: np.ndarray, index: int = 0) -> Tree:
        node = nodes[index]
        if node["is_leaf"]:
            return round(float(node["value"]), 4)
        branches = tree(nodes, node["left"]), tree(nodes, node["right"])
        threshold = (np.floor(node["num_threshold"]) + 0.5) / SCALE
        return names[node["feature_idx"]], float(threshold), *branches

    # scikit-learn has no public view of these trees, so the copy is checked against the original.
    trees = [round(model._baseline_prediction.item(), 4)]
    trees += [tree(each.nodes) for (each,) in model._predictors]
    error = abs(probabilities(trees, rows[:200]) - model.predict_proba(inputs[:200])[:, 1])
    assert error.mean() < 0.001
    return trees


def with_regression(trees: Sequence[Tree], samples: Sequence[Sample]) -> Scorer:
    """The trees as a scorer. The regression learns from scores of trees new to each language."""
    rows = [
        (each.readings[one.form].inputs(each.scores[one.form]), bool(label), weight)
        for each in samples
        for one, label, weight in zip(each.pool.scored, each.labels, each.weights, strict=True)
        if one.form in each.readings
    ]
    model = LogisticRegression().fit(*map(np.array, zip(*rows, strict=True)))
    return Scorer(trees, model.coef_[0].round(3).tolist(), round(model.intercept_.item(), 3))


def write(scorer: Scorer, file: Path) -> None:
    """JSON with one tree a line."""
    trees = ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in scorer.trees)
    regression = f'"weights": {scorer.weights}, "bias": {scorer.bias}'
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f'{{{regression}, "trees": [\n{trees}\n]}}\n', encoding="utf-8")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("lexicons", type=Path, help="holds the published lexicons, as LANG.*")
    parser.add_argument("runs", type=Path, nargs="+", help="in two languages or more")
    parser.add_argument("--output", type=Path, default=SHIPPED, help="the scorer of all languages")
    parser.add_argument("--held-out", type=Path, help="gets LANG.json, fitted without LANG")
    given = parser.parse_args(arguments)
    samples = [Sample(run, given.lexicons) for run in given.runs]
    taught = [each for each in samples if each.entries]
    others = {each.lang: [s for s in taught if s.lang != each.lang] for each in samples}
    trees = {lang: fit_trees(others[lang]) for lang in others}
    for each in samples:
        each.read(trees[each.lang])
    write(with_regression(fit_trees(taught), taught), given.output)
    for each in samples:
        scorer = with_regression(trees[each.lang], others[each.lang])
        if given.held_out:
            write(scorer, given.held_out / f"{each.lang}.json")
        print(f"{each.lang}, {each.pool.pairs:,} pairs:")
        print(f"  {each.report(scorer.confidences(each.scores, each.readings))}")
        print(f"  without the transformer: {each.report(each.scores)}")


if __name__ == "__main__":
    main()
