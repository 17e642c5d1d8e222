"""The one training loop of both sizes: cross-entropy against soft labels."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from discproj_spark.models.transformer.labels import GROUPS
from discproj_spark.models.transformer.large import batches, device, forward
from discproj_spark.models.transformer.transformer import Size
from discproj_spark.models.transformer.windows import Windows
from discproj_spark.text.ragged import Floats

_LOSS_WEIGHTS = (1.0, 0.2, 0.5)
"""Of the tag, the class and the sense."""
_WARM_UP = 0.06
_GOLD_LEARN_RATES = {"small": 5e-5, "large": 5e-4}
_GOLD_SUBWORDS = 400_000
"""About the most that adaptation reads over all its epochs."""
_LEAST_LEARNING = 0.02
"""Steps times the learning rate. With less, a corrected sentence keeps its error."""


class LabelledWindows(NamedTuple):
    """Windows, and the soft labels of the words that they read."""

    windows: Windows
    targets: Floats
    """Words × columns. A row of zeros teaches nothing."""


class Tuning(NamedTuple):
    """AdamW, with a warm-up and a linear decay."""

    epochs: int
    learn_rate: float
    batch: int
    """Subwords in a step."""


def fine_tune(
    model: torch.nn.Module,
    epoch: Callable[[np.random.Generator], LabelledWindows],
    schedule: Tuning,
    checkpoint: Path | None = None,
) -> None:
    """Train the model's unfrozen weights on what `epoch` draws for each epoch.

    The state is saved in `checkpoint` after each epoch, and training resumes from there.
    """
    trained = {name: each for name, each in model.named_parameters() if each.requires_grad}
    optimiser, done = torch.optim.AdamW(trained.values(), fused=True), 0
    if checkpoint and checkpoint.exists():
        done, weights, state = torch.load(checkpoint, map_location=device())
        model.load_state_dict(weights, strict=False)
        optimiser.load_state_dict(state)
    for number in range(done, schedule.epochs):
        torch.manual_seed(number)
        windows, targets = epoch(random := np.random.default_rng(number))
        lengths = windows.subwords.lengths
        steps = batches(lengths * random.uniform(0.93, 1.07, len(lengths)), schedule.batch)
        model.train()
        for step, index in enumerate(random.permutation(len(steps))):
            progress = (number + (step + 0.5) / len(steps)) / schedule.epochs
            factor = min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
            optimiser.param_groups[0]["lr"] = schedule.learn_rate * factor
            some = windows.take(steps[index])
            (_loss(model, some, targets[some.read]) / schedule.batch).backward()
            torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
        if checkpoint:
            torch.save(
                (number + 1, trained, optimiser.state_dict()), checkpoint.with_suffix(".new")
            )
            checkpoint.with_suffix(".new").replace(checkpoint)


def fine_tune_on_gold(model: torch.nn.Module, gold: LabelledWindows, size: Size) -> None:
    """Adapt a trained model. Less gold gets smaller batches or more epochs, to be learnt too."""
    subwords, learn_rate = len(gold.windows.subwords.values), _GOLD_LEARN_RATES[size]
    batch = int(np.clip(subwords // 25, 30, 2_000))
    least = _LEAST_LEARNING / learn_rate * batch / subwords
    epochs = int(np.clip(_GOLD_SUBWORDS // subwords, 2, max(8, round(least))))
    fine_tune(model, lambda _: gold, Tuning(epochs, learn_rate, batch))


def _loss(model: torch.nn.Module, windows: Windows, targets: Floats) -> torch.Tensor:
    wanted = torch.from_numpy(targets).to(device())
    with half_precision():
        found = forward(model, windows)
    losses = [
        -weight * (wanted[:, columns] * found[:, columns].log_softmax(dim=1)).sum()
        for columns, weight in zip(GROUPS, _LOSS_WEIGHTS, strict=True)
    ]
    return torch.stack(losses).sum()


def half_precision() -> torch.autocast:
    """bfloat16 where the hardware has it. That is three times as fast."""
    if device().type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast(device().type, torch.bfloat16, enabled=is_native)
