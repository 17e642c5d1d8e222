"""Fine-tuning a model's transformer on a little gold, and measuring what that gains."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import onnx
import safetensors.torch
import torch

from discproj_spark.models.protocol import FormRule
from discproj_spark.models.transformer import large, small
from discproj_spark.models.transformer.labels import (
    CATEGORY_COLUMNS,
    OUTSIDE,
    SENSE_COLUMNS,
    TaggedSpan,
    targets_of,
)
from discproj_spark.models.transformer.tagger import JoinedTagger
from discproj_spark.models.transformer.transformer import Transformer, windows_in
from discproj_spark.text.ragged import Ragged
from discproj_spark.training.gold import GoldDocument, gold_tokens
from discproj_spark.training.transformer.fine_tuning import LabelledWindows, fine_tune_on_gold
from discproj_spark.training.transformer.student import dequantised, quantised, student

_HELD_BACK = 0.2


class Trial(NamedTuple):
    """Exact-match F1 on the held-back gold, before and after learning from the rest."""

    connectives: int
    before: float
    after: float


def trial(tagger: JoinedTagger, sentences: Sequence[GoldDocument]) -> Trial | None:
    """Hold back the last fifth of the connectives. None if there are too few to do so."""
    counts = np.cumsum([len(each.connectives) for each in sentences])
    cut = int(np.searchsorted(counts, (1 - _HELD_BACK) * counts[-1])) + 1
    if not (held := counts[-1] - counts[cut - 1]):
        return None
    before, after = (
        _f1(each, sentences[cut:]) for each in (tagger, adapted(tagger, sentences[:cut]))
    )
    return Trial(held, before, after)


def _f1(tagger: JoinedTagger, gold: Sequence[GoldDocument]) -> float:
    batch, marked = gold_tokens(gold)
    verdicts = tagger.tag(batch)
    found = verdicts.tokens.take(verdicts.accepted).tuples()
    return 200 * len(marked.keys() & found) / (len(marked) + len(found))


def adapted(tagger: JoinedTagger, gold: Sequence[GoldDocument]) -> JoinedTagger:
    """A copy whose transformer has also learnt from the gold, and whose network stays as it is."""
    batch, marked = gold_tokens(gold)
    old = tagger.transformer
    unknown = {
        sense
        for senses in marked.values()
        for sense in senses
        if not any(f"{each}.".startswith(f"{sense}.") for each in old.senses)
    }
    senses = (*old.senses, *sorted(unknown))
    labels = [
        TaggedSpan(tokens, 1, None, {sense: 1 / len(given) for sense in given})
        for tokens, given in marked.items()
    ]
    targets = targets_of(labels, len(batch.starts), senses)
    # Gold gives no syntactic classes, and perhaps no senses. There it rehearses its own.
    own = np.pad(old.read(batch), [(0, 0), (0, len(unknown))]) * (1 - targets[:, [OUTSIDE]])
    for columns in (CATEGORY_COLUMNS, SENSE_COLUMNS):
        is_silent = ~targets[:, columns].any(axis=1)
        targets[is_silent, columns] = own[is_silent, columns]
    model = _trainable(old, len(unknown))
    windows = windows_in(batch, np.arange(len(targets)))
    fine_tune_on_gold(model, LabelledWindows(windows, targets), old.size)
    weights = large.adapter_of(model) if old.size == "large" else _layers_of(model, old)
    if tagger.closed:  # It tags only what its lexicon has.
        forms = set(batch.forms(Ragged.of(marked)))
        tagger = tagger.extended(FormRule(form) for form in sorted(forms - tagger.forms.keys()))
    # The transformer now knows the user's conventions, and the network does not.
    joining = tagger.joining._replace(least=0)
    return replace(
        tagger, transformer=replace(old, senses=senses, weights=weights), joining=joining
    )


def _trainable(transformer: Transformer, new_senses: int) -> torch.nn.Module:
    """Its PyTorch module, with an output for each new sense."""
    columns = transformer.columns + new_senses

    def widened(weights: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
        for name in [name for name in weights if "classifier" in name]:
            mean = weights[name][SENSE_COLUMNS].mean(dim=0, keepdim=True)
            weights[name] = torch.cat([weights[name], *[mean] * new_senses])
        return weights

    if transformer.size == "large":
        adapter = widened(safetensors.torch.load(transformer.stored_weights()))
        return large.with_lora(transformer.base_folder(), columns, adapter)
    graph = onnx.load_from_string(transformer.stored_weights()).graph
    stored = {each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer}
    model = student(torch.from_numpy(small.vectors_of(small.embeddings())), columns)
    model.load_state_dict(widened(dequantised(stored)), strict=False)
    return model.to(large.device())


def _layers_of(model: torch.nn.Module, old: Transformer) -> bytes:
    """The old ONNX graph with the model's weights."""
    layers, weights = onnx.load_from_string(old.stored_weights()), quantised(model, stochastic=True)
    for each in layers.graph.initializer:
        each.CopyFrom(onnx.numpy_helper.from_array(weights[each.name], each.name))
    return layers.SerializeToString()
