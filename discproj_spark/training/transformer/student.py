"""The small size as a PyTorch module, and its weights in 8 bits."""

from collections.abc import Mapping

import numpy as np
import torch
import transformers

from discproj_spark.models.transformer.windows import WINDOW

_LEVELS = 63
"""Weights get seven bits, so that AVX2's 16-bit sums of two products cannot overflow."""
_SCALES = ".scales"


def student(embeddings: torch.Tensor, columns: int) -> transformers.BertForTokenClassification:
    """MiniLM's shape with six layers, on frozen embeddings that a linear map widens."""
    config = transformers.BertConfig(
        vocab_size=1,
        hidden_size=384,
        num_hidden_layers=6,
        num_attention_heads=12,
        intermediate_size=1536,
        max_position_embeddings=WINDOW + 2,
        attention_probs_dropout_prob=0.0,
        hidden_dropout_prob=0.0,
    )
    config.num_labels = columns
    model = transformers.BertForTokenClassification(config)
    model.set_attn_implementation("eager")  # On a CPU it trains short windows half as fast again.
    model.bert.embeddings.word_embeddings = torch.nn.Sequential(
        torch.nn.Embedding.from_pretrained(embeddings),
        torch.nn.Linear(embeddings.shape[1], config.hidden_size),
    )
    return model


def quantised(model: torch.nn.Module, *, stochastic: bool = False) -> dict[str, np.ndarray]:
    """The trained weights as the ONNX graph holds them.

    A matrix of the encoder is transposed, and has integer levels with a scale for each output.
    `stochastic` rounding keeps, in the mean, updates of less than half a level.
    """
    found, random = {}, np.random.default_rng(0)
    for name, parameter in model.named_parameters():
        if not parameter.requires_grad:
            continue
        found[name] = weights = parameter.detach().cpu().numpy()
        if weights.ndim == 2 and ".encoder." in name:
            found[name.removesuffix(".weight") + _SCALES] = scales = abs(weights).max(1) / _LEVELS
            shift = random.random(weights.T.shape) if stochastic else 0.5
            levels = np.floor(weights.T / scales + shift).clip(-_LEVELS, _LEVELS)
            found[name] = np.ascontiguousarray(levels, np.int8)
    return found


def dequantised(stored: Mapping[str, np.ndarray]) -> dict[str, torch.Tensor]:
    """The state dictionary that `quantised` rounded."""
    found = {}
    for name, weights in stored.items():
        if weights.dtype == np.int8:
            weights = (weights * stored[name.removesuffix(".weight") + _SCALES]).T
        found[name] = torch.tensor(weights)
    return found
