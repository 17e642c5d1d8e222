"""Training the network, to the same bytes each time."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from thinc.api import Adam

from discproj_spark.models.form_tagger import Candidates
from discproj_spark.models.network.layers import Layers, one_thread, seeded
from discproj_spark.models.network.tagger import Network, NetworkTagger, Shape
from discproj_spark.models.network.windows import Windows, feature_rows, windows_of
from discproj_spark.models.protocol import FormRule
from discproj_spark.text.tokenise import tokeniser_name
from discproj_spark.training.embeddings import distributional
from discproj_spark.training.targets import Targets, prior_logits, with_priors


class Schedule(NamedTuple):
    """How a network is trained."""

    epochs: float = 2
    batch: int = 128
    """The most examples in a step. Few examples get smaller steps, and so more of them."""
    learn_rate: float = 0.005
    """Adam's, at the start. It falls linearly to zero."""
    dropout: float = 0.2
    feature_dropout: float = 0.15
    """The share of features hidden as unknown, which prepares it for new words and forms."""
    sense_weight: float = 0.5
    """The weight of the loss on senses, beside that on use."""
    features: int = 12_000
    """The most features that get an embedding."""
    least_count: int = 10
    """A rarer feature gets none: it would only memorise its examples' noisy labels."""
    shape: Shape = Shape()
    seed: int = 0


SCHEDULE = Schedule()
_LEAST_STEPS, _LEAST_PASSES = 300, 10_000
"""What a new network needs of a small training set: updates, and examples seen."""


def train_network(
    candidates: Candidates,
    targets: Targets,
    forms: Mapping[str, FormRule],
    lang: str,
    schedule: Schedule = SCHEDULE,
) -> NetworkTagger:
    """A tagger of the forms. The network learns how context moves each from its own priors."""
    rules = with_priors(candidates, targets)
    candidates = replace(candidates, rules={**candidates.rules, **rules})
    network = fit(candidates, targets, schedule)
    forms = {form: rules.get(form, rule) for form, rule in forms.items()}
    return NetworkTagger(lang, None, forms, network, tokeniser=tokeniser_name(lang))


def fit(candidates: Candidates, targets: Targets, schedule: Schedule) -> Network:
    """Minimise the weighted cross-entropy of use and sense, given the rules' priors."""
    windows = windows_of(candidates)
    shape, features = schedule.shape, commonest_features(windows, schedule)
    labels = list(targets.sense_labels)
    layers = Layers(shape, len(features) + 1, len(labels) + 1, schedule.dropout, schedule.seed)
    with one_thread():
        vectors = distributional(candidates.batch, features, shape.width)
    # Some noise stays, to tell apart features with the same neighbours.
    layers.embeddings[:] = 0.3 * layers.embeddings + 0.1 * vectors
    rows, priors = feature_rows(windows.bags, features), prior_logits(candidates, labels)
    random = np.random.default_rng(schedule.seed % 2**32)
    count = len(candidates)
    length = max(round(schedule.epochs * count), min(10 * count, _LEAST_PASSES))
    order = np.concatenate([random.permutation(count) for _ in range(0, length, count)])[:length]
    size = min(schedule.batch, max(len(order) // _LEAST_STEPS, 16))
    optimizer = Adam(schedule.learn_rate, L2=0.0, grad_clip=0.0, use_averages=False)
    with one_thread(), seeded(schedule.seed):
        for done in range(0, len(order), size):
            chosen = order[done : done + size]
            seen, wanted = rows[windows.slots[chosen]], targets.take(chosen)
            seen *= random.random(seen.shape, np.float32) >= schedule.feature_dropout
            logits, backpropagate = layers.begin_update(seen)
            errors = wanted.errors(logits + priors[chosen], schedule.sense_weight)
            backpropagate(errors / size)
            optimizer.learn_rate = schedule.learn_rate * (1 - done / len(order))
            layers.model.finish_update(optimizer)
    return Network(shape, features, labels, [each.astype(np.float16) for each in layers.weights])


def commonest_features(windows: Windows, schedule: Schedule) -> dict[str, int]:
    """A row for each of the most frequent features."""
    counts: Counter[str] = Counter()
    uses = np.bincount(windows.slots.ravel(), minlength=len(windows.bags)).tolist()
    for bag, count in zip(windows.bags, uses, strict=True):
        for feature in bag:
            counts[feature] += count
    ranked = sorted(counts, key=lambda feature: (-counts[feature], feature))[: schedule.features]
    kept = [feature for feature in ranked if counts[feature] >= schedule.least_count]
    return {feature: row for row, feature in enumerate(kept, 1)}
