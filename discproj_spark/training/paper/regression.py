"""Fitting logistic regression over string features, with scikit-learn."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, repeat

import numpy as np

from discproj_spark.models.linear.candidate import Candidate
from discproj_spark.models.linear.classifier import Classifier
from discproj_spark.models.linear.features import Features
from discproj_spark.models.linear.weights import Linear, numbered

Target = Mapping[str, float]
"""The weight of each label for one example: `{YES: 0.4, NO: 0.1}` is a soft label of weight 0.5."""


def train_classifier(
    features: Features,
    candidates: Sequence[Candidate],
    targets: Sequence[Target],
    *,
    c: float = 1.0,
    form_scale: float = 1.0,
) -> Classifier:
    """Learn from one target for each candidate.

    A `form_scale` above 1 lets the form itself explain what it can before its context does.
    """
    names: dict[str, str] = {}  # Keeping each string once takes a tenth of the memory.
    examples = [list(map(names.setdefault, row, row)) for row in map(features, candidates)]
    scales = {name: form_scale for name in names if name.startswith("form=")}
    linear = train_linear(examples, targets, c=c, scales=scales)
    return Classifier(features, linear)


def train_linear(
    examples: Sequence[Sequence[str]],
    targets: Sequence[Target],
    *,
    c: float = 1.0,
    min_count: int = 2,
    scales: Mapping[str, float] | None = None,
) -> Linear:
    """Fit with an L2 penalty of 1 / `c`, on the features that occur `min_count` times or more.

    A feature's entry in `scales` divides its penalty by the square of that number.
    """
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression

    cases = [
        (example, label, weight)
        for example, target in enumerate(targets)
        for label, weight in sorted(target.items())
        if weight > 0
    ]
    if not cases:
        raise ValueError("there is no example to learn from")
    chosen, answers, case_weights = map(list, zip(*cases, strict=True))
    labels = sorted(set(answers))
    counts = Counter(chain.from_iterable(examples))
    rows = numbered(sorted(feature for feature, count in counts.items() if count >= min_count))
    if len(labels) == 1:
        return Linear(labels, {}, np.zeros((1, 1), np.float16))

    columns = np.fromiter(map(rows.get, chain.from_iterable(examples), repeat(0)), np.int32)
    values = np.array([0.0, *map((scales or {}).get, rows, repeat(1.0))])
    bounds = np.cumsum([0, *map(len, examples)])
    matrix = csr_matrix((values[columns], columns, bounds), (len(examples), len(rows) + 1))
    learner = LogisticRegression(solver="newton-cg", tol=1e-5 if len(labels) == 2 else 1e-4)
    # Scaling the examples sets the penalty in every version of scikit-learn; 1.10 renames `C`.
    learner.fit(matrix[chosen], answers, sample_weight=c * np.array(case_weights))

    weights = np.zeros((len(rows) + 1, len(labels)), np.float16)
    fitted = slice(-len(learner.coef_), None)  # Of two labels, the first keeps weights of 0.
    weights[:, fitted] = (learner.coef_ * values).T
    weights[0, fitted] = learner.intercept_
    return Linear(labels, rows, weights)
