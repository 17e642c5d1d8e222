"""The three steps of training. They need only PyTorch, transformers and peft.

    python -m recipes.transformer.train WORK [--recipe full]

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
from discproj_spark.models.transformer.labels import LEAF_SENSES, SENSE_COLUMNS
from discproj_spark.text.ragged import Floats
from discproj_spark.training.transformer.fine_tuning import (
    LabelledWindows,
    Schedule,
    fine_tune,
    soft_labels,
)
from discproj_spark.training.transformer.student import student
from recipes.transformer.corpus import Sentences, together
from recipes.transformer.projection import Opinions, Weights, opinions_of, projected

SENTENCES = "sentences.json.gz"
COLUMNS = SENSE_COLUMNS.start + len(LEAF_SENSES)
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_WIDTH = 128
_LABELLED = ("gold", "everyday")
_RUN_ON, _UNACCENTED = 0.12, 0.15
_EPOCH = {"europarl": 6_000}
"""The most that an epoch takes of one language, so that Europarl does not swamp the others."""

log = logging.getLogger(__name__)


class Recipe(NamedTuple):
    """How long each step trains, and on how many sentences of a source in each language."""

    lines: int
    """The most that are read of each file."""
    teacher: Schedule
    projected: dict[str, int]
    large: Schedule
    distilled: dict[str, int]
    """Those that the large model labels. A source that is not named is taken whole."""
    small: Schedule
    swapped: float = 0
    """The share of words swapped in half of the student's sentences, which are labelled anew."""
    weights: Weights = Weights()
    teacher_base: str = base.NAME
    after: "Recipe | None" = None
    """The recipe whose two sizes this one trains further, on sentences that it did not take."""


_LEAST = Recipe(
    lines=40_000,
    teacher=Schedule(3, 1e-3, 700),
    projected={"europarl": 600, "ntrex": 150},
    large=Schedule(1, 5e-4, 700),
    distilled={"europarl": 2_000, "ntrex": 900, "everyday": 0},
    small=Schedule(3, 4e-4, 1_500),
)
_TINY = _LEAST._replace(
    lines=2,
    teacher=Schedule(1, 1e-3, 700),
    projected={"europarl": 1, "ntrex": 1},
    distilled={"europarl": 1, "ntrex": 0, "everyday": 0},
    small=Schedule(1, 4e-4, 700),
)
RECIPES = {
    "least": _LEAST,
    "more": _LEAST._replace(
        distilled={"europarl": 5_500}, small=Schedule(3, 3e-4, 2_000), after=_LEAST
    ),
    "full": Recipe(
        lines=40_000,
        teacher=Schedule(4, 5e-4, 2_500),
        projected={"europarl": 4_000, "ntrex": 1_800},
        large=Schedule(1, 1e-3, 4_000),
        distilled={},
        small=Schedule(10, 5e-4, 12_000),
        swapped=0.15,
        teacher_base="FacebookAI/xlm-roberta-large",
    ),
    "test": _TINY._replace(distilled={}, swapped=0.15, after=_TINY),
}


class Training:
    """The steps, each of which is skipped if its file is in the folder."""

    def __init__(self, work: Path, recipe: Recipe, models: Path | None = None) -> None:
        self.work, self.recipe, self.models = work, recipe, models
        self.sentences = Sentences.read(work / SENTENCES)
        self.gold = self.sentences.where(lambda each: each["source"] in _LABELLED)
        self.gold_targets = self.gold.targets()
        self.round = " again" if recipe.after else ""
        """It ends the names of the files that a second round makes anew."""

    @cached_property
    def earlier(self) -> "Training | None":
        """The round that this one continues."""
        return Training(self.work, self.recipe.after, self.models) if self.recipe.after else None

    def pretrained(self, name: str) -> Path | str:
        """Its name on the hub, or its folder among the `models`."""
        if self.models:
            return self.models / name.partition("/")[2]
        return base.base_folder() if name == base.NAME else name

    def drawn_gold(self, random: np.random.Generator) -> LabelledWindows:
        """The English gold and the everyday sentences, some run on or without accents."""
        windows, tokens = self.gold.varied(np.arange(len(self.gold)), random, _RUN_ON, _UNACCENTED)
        return LabelledWindows(windows, self.gold_targets[tokens])

    def teacher(self) -> Path:
        """Step 1: LoRA on the English gold and the everyday sentences."""
        name, schedule = self.recipe.teacher_base, self.recipe.teacher
        return self._adapter("teacher", name, None, self.drawn_gold, schedule)

    def large(self) -> Path:
        """Step 2: LoRA on the gold and on the teacher's projected labels."""

        def epoch(random: np.random.Generator) -> LabelledWindows:
            targets = projected(self._opinions(), self._pairs.targets(), self.recipe.weights)
            rows = np.arange(len(self._pairs))
            windows, tokens = self._pairs.varied(rows, random, _RUN_ON, _UNACCENTED)
            gold = [self.drawn_gold(random) for _ in range(1 + len(tokens) // 1_000_000)]
            return together([*gold, LabelledWindows(windows, targets[tokens])])

        start = self.earlier.large() if self.earlier else self.teacher()
        can_start = self.earlier or self.recipe.teacher_base == base.NAME
        step, schedule = f"large{self.round}", self.recipe.large
        return self._adapter(step, base.NAME, start if can_start else None, epoch, schedule)

    @cached_property
    def _pairs(self) -> Sentences:
        pairs = self.sentences.where(lambda each: "english" in each)
        return pairs.take(pairs.sample(self.recipe.projected, np.random.default_rng(0)))

    def _opinions(self) -> Opinions:
        def found() -> Floats:
            teacher = self.tagger(self.recipe.teacher_base, self.teacher())
            return np.column_stack(opinions_of(teacher, self._pairs, COLUMNS))

        table = self._array("opinions", found).astype(np.float32)
        return Opinions(table[:, :COLUMNS], table[:, COLUMNS:-1], table[:, -1])

    @cached_property
    def distilled(self) -> Sentences:
        """The sentences that the large model labels for the student."""
        text = self.sentences.where(lambda each: each["source"] not in ("gold", "held out"))
        rows = text.sample(self.recipe.distilled, np.random.default_rng(0))
        if after := self.recipe.after:
            rows = np.setdiff1d(rows, text.sample(after.distilled, np.random.default_rng(0)))
        return text.take(rows)

    def small(self) -> Path:
        """Step 3: the student learns the gold, and the large model's soft labels."""
        if (file := self.work / f"small{self.round}.safetensors").exists():
            return file
        teacher, recipe, text = self.tagger(base.NAME, self.large()), self.recipe, self.distilled
        targets = self._array(
            f"soft labels{self.round}", lambda: soft_labels(teacher, text.windows())
        )

        def epoch(random: np.random.Generator) -> LabelledWindows:
            rows = text.sample(_EPOCH, random)
            is_swapped = (random.random(len(rows)) < 0.5) & (recipe.swapped > 0)
            windows, tokens = text.varied(rows[~is_swapped], random, _RUN_ON, _UNACCENTED)
            sets = [self.drawn_gold(random), LabelledWindows(windows, targets[tokens])]
            if is_swapped.any():
                windows, _ = text.varied(rows[is_swapped], random, _RUN_ON, swapped=recipe.swapped)
                sets.append(LabelledWindows(windows, soft_labels(teacher, windows)))
            return together(sets)

        model = self.earlier.trained_student() if self.earlier else self.untrained_student()
        log.info("Training the small model")
        fine_tune(model, epoch, recipe.small, file.with_suffix(".checkpoint"))
        trained = {n: each.detach() for n, each in model.named_parameters() if each.requires_grad}
        return _written(file, safetensors.torch.save(trained))

    def held_out(self) -> tuple[Sentences, Floats]:
        """The sentences from which nothing learns, and the large model's labels for them."""
        text = self.sentences.where(lambda each: each["source"] == "held out")

        def labels() -> Floats:
            return soft_labels(self.tagger(base.NAME, self.large()), text.windows())

        return text, self._array(f"held-out labels{self.round}", labels)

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

    def tagger(self, name: str, adapter: Path) -> torch.nn.Module:
        """A pretrained model with a trained adapter."""
        weights = safetensors.torch.load_file(adapter)
        return large.with_lora(self.pretrained(name), COLUMNS, weights).merge_and_unload()

    def _adapter(
        self,
        step: str,
        name: str,
        start: Path | None,
        epoch: Callable[[np.random.Generator], LabelledWindows],
        schedule: Schedule,
    ) -> Path:
        if (file := self.work / f"{step}.safetensors").exists():
            return file
        log.info("Training the %s model", step)
        torch.manual_seed(0)
        weights = safetensors.torch.load_file(start) if start else None
        model = large.with_lora(self.pretrained(name), COLUMNS, weights)
        fine_tune(model, epoch, schedule, self.work / f"{step}.checkpoint")
        return _written(file, large.adapter_of(model))

    def _array(self, name: str, make: Callable[[], Floats]) -> Floats:
        if not (file := self.work / f"{name}.npy").exists():
            log.info("Working out the %s", name)
            np.save(draft := self.work / "draft.npy", make().astype(np.float16))
            draft.replace(file)
        return np.load(file)


def _written(file: Path, content: bytes) -> Path:
    file.with_suffix(".new").write_bytes(content)
    return file.with_suffix(".new").replace(file)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--recipe", choices=RECIPES, default="more")
    parser.add_argument("--models", type=Path, help="holds the pretrained models, for no network")
    given = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    training = Training(given.work, RECIPES[given.recipe], given.models)
    training.small()
    training.held_out()
