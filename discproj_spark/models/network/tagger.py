"""The network as a kind of model."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from discproj_spark.models.form_tagger import Candidates, FormTagger, Scores
from discproj_spark.models.network.windows import feature_rows, slots_of
from discproj_spark.models.protocol import Files
from discproj_spark.text.ragged import Floats
from discproj_spark.text.spelling import Speller

if TYPE_CHECKING:
    from discproj_spark.models.network.layers import Layers

NETWORK = "network.npz"


class Shape(NamedTuple):
    """The sizes of a network."""

    width: int = 32
    depth: int = 2
    """The number of residual convolutions, each over three slots."""
    hidden: int = 48


@dataclass(eq=False)
class Network:
    """A trained network as plain data. Its weights are 16-bit, as they are stored."""

    shape: Shape
    features: dict[str, int]
    """Each known feature's row of embeddings, from 1."""
    senses: list[str]
    weights: list[Floats]

    @cached_property
    def layers(self) -> "Layers":
        """The layers with these weights, built once a process."""
        from discproj_spark.models.network.layers import Layers  # thinc loads slowly.

        layers = Layers(self.shape, len(self.features) + 1, len(self.senses) + 1)
        layers.weights = self.weights
        return layers

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "layers"}

    def has_learnt(self, form: str) -> bool:
        """Whether it saw the form often enough to give it an embedding."""
        return f"form={form}" in self.features

    def logits(self, candidates: Candidates) -> Floats:
        """A row for each candidate: the logit of use, and then those of the senses."""
        if not candidates:
            return np.empty((0, len(self.senses) + 1))
        slots = slots_of(candidates)
        return self.layers.predict(feature_rows(slots.bags, self.features), slots.ids)

    def to_bytes(self) -> bytes:
        """A NumPy archive, without pickle."""
        names = json.dumps([self.shape, list(self.features), self.senses], ensure_ascii=False)
        archive = BytesIO()
        np.savez_compressed(archive, np.frombuffer(names.encode(), np.uint8), *self.weights)
        return archive.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Network":
        """The network that `to_bytes` gave."""
        names, *weights = np.load(BytesIO(content), allow_pickle=False).values()
        shape, features, senses = json.loads(names.tobytes())
        rows = {feature: row for row, feature in enumerate(features, 1)}
        network = cls(Shape(*shape), rows, senses, weights)
        _ = network.layers  # Weights that do not fit fail now, and not on the first text.
        return network


@dataclass
class NetworkTagger(FormTagger):
    """Tells use and sense from the words alone."""

    kind: ClassVar[str] = "network"
    format: ClassVar[int] = 1

    network: Network

    @property
    def sense_labels(self) -> Sequence[str]:
        """The senses that it learnt."""
        return self.network.senses

    def speller(self) -> Speller:
        """It leaves alone the words that the network knows."""
        return Speller(self.forms, (f[2:] for f in self.network.features if f.startswith("w=")))

    def score(self, candidates: Candidates) -> Scores:
        """The network's output, as probabilities."""
        odds = np.exp(np.clip(self.network.logits(candidates), -30, 30))
        return Scores(odds[:, 0] / (1 + odds[:, 0]), odds[:, 1:].__getitem__)

    def to_files(self) -> tuple[dict[str, Any], Files]:
        """Its description as JSON data, and its weights."""
        return self.description(), {NETWORK: self.network.to_bytes()}

    @classmethod
    def from_files(cls, description: Mapping[str, Any], files: Files) -> Self:
        """The tagger that `to_files` gave."""
        return cls(network=Network.from_bytes(files[NETWORK]), **cls.shared_fields(description))
