"""The three steps of training. They need only PyTorch, transformers and peft.

    python -m recipes.transformer.train WORK [--recipe least]

WORK holds `sentences.json.gz`. Each step leaves its result there, and a checkpoint after each
epoch, so the same command resumes.
"""

import logging
from argparse import ArgumentParser
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.torch
import torch
import transformers

from discproj_spark.models.transformer import base, large
from discproj_spark.models.transformer.labels import (
    LEAF_SENSES,
    OUTSIDE,
    SENSE_COLUMNS,
    TAG_COLUMNS,
    distributions,
)
from discproj_spark.models.transformer.windows import Windows
from discproj_spark.text.ragged import Floats
from discproj_spark.training.transformer.fine_tuning import (
    LabelledWindows,
    Tuning,
    fine_tune,
    half_precision,
)
from discproj_spark.training.transformer.student import student
from recipes.transformer.corpus import Sentences, together
from recipes.transformer.projection import Opinions, Weights, opinions_of, projected

SENTENCES = "sentences.json.gz"
COLUMNS = SENSE_COLUMNS.start + len(LEAF_SENSES)
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_WIDTH = 128
_LABELLED = ("gold", "everyday")
_FINISH = Tuning(1, 1e-4, 1_000)
"""The student's last epoch has only labelled sentences, which undo some of its teacher's errors."""
_EPOCH = {"europarl": 6_000}
"""The most that an epoch takes of one language, so that Europarl does not swamp the others."""

log = logging.getLogger(__name__)


class Recipe(NamedTuple):
    """How long each step trains, and on how many sentences of a source in each language."""

    lines: int
    """The most that are read of each file."""
    teacher: Tuning
    projected: dict[str, int]
    large: Tuning
    distilled: dict[str, int]
    """Those that the large model labels. A source that is not named is taken whole."""
    small: Tuning
    weights: Weights = Weights()


_LEAST = Recipe(
    lines=40_000,
    teacher=Tuning(3, 1e-3, 700),
    projected={"europarl": 600, "ntrex": 150},
    large=Tuning(1, 5e-4, 700),
    distilled={"europarl": 2_000, "ntrex": 900},
    small=Tuning(3, 4e-4, 1_500),
)
RECIPES = {
    "least": _LEAST,
    "full": _LEAST._replace(
        large=Tuning(2, 5e-4, 700), distilled={}, small=Tuning(12, 5e-4, 12_000)
    ),
    "test": _LEAST._replace(lines=2, teacher=Tuning(1, 1e-3, 700), small=Tuning(2, 4e-4, 700)),
}


class Training:
    """The steps, each of which is skipped if its file is in the folder."""

    def __init__(self, work: Path, recipe: Recipe, models: Path | None = None) -> None:
        self.work, self.recipe, self.models = work, recipe, models
        self.sentences = Sentences.read(work / SENTENCES)
        self.gold = self.sentences.where(lambda each: each["source"] in _LABELLED)
        self.gold_targets = self.gold.targets()

    def pretrained(self, name: str) -> Path | str:
        """Its name on the hub, or its folder among the `models`."""
        if self.models:
            return self.models / name.partition("/")[2]
        return base.base_folder() if name == base.NAME else name

    def drawn_gold(self, random: np.random.Generator) -> LabelledWindows:
        """The English gold and the everyday sentences, some run on or without accents."""
        windows, tokens = self.gold.varied(np.arange(len(self.gold)), random)
        return LabelledWindows(windows, self.gold_targets[tokens])

    def teacher(self) -> Path:
        """Step 1: LoRA on the English gold and the everyday sentences."""
        return self._adapter("teacher", None, self.drawn_gold, self.recipe.teacher)

    def large(self) -> Path:
        """Step 2: LoRA on the gold and on the teacher's projected labels."""

        def epoch(random: np.random.Generator) -> LabelledWindows:
            targets = projected(self._opinions(), self._pairs.targets(), self.recipe.weights)
            rows = np.arange(len(self._pairs))
            windows, tokens = self._pairs.varied(rows, random)
            return together([self.drawn_gold(random), LabelledWindows(windows, targets[tokens])])

        return self._adapter("large", self.teacher(), epoch, self.recipe.large)

    @cached_property
    def _pairs(self) -> Sentences:
        pairs = self.sentences.where(lambda each: "english" in each)
        return pairs.take(pairs.sample(self.recipe.projected, np.random.default_rng(0)))

    def _opinions(self) -> Opinions:
        def found() -> Floats:
            teacher = self.tagger(self.teacher())
            return np.column_stack(opinions_of(teacher, self._pairs, COLUMNS))

        table = self._array("opinions", found).astype(np.float32)
        return Opinions(table[:, :COLUMNS], table[:, COLUMNS:-1], table[:, -1])

    @cached_property
    def distilled(self) -> Sentences:
        """The sentences that the large model labels for the student."""
        text = self.sentences.where(lambda each: each["source"] not in ("gold", "held out"))
        return text.take(text.sample(self.recipe.distilled, np.random.default_rng(0)))

    def small(self) -> Path:
        """Step 3: the student learns the gold, and the large model's soft labels."""
        if (file := self.work / "small.safetensors").exists():
            return file
        teacher, recipe, text = self.tagger(self.large()), self.recipe, self.distilled
        targets = self._array("soft labels", lambda: soft_labels(teacher, text.windows()))

        def epoch(random: np.random.Generator) -> LabelledWindows:
            rows = text.sample(_EPOCH, random)
            windows, tokens = text.varied(rows, random)
            return together([self.drawn_gold(random), LabelledWindows(windows, targets[tokens])])

        log.info("Training the small model")
        model = self.untrained_student()
        fine_tune(model, epoch, recipe.small, self.work / "small.checkpoint")
        fine_tune(model, self.drawn_gold, _FINISH)
        trained = {n: each.detach() for n, each in model.named_parameters() if each.requires_grad}
        return _written(file, safetensors.torch.save(trained))

    def held_out(self) -> tuple[Sentences, Floats]:
        """The sentences from which nothing learns, and the large model's labels for them."""
        text = self.sentences.where(lambda each: each["source"] == "held out")

        def labels() -> Floats:
            return soft_labels(self.tagger(self.large()), text.windows())

        return text, self._array("held-out labels", labels)

    def trained_student(self) -> torch.nn.Module:
        """The small size, in 32 bits."""
        model = self.untrained_student()
        model.load_state_dict(safetensors.torch.load_file(self.small()), strict=False)
        return model

    def untrained_student(self) -> torch.nn.Module:
        """MiniLM's lower layers, with its embeddings cut to their principal components."""
        weights = transformers.AutoModel.from_pretrained(self.pretrained(MINILM)).state_dict()
        vectors = weights.pop("embeddings.word_embeddings.weight")
        mean, axes = map(torch.from_numpy, self._principal_components(vectors.numpy()))
        torch.manual_seed(0)
        model = student((vectors - mean) @ axes, COLUMNS)
        weights["embeddings.word_embeddings.1.weight"] = axes
        weights["embeddings.word_embeddings.1.bias"] = mean
        own = model.bert.state_dict()
        kept = {name: each[: len(own[name])] for name, each in weights.items() if name in own}
        model.bert.load_state_dict(kept, strict=False)
        return model.to(large.device())

    def _principal_components(self, vectors: Floats) -> tuple[Floats, Floats]:
        """The mean and the axes of the subwords in use. Stored, since their signs are arbitrary."""

        def found() -> Floats:
            used = vectors[np.unique(self.sentences.spellings.values)]
            axes = np.linalg.eigh(np.cov(used.T)).eigenvectors[:, : -_WIDTH - 1 : -1]
            return np.column_stack([used.mean(axis=0), axes])

        table = self._array("components", found).astype(np.float32)
        return table[:, 0], table[:, 1:]

    def tagger(self, adapter: Path) -> torch.nn.Module:
        """XLM-R with a trained adapter."""
        weights = safetensors.torch.load_file(adapter)
        return large.with_lora(self.pretrained(base.NAME), COLUMNS, weights).merge_and_unload()

    def _adapter(
        self,
        step: str,
        start: Path | None,
        epoch: Callable[[np.random.Generator], LabelledWindows],
        schedule: Tuning,
    ) -> Path:
        if (file := self.work / f"{step}.safetensors").exists():
            return file
        log.info("Training the %s model", step)
        torch.manual_seed(0)
        weights = safetensors.torch.load_file(start) if start else None
        model = large.with_lora(self.pretrained(base.NAME), COLUMNS, weights)
        fine_tune(model, epoch, schedule, self.work / f"{step}.checkpoint")
        return _written(file, large.adapter_of(model))

    def _array(self, name: str, make: Callable[[], Floats]) -> Floats:
        if not (file := self.work / f"{name}.npy").exists():
            log.info("Working out the %s", name)
            np.save(draft := self.work / "draft.npy", make().astype(np.float16))
            draft.replace(file)
        return np.load(file)


def soft_labels(model: torch.nn.Module, windows: Windows) -> Floats:
    """The model's own distributions, as targets: words × columns."""
    with half_precision():
        found = distributions(large.logits(model, windows))
    found[:, TAG_COLUMNS.stop :] *= 1 - found[:, [OUTSIDE]]
    return found


def _written(file: Path, content: bytes) -> Path:
    file.with_suffix(".new").write_bytes(content)
    return file.with_suffix(".new").replace(file)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--recipe", choices=RECIPES, default="full")
    parser.add_argument("--models", type=Path, help="holds the pretrained models, for no network")
    given = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    training = Training(given.work, RECIPES[given.recipe], given.models)
    training.small()
    training.held_out()
