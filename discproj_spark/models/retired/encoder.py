"""The kind `encoder`: one hidden layer on XLM-R's frozen states, perhaps joined with a network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, ClassVar, NoReturn, Self

import numpy as np
from scipy.special import expit

from discproj_spark.models.form_tagger import Candidates, FormTagger, Scores
from discproj_spark.models.network.tagger import NETWORK, Network
from discproj_spark.models.protocol import Files, FormRule
from discproj_spark.models.transformer.subwords import vocabulary
from discproj_spark.models.transformer.transformer import Transformer
from discproj_spark.models.transformer.windows import UNKNOWN, windows_of
from discproj_spark.text.batch import Batch
from discproj_spark.text.ragged import Floats, Ints, Ragged

_LAYERS = (4, 6)
_SHARE = 0.6
"""The head's weight in the mean with the network."""


@dataclass
class EncoderTagger(FormTagger):
    """A candidate's vector is its words' mean state in each layer, and the next word's top one."""

    kind: ClassVar[str] = "encoder"
    format: ClassVar[int] = 1

    head: list[np.ndarray]
    """Its senses, the vectors' mean and scale, and then each layer's matrix and bias."""
    network: Network | None
    transformer: Transformer = field(default_factory=lambda: Transformer("large"))
    """It only says where XLM-R is."""

    @property
    def needs_encoder(self) -> bool:
        """It reads XLM-R's states."""
        return True

    @property
    def sense_labels(self) -> Sequence[str]:
        """The senses that it learnt."""
        return self.head[0].tolist()

    def score(self, candidates: Candidates) -> Scores:
        """The head's logits where no rule decides, averaged with the network's."""
        asked = ~candidates.each(_is_decided, bool)
        logits = np.zeros((len(candidates), len(self.sense_labels) + 1))
        if self.network:
            logits[:] = self.network.logits(candidates)
        if asked.any():
            own = self._logits(candidates.batch, candidates.tokens.take(asked))
            logits[asked] += (_SHARE if self.network else 1) * (own - logits[asked])
        return Scores(expit(logits[:, 0]), np.exp(logits[:, 1:].clip(-30, 30)).__getitem__)

    def _logits(self, batch: Batch, phrases: Ragged) -> Floats:
        following = phrases.lasts + ~np.append(batch.sentence_starts, True)[phrases.lasts + 1]
        tokens = np.append(phrases.values, following)
        states = _states(self.transformer.base_folder(), batch, tokens)
        own, after = np.split(states, [len(phrases.values)])
        means = np.add.reduceat(own, phrases.offsets[:-1]) / phrases.lengths[:, None, None]
        vectors = np.hstack([*means.swapaxes(0, 1), after[:, -1]])
        _, mean, scale, first, first_bias, second, second_bias = self.head
        hidden = np.maximum((vectors - mean) / scale @ first.T + first_bias, 0)
        return hidden @ second.T + second_bias

    def to_files(self) -> NoReturn:
        """It is only read."""
        raise TypeError("A frozen head is no longer stored.")

    @classmethod
    def from_files(cls, description: Mapping[str, Any], files: Files) -> Self:
        """The tagger that 0.2.0 stored."""
        return cls(
            head=list(np.load(BytesIO(files["head.npz"]), allow_pickle=False).values()),
            network=Network.from_bytes(files[NETWORK]) if description["network"] else None,
            **cls.shared_fields(description),
        )


def _is_decided(rule: FormRule) -> bool:
    return bool(rule.marker or rule.shields or (rule.probability is not None and rule.sense))


def _states(base: Path, batch: Batch, tokens: Ints) -> Floats:
    """The states at these tokens' first subwords, as written: tokens × layers × width."""
    import torch

    boundary = vocabulary().piece_to_id("▁")
    subwords = Ragged.of(
        [each + 1 if each else UNKNOWN for each in ids if each != boundary] or [UNKNOWN]
        for ids in vocabulary().encode(batch.vocabulary)
    ).take(batch.words.values)
    windows = windows_of(subwords, np.flatnonzero(np.append(batch.sentence_starts, True)))
    found: dict[int, Floats] = {}
    wanted = set(tokens.tolist())
    for ids, words in zip(windows.subwords.tuples(), windows.words.tuples(), strict=True):
        if places := [place for place, word in enumerate(words) if word in wanted]:
            states = _frozen(base)(torch.tensor([ids]), output_hidden_states=True).hidden_states
            read = torch.stack([states[layer][0, places] for layer in _LAYERS], dim=1).numpy()
            found |= {words[place]: state for place, state in zip(places, read, strict=True)}
    return np.array([found[token] for token in tokens])


@cache
def _frozen(base: Path) -> Any:
    from discproj_spark.models.transformer.large import transformers

    model = transformers.AutoModel.from_pretrained(base, num_hidden_layers=max(_LAYERS))
    return model.requires_grad_(False)
