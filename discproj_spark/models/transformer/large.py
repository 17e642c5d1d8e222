"""The large size: a LoRA adapter on XLM-R, run by PyTorch. Training runs its models here too."""

import logging
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import peft
import safetensors.torch
import torch
import transformers

from discproj_spark.models.transformer.windows import PADDING, Windows
from discproj_spark.text.ragged import Floats, Ints

if TYPE_CHECKING:
    from discproj_spark.models.transformer.transformer import Transformer

Weights = dict[str, torch.Tensor]

_RANK = 16
_BATCH = {"cpu": 2_000, "cuda": 40_000}
"""Subwords in one forward pass."""

log = logging.getLogger(__name__)
transformers.logging.set_verbosity_error()  # It would list the weights that a tagger leaves out.
transformers.logging.disable_progress_bar()


@cache
def device() -> torch.device:
    """A CUDA GPU if one works, and otherwise the CPU."""
    if torch.cuda.is_available():
        try:
            torch.ones(2, 2, device="cuda").mm(torch.ones(2, 2, device="cuda")).cpu()
            return torch.device("cuda")
        except (RuntimeError, AssertionError) as error:
            log.warning("Using the CPU, since the GPU fails: %s", str(error).partition("\n")[0])
    return torch.device("cpu")


def with_lora(base: Path | str, columns: int, adapter: Weights | None = None) -> peft.PeftModel:
    """A word tagger with LoRA on every matrix of the upper two thirds of the base's layers."""
    model = transformers.AutoModelForTokenClassification.from_pretrained(
        base, num_labels=columns, attn_implementation="eager"
    )
    depth = model.config.num_hidden_layers
    lora = peft.LoraConfig(
        task_type="TOKEN_CLS",
        r=_RANK,
        lora_alpha=2 * _RANK,
        target_modules=["query", "key", "value", "dense"],
        layers_to_transform=list(range(depth // 3, depth)),
    )
    model = peft.get_peft_model(model, lora)
    if adapter:
        peft.set_peft_model_state_dict(model, adapter)
    return model.to(device())


def adapter_of(model: Any) -> bytes:
    """All that training changed, as safetensors in 16 bits."""
    weights = peft.get_peft_model_state_dict(model, save_embedding_layers=False)
    return safetensors.torch.save({name: each.half().cpu() for name, each in weights.items()})


@lru_cache(maxsize=1)
def with_adapter(transformer: "Transformer") -> torch.nn.Module:
    """The tagger for inference, loaded once a process."""
    base, adapter = transformer.base_folder(), safetensors.torch.load(transformer.stored_weights())
    return with_lora(base, transformer.columns, adapter).merge_and_unload()


def batches(lengths: Ints | Floats, subwords: int) -> list[Ints]:
    """The indices of windows of like length, with about so many subwords in each batch."""
    order = np.argsort(lengths, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(np.cumsum(lengths[order]) // subwords)) + 1)


def forward(model: torch.nn.Module, windows: Windows) -> torch.Tensor:
    """The logits of the words that these windows read, in the order in which they stand there."""
    lengths = windows.subwords.lengths
    is_subword = np.arange(lengths.max()) < lengths[:, None]  # windows × places
    ids = np.full(is_subword.shape, PADDING)
    ids[is_subword] = windows.subwords.values
    read = np.flatnonzero(is_subword)[windows.words.values >= 0]
    input_ids, mask, places = (torch.from_numpy(x).to(device()) for x in (ids, is_subword, read))
    return model(input_ids=input_ids, attention_mask=mask)[0].flatten(0, 1)[places].float()


@torch.inference_mode()
def logits(model: torch.nn.Module, windows: Windows) -> Floats:
    """Words × columns."""
    model.eval()
    found, words = [], []
    for rows in batches(windows.subwords.lengths, _BATCH[device().type]):
        found.append(forward(model, some := windows.take(rows)))
        words.append(some.read)
    return torch.cat(found).cpu().numpy()[np.argsort(np.concatenate(words))]
