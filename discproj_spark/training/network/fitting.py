"""Fitting the network to soft targets or to gold, to the same bytes each time."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax
from thinc.api import Adam

from discproj_spark.models.form_tagger import Candidates
from discproj_spark.models.network.layers import Layers, one_thread, seeded
from discproj_spark.models.network.tagger import Network, NetworkTagger, Shape
from discproj_spark.models.network.windows import Slots, feature_rows, slots_of
from discproj_spark.models.protocol import FormRule
from discproj_spark.text.analyser import Analyser
from discproj_spark.text.connective import AnnotatedText
from discproj_spark.text.ragged import Floats
from discproj_spark.text.tokenise import tokeniser_name
from discproj_spark.training.gold import gold_documents, gold_forms, gold_targets
from discproj_spark.training.labels import Targets
from discproj_spark.training.network.embeddings import distributional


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


_RARE_SENSE = 0.005
_LEAST_STEPS, _LEAST_PASSES = 300, 10_000
"""What a new network needs of a small training set: updates, and examples seen."""


def train_network(
    candidates: Candidates,
    targets: Targets,
    forms: Mapping[str, FormRule],
    lang: str,
    schedule: Schedule,
) -> NetworkTagger:
    """A tagger of the forms. The network learns how context moves each from its own priors."""
    rules = with_priors(candidates, targets)
    candidates = replace(candidates, rules={**candidates.rules, **rules})
    slots = slots_of(candidates)
    shape, features = schedule.shape, commonest_features(slots, schedule)
    labels = list(targets.sense_labels)
    layers = Layers(shape, len(features) + 1, len(labels) + 1, schedule.dropout, schedule.seed)
    with one_thread():
        vectors = distributional(candidates.batch, features, shape.width)
    # Some noise stays, to tell apart features with the same neighbours.
    layers.embeddings[:] = 0.3 * layers.embeddings + 0.1 * vectors
    rows = feature_rows(slots.bags, features)
    biases, shares = candidates.each(lambda rule: rule.bias), candidates.sense_priors(labels)
    priors = np.column_stack([biases, np.log(shares)]).astype(np.float32)
    random = np.random.default_rng(schedule.seed % 2**32)
    count = len(candidates)
    length = max(round(schedule.epochs * count), min(10 * count, _LEAST_PASSES))
    order = np.concatenate([random.permutation(count) for _ in range(0, length, count)])[:length]
    size = min(schedule.batch, max(len(order) // _LEAST_STEPS, 16))
    optimizer = Adam(schedule.learn_rate, L2=0.0, grad_clip=0.0, use_averages=False)
    with one_thread(), seeded(schedule.seed):
        for done in range(0, len(order), size):
            chosen = order[done : done + size]
            seen, wanted = rows[slots.ids[chosen]], targets.take(chosen)
            seen *= random.random(seen.shape, np.float32) >= schedule.feature_dropout
            logits, backpropagate = layers.begin_update(seen)
            errors = _gradient(logits + priors[chosen], wanted, schedule.sense_weight)
            backpropagate(errors / size)
            optimizer.learn_rate = schedule.learn_rate * (1 - done / len(order))
            layers.model.finish_update(optimizer)
    network = Network(shape, features, labels, [each.astype(np.float16) for each in layers.weights])
    forms = {form: rules.get(form, rule) for form, rule in forms.items()}
    return NetworkTagger(lang, None, forms, network, tokeniser=tokeniser_name(lang))


def supervised_network(texts: Sequence[AnnotatedText], lang: str) -> NetworkTagger:
    """Gold is small and clean, so it gets more epochs and rarer features than word links do."""
    gold = gold_documents(texts, Analyser(tokeniser_name(lang)))
    forms = gold_forms(gold)
    return train_network(*gold_targets(gold, forms), forms, lang, Schedule(epochs=6, least_count=5))


def _gradient(logits: Floats, wanted: Targets, sense_weight: float) -> Floats:
    """Of the weighted cross-entropy. `logits` is candidates × (use, and then each sense)."""
    use = expit(logits[:, 0])
    gradient = np.empty_like(logits)
    gradient[:, 0] = use * wanted.negative - (1 - use) * wanted.positive
    if wanted.sense_labels:
        predicted = softmax(logits[:, 1:], axis=1) * wanted.senses.sum(axis=1, keepdims=True)
        gradient[:, 1:] = sense_weight * (predicted - wanted.senses)
    return gradient


def with_priors(candidates: Candidates, targets: Targets) -> dict[str, FormRule]:
    """The rules of the forms that occur, with their base rates as `bias` and shares of `senses`.

    Half an example on each side smooths the rate. The shares that a rule has already count as one
    example, and so decide where the targets are silent.
    """
    size, ids = len(candidates.rules), candidates.form_ids
    yes, no = np.bincount(ids, targets.positive, size), np.bincount(ids, targets.negative, size)
    given = [dict(rule.senses) for rule in candidates.rules.values()]
    senses = np.array([[own.get(name, 0.0) for name in targets.sense_labels] for own in given])
    np.add.at(senses, ids, targets.senses)
    shares = senses / np.maximum(senses.sum(axis=1, keepdims=True), 1e-9)  # forms × senses
    rules = {}
    for number, (form, rule) in enumerate(candidates.rules.items()):
        if yes[number] + no[number]:
            own = zip(targets.sense_labels, shares[number].round(4).tolist(), strict=True)
            rules[form] = rule._replace(
                bias=round(float(np.log((yes[number] + 0.5) / (no[number] + 0.5))), 3),
                senses=tuple(each for each in own if each[1] >= _RARE_SENSE) or rule.senses,
            )
    return rules


def commonest_features(slots: Slots, schedule: Schedule) -> dict[str, int]:
    """A row for each of the most frequent features."""
    counts: Counter[str] = Counter()
    uses = np.bincount(slots.ids.ravel(), minlength=len(slots.bags)).tolist()
    for bag, count in zip(slots.bags, uses, strict=True):
        for feature in bag:
            counts[feature] += count
    ranked = sorted(counts, key=lambda feature: (-counts[feature], feature))[: schedule.features]
    kept = [feature for feature in ranked if counts[feature] >= schedule.least_count]
    return {feature: row for row, feature in enumerate(kept, 1)}
