"""The small size's layers as an ONNX graph, whose weights keep their PyTorch names."""

from copy import deepcopy

import torch

from discproj_spark.models.transformer.windows import WINDOW
from discproj_spark.training.transformer.student import quantised


class _Int8Linear(torch.nn.Module):
    """Stands for ONNX Runtime's product of 8-bit weights and an input that it quantises."""

    def __init__(self, weight: torch.Tensor, scales: torch.Tensor, bias: torch.Tensor) -> None:
        super().__init__()
        self.weight, self.scales, self.bias = map(torch.nn.Buffer, (weight, scales, bias))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (inputs, self.weight, self.scales, None, self.bias),
            dtype=inputs.dtype,
            shape=(*inputs.shape[:-1], len(self.bias)),
            version=1,
        )


class _Layers(torch.nn.Module):
    """From the embeddings of one window to its logits. With no padding, it needs no mask."""

    def __init__(self, student: torch.nn.Module) -> None:
        super().__init__()
        self.bert, self.classifier = student.bert, student.classifier

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        embed = self.bert.embeddings
        states = embed.word_embeddings[1](vectors) + embed.token_type_embeddings.weight[0]
        states = embed.LayerNorm(states + embed.position_embeddings.weight[: vectors.shape[1]])
        return self.classifier(self.bert.encoder(states).last_hidden_state)


def graph_of(student: torch.nn.Module) -> bytes:
    """The serialised graph."""
    student = deepcopy(student).cpu().eval()
    weights = quantised(student)
    for name in [name.removesuffix(".scales") for name in weights if name.endswith(".scales")]:
        parts = (torch.tensor(weights[f"{name}.{each}"]) for each in ("weight", "scales", "bias"))
        student.set_submodule(name, _Int8Linear(*parts))
    width = student.bert.embeddings.word_embeddings[1].in_features
    program = torch.onnx.export(
        _Layers(student).eval(),
        (torch.zeros(1, 7, width),),
        input_names=["vectors"],
        output_names=["logits"],
        dynamic_shapes=[{1: torch.export.Dim("subwords", max=WINDOW + 2)}],
        opset_version=20,
        optimize=False,  # It would rename weights. ONNX Runtime optimises a graph as it loads it.
        verbose=False,
    )
    model = program.model_proto
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        part.ClearField("metadata_props")  # stack traces
    graph.ClearField("value_info")
    graph.output[0].type.tensor_type.shape.dim[-1].dim_param = "columns"  # Gold may add senses.
    return model.SerializeToString()
