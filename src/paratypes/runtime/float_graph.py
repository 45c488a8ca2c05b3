"""Convert a dynamically quantized ONNX graph to float32, since CUDA lacks its int8 operators."""

from pathlib import Path

import onnx
from onnx.helper import make_node
from onnx.numpy_helper import from_array, to_array
from onnx.utils import Extractor


def dequantize_graph(graph_path: Path) -> bytes:
    """Return the serialized model, with a `MatMul` for each quantized multiplication.

    `quantize_dynamic` writes one as `DynamicQuantizeLinear`, `MatMulInteger`, `Cast` and `Mul`.
    """
    model = onnx.load(graph_path)
    graph = model.graph
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    producers = {output: node for node in graph.node for output in node.output}
    consumers = {node.input[0]: node for node in graph.node if node.input}
    for node in graph.node:
        if node.op_type != "MatMulInteger":
            continue
        name = node.input[1].removesuffix("_quantized")
        if name not in tensors:
            # Weights are quantized symmetrically, so their zero point is 0.
            weights = to_array(tensors[node.input[1]]) * to_array(tensors[f"{name}_scale"])
            graph.initializer.append(tensors.setdefault(name, from_array(weights, name)))
        rescaling = consumers[consumers[node.output[0]].output[0]]
        activations = producers[node.input[0]].input[0]
        rescaling.CopyFrom(make_node("MatMul", [activations, name], list(rescaling.output)))
    # Extraction drops the nodes and weights that are now unused.
    inputs, outputs = ([value.name for value in values] for values in (graph.input, graph.output))
    return bytes(Extractor(model).extract_model(inputs, outputs).SerializeToString())
