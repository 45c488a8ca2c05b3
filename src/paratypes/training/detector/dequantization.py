"""Restore a trainable network from an exported detector, by dequantizing its ONNX weights."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

from paratypes.core.errors import ModelError
from paratypes.detection.model import WEIGHTS_FILE, DetectorModel
from paratypes.training.detector.export import SAMPLE_PAIR, Int4Embedding, convert_to_inputs
from paratypes.training.detector.network import DetectorNetwork

_MAX_RELATIVE_ERROR = 0.2
"""ONNX Runtime also quantizes activations, which changes the logits by a few percent."""


@torch.no_grad()
def load_exported_weights(network: DetectorNetwork, model_directory: Path) -> None:
    """Load the weights in `model_directory`. `network` then needs that directory's tokenizer.

    A parameter that the graph lacks keeps its initial value, as do format 1's effect heads.

    Raises:
        ModelError: `network` has another architecture, or does not reproduce the export's logits.
    """
    graph = onnx.load(model_directory / WEIGHTS_FILE).graph
    tensors = {tensor.name: torch.tensor(to_array(tensor)) for tensor in graph.initializer}
    encoded, expected = DetectorModel(model_directory)(*SAMPLE_PAIR)
    inputs = convert_to_inputs([encoded])
    error = ModelError(
        f"cannot dequantize {model_directory}: its graph does not match the recipe's encoder "
        "and layers"
    )
    network.eval()
    try:
        _load_embedding(network, tensors)
        network.load_state_dict(tensors, strict=False)
        _load_linear_weights(_trace_linear_layers(network, inputs), tensors)
        _load_link_hints(network, graph, tensors)
        _load_folded_positions(network, graph, tensors)
    except KeyError, ValueError, RuntimeError:
        raise error from None
    labels = network(**inputs)["labels"][0].numpy()
    if np.linalg.norm(labels - expected.labels) > _MAX_RELATIVE_ERROR * np.linalg.norm(labels):
        raise error


def _load_embedding(network: DetectorNetwork, tensors: dict[str, Tensor]) -> None:
    """Embeddings are frozen, so they stay in 4 bits and are exported again without loss."""
    embedding = network.encoder.get_input_embeddings()
    prefix = next(name for name, module in network.named_modules() if module is embedding)
    buffers = (tensors[f"{prefix}.{name}"] for name in ("rows", "scales", "centre"))
    network.encoder.set_input_embeddings(Int4Embedding(*buffers))


def _trace_linear_layers(
    network: DetectorNetwork, inputs: dict[str, Tensor]
) -> dict[str, nn.Linear]:
    """Return the linear layers by name, in order of first use. No output uses BERT's pooler."""
    names: dict[nn.Module, str] = {
        module: name for name, module in network.named_modules() if ".pooler" not in name
    }
    layers: dict[str, nn.Linear] = {}

    def record_layer(module: nn.Module, _: object) -> None:
        if isinstance(module, nn.Linear) and module in names:
            layers.setdefault(names[module], module)

    with nn.modules.module.register_module_forward_pre_hook(record_layer):
        network(**inputs)
    return layers


def _load_linear_weights(layers: dict[str, nn.Linear], tensors: dict[str, Tensor]) -> None:
    """The exporter keeps the names of some matrices, and numbers the rest in order of first use."""
    matrix_names = [
        name.removesuffix("_quantized") for name in tensors if name.endswith("_quantized")
    ]
    numbered_names = sorted(
        (name for name in matrix_names if name.startswith("val_")), key=lambda name: int(name[4:])
    )
    has_effect_heads = any(name.startswith("effect_heads.") for name in tensors)
    for layer_name, layer in layers.items():
        if layer_name.startswith("effect_heads.") and not has_effect_heads:
            continue
        name = f"{layer_name}.weight_Transposed"
        if name not in matrix_names:
            name, *numbered_names = numbered_names
        layer.weight.copy_((tensors[f"{name}_quantized"] * tensors[f"{name}_scale"]).T)
    if numbered_names:
        raise ValueError(f"{len(numbered_names)} matrices have no layer")


def _load_link_hints(
    network: DetectorNetwork, graph: onnx.GraphProto, tensors: dict[str, Tensor]
) -> None:
    """`link_hints` is folded into two scalars, each of which multiplies a `Cast` of an `Equal`."""
    comparisons = {node.output[0] for node in graph.node if node.op_type == "Equal"}
    masks = {node.output[0] for node in graph.node if comparisons.intersection(node.input)}
    weights = [
        tensors[node.input[0]]
        for node in graph.node
        if node.op_type == "Mul" and node.input[0] in tensors and node.input[1] in masks
    ]
    if weights:  # the exporter removes a multiplication by the initial value, 1
        network.link_hints.copy_(torch.stack(weights))


def _load_folded_positions(
    network: DetectorNetwork, graph: onnx.GraphProto, tensors: dict[str, Tensor]
) -> None:
    """Solve for a small DeBERTa's relative embeddings, of which only projections are exported."""
    name = "encoder.encoder.rel_embeddings.weight"
    if name in tensors or name not in network.state_dict():
        return
    embeddings = network.get_parameter(name)
    gathered = {node.input[0] for node in graph.node if node.op_type == "GatherND"}
    projections = [
        tensor
        for tensor_name, tensor in tensors.items()
        if tensor_name in gathered and tensor.shape == embeddings.shape
    ]
    attention = network.encoder.encoder.layer[0].attention.self
    layers = attention.key_proj, attention.query_proj
    weight = torch.cat([layer.weight for layer in layers])
    targets = torch.cat(projections[:2], 1) - torch.cat([layer.bias for layer in layers])
    embeddings.copy_(torch.linalg.lstsq(weight, targets.T).solution.T)
