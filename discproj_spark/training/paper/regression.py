"""Fitting logistic regression over string features, with scikit-learn."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, repeat

import numpy as np

from discproj_spark.models.linear.candidate import Candidate
from discproj_spark.models.linear.classifier import Classifier
from discproj_spark.models.linear.features import Features
from discproj_spark.text.ragged import Floats


def train_classifier(
    features: Features,
    candidates: Sequence[Candidate],
    labels: Sequence[str],
    targets: Floats,
    *,
    c: float = 1.0,
    form_scale: float = 1.0,
) -> Classifier:
    """Fit with an L2 penalty of 1 / `c`, on the features that occur twice or more.

    `targets` weighs each label for each candidate: candidates × labels. A `form_scale` above 1 lets
    the form itself explain what it can before its context does.
    """
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression

    chosen, columns = np.nonzero(targets > 0)
    answers, case_weights = np.array(labels)[columns], targets[chosen, columns].astype(float)
    labels = sorted(set(answers.tolist()))
    if len(labels) == 1:
        return Classifier(features, labels, {}, np.zeros((1, 1), np.float16))

    names: dict[str, str] = {}  # Keeping each string once takes a tenth of the memory.
    examples = [list(map(names.setdefault, row, row)) for row in map(features, candidates)]
    counts = Counter(chain.from_iterable(examples))
    rows = {name: row for row, name in enumerate(sorted(n for n in counts if counts[n] > 1), 1)}
    cells = np.fromiter(map(rows.get, chain.from_iterable(examples), repeat(0)), np.int32)
    values = np.array([0.0, *(form_scale if name.startswith("form=") else 1.0 for name in rows)])
    bounds = np.cumsum([0, *map(len, examples)])
    matrix = csr_matrix((values[cells], cells, bounds), (len(examples), len(rows) + 1))
    learner = LogisticRegression(solver="newton-cg", tol=1e-5 if len(labels) == 2 else 1e-4)
    # Scaling the examples sets the penalty in every version of scikit-learn; 1.10 renames `C`.
    learner.fit(matrix[chosen], answers, sample_weight=c * case_weights)

    weights = np.zeros((len(rows) + 1, len(labels)), np.float16)
    fitted = slice(-len(learner.coef_), None)  # Of two labels, the first keeps weights of 0.
    weights[:, fitted] = (learner.coef_ * values).T
    weights[0, fitted] = learner.intercept_
    return Classifier(features, labels, rows, weights)
