"""Soft labels for translations, from three opinions on each word.

They are the English-trained teacher's on the word itself, its verdict on the English word whose
hidden state is nearest (as in SimAlign; Jalili Sabet et al. 2020), and the language's network's.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch

from discproj_spark.models.transformer.labels import (
    CATEGORY_COLUMNS,
    FIRST,
    OUTSIDE,
    SENSE_COLUMNS,
    TAG_COLUMNS,
    distributions,
)
from discproj_spark.models.transformer.large import logits
from discproj_spark.text.ragged import Floats
from discproj_spark.training.transformer.fine_tuning import half_precision
from recipes.transformer.corpus import Sentences

_CHUNK = 2_000
_INSIDE = slice(FIRST, TAG_COLUMNS.stop)


class Opinions(NamedTuple):
    """The teacher's distributions for each token, and for its English word: tokens × columns."""

    own: Floats
    english: Floats
    links: Floats
    """1 where the two words are each other's nearest, 0 for punctuation, and otherwise 0.5."""


class Weights(NamedTuple):
    """How the opinions make a label."""

    english: float = 0.4
    """The linked word's weight in the mean of the log odds."""
    network: float = 0.5
    """The network's, against that mean."""
    bias: float = 0.5
    """Translators add and drop connectives, so any mean of opinions has too few."""
    own_sense: float = 0.3
    """The teacher's weight for the sense, where the linked word and the network have 1."""


class _WithStates(torch.nn.Module):
    """Gives the logits and, beside them, the states two thirds of the way up, which align best."""

    def __init__(self, teacher: torch.nn.Module) -> None:
        super().__init__()
        self.teacher = teacher

    def forward(self, **inputs: torch.Tensor) -> list[torch.Tensor]:
        found = self.teacher(**inputs, output_hidden_states=True)
        states = found.hidden_states[2 * (len(found.hidden_states) - 1) // 3]
        return [torch.cat([found.logits, states], dim=-1)]


def opinions_of(teacher: torch.nn.Module, pairs: Sentences, columns: int) -> Opinions:
    """Tag and align both sides."""
    own, english, links = [], [], []
    for start in range(0, len(pairs), _CHUNK):
        target = pairs.take(np.arange(start, min(start + _CHUNK, len(pairs))))
        source = target.english()
        with half_precision():
            ours, theirs = (
                logits(_WithStates(teacher), each.windows()) for each in (target, source)
            )
        own.append(distributions(ours[:, :columns]))
        bounds = pairwise(target.words.offsets), pairwise(source.words.offsets)
        for (a, b), (c, d) in zip(*bounds, strict=True):
            cosines = _centred(ours[a:b, columns:]) @ _centred(theirs[c:d, columns:]).T
            nearest = cosines.argmax(axis=1)
            english.append(theirs[c + nearest, :columns])
            links.append(np.where(cosines.argmax(axis=0)[nearest] == np.arange(b - a), 1, 0.5))
    is_word = ~pairs.is_mark[pairs.words.values]
    linked = distributions(np.concatenate(english))
    return Opinions(np.concatenate(own), linked, np.concatenate(links) * is_word)


def _centred(states: Floats) -> Floats:
    """Unit vectors, less the sentence's mean, which mostly tells its language."""
    states = states - states.mean(axis=0)
    return states / (np.linalg.norm(states, axis=1, keepdims=True) + 1e-6)


def projected(opinions: Opinions, network: Floats, weights: Weights) -> Floats:
    """The targets, tokens × columns. `network` has zeros in a language without one."""
    own, english, links = opinions
    network = network.astype(np.float32)
    inside = np.stack([each[:, _INSIDE].sum(axis=1) for each in (own, english, network)])
    clipped = inside.clip(0.01, 0.99)
    log_odds, linked, by_network = np.log(clipped / (1 - clipped))
    log_odds += weights.english * links * (linked - log_odds)
    log_odds += weights.network * network.any(axis=1) * (by_network - log_odds)
    probability = np.where(inside.max(axis=0) > 0.01, 1 / (1 + np.exp(-log_odds - weights.bias)), 0)

    senses = (
        weights.own_sense * own[:, SENSE_COLUMNS] + inside[1, :, None] * english[:, SENSE_COLUMNS]
    )
    senses += network[:, SENSE_COLUMNS] / clipped[2, :, None]
    groups = own[:, _INSIDE] + network[:, _INSIDE] + 1e-7, own[:, CATEGORY_COLUMNS], senses
    shares = np.hstack([each / each.sum(axis=1, keepdims=True) for each in groups])
    return np.insert(probability[:, None] * shares, OUTSIDE, 1 - probability, axis=1)
