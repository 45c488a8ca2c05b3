"""Build an ONNX graph node by node, with float32 or int8 weights."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

type FloatArray = NDArray[np.float32]
_CONTRIB_DOMAIN = "com.microsoft"
_CONTRIB_OPERATORS = {"MatMulIntegerToFloat", "MultiHeadAttention"}


class GraphBuilder:
    """Builds one graph. A string input names a tensor; any other input becomes an initializer."""

    def __init__(self, int8: bool) -> None:
        self._int8 = int8
        self._graph = onnx.GraphProto(name="paratypes")

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node with one output, and return the output's name."""
        return self.add_node(1, operator, *inputs, **attributes)[0]

    def add_node(
        self, output_count: int, operator: str, *inputs: Any, **attributes: Any
    ) -> list[str]:
        """Add a node, and return the names of its outputs."""
        output_names = [
            f"{operator}{len(self._graph.node)}.{index}" for index in range(output_count)
        ]
        domain = _CONTRIB_DOMAIN if operator in _CONTRIB_OPERATORS else None
        input_names = list(map(self._resolve_tensor_name, inputs))
        self._graph.node.append(
            helper.make_node(operator, input_names, output_names, domain=domain, **attributes)
        )
        return output_names

    def add_input(self, name: str, dtype: type) -> str:
        element_type = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.input.append(helper.make_tensor_value_info(name, element_type, None))
        return name

    def add_output(self, name: str, value: Any) -> None:
        input_name = self._resolve_tensor_name(value)
        self._graph.node.append(helper.make_node("Identity", [input_name], [name]))
        self._graph.output.append(onnx.ValueInfoProto(name=name))

    def add_linear(self, inputs: str, weight: FloatArray, bias: FloatArray) -> str:
        if not self._int8:
            return self("Add", self("MatMul", inputs, weight.T), bias)
        # Use 7-bit weights: 8 bits overflow the int8 instructions of processors without VNNI.
        quantized_weight, weight_scales = _quantize_rows(weight, 63)
        # Per-row input scales and exact integer sums make each row independent of the batch.
        row_maxima = self("ReduceMax", self("Abs", inputs), [-1])
        scale, zero_point = np.float32(1 / 127), np.uint8(128)
        quantized_inputs = self(
            "QuantizeLinear", self("Div", inputs, row_maxima), scale, zero_point
        )
        product = self(
            "MatMulIntegerToFloat",
            quantized_inputs,
            quantized_weight.T,
            scale,
            weight_scales[:, 0],
            zero_point,
        )
        return self("Add", self("Mul", product, row_maxima), bias)

    def add_embedding_lookup(self, embeddings: FloatArray, indices: str) -> str:
        if not self._int8:
            return self("Gather", embeddings, indices)
        rows, scales = (self("Gather", array, indices) for array in _quantize_rows(embeddings, 127))
        return self("Mul", self("Cast", rows, to=onnx.TensorProto.FLOAT), scales)

    def build_model(self) -> onnx.ModelProto:
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_CONTRIB_DOMAIN, 1)]
        return helper.make_model(self._graph, opset_imports=opsets, ir_version=9)

    def save_model(self, path: Path, metadata: Mapping[str, str]) -> None:
        model = self.build_model()
        helper.set_model_props(model, dict(metadata))
        onnx.save(model, path)

    def _resolve_tensor_name(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        name = f"constant{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name


def _quantize_rows(matrix: FloatArray, max_level: int) -> tuple[NDArray[np.int8], FloatArray]:
    """Quantize each row symmetrically to ±`max_level`; return the integers and the row scales."""
    scales = np.abs(matrix).max(1, keepdims=True).clip(min=1e-12) / max_level
    return np.rint(matrix / scales).astype(np.int8), scales
