"""Export of PyTorch modules to ONNX, and int8 quantization."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import onnx
import onnxscript.optimizer
import torch
from onnx_ir.passes.common import DeduplicateHashedInitializersPass
from torch import Tensor, nn

from paratypes.runtime.onnx_runtime import import_onnxruntime


def export_onnx(
    module: nn.Module, sample_inputs: dict[str, Tensor], output_names: list[str]
) -> onnx.ModelProto:
    """Trace `module` on `sample_inputs`, whose keys become the input names.

    Axes 0 and 1 of an input are dynamic if their size in the sample is greater than 1.
    """
    dynamic_shapes = [
        {axis: torch.export.Dim.DYNAMIC for axis in (0, 1) if tensor.shape[axis] > 1}
        for tensor in sample_inputs.values()
    ]
    with _suppress_warnings():
        program = torch.onnx.export(
            module.eval(),
            tuple(sample_inputs.values()),
            input_names=list(sample_inputs),
            output_names=output_names,
            dynamic_shapes=dynamic_shapes,
            opset_version=20,
            verbose=False,
        )
        assert program is not None
        # A weight that is used twice keeps its Transpose node, which would prevent quantization.
        onnxscript.optimizer.fold_constants(
            program.model, should_fold=lambda node: node.op_type == "Transpose" or None
        )
        onnxscript.optimizer.remove_unused_nodes(program.model)
        DeduplicateHashedInitializersPass()(program.model)
    model = program.model_proto
    del model.graph.value_info[:]
    for element in (model.graph, *model.graph.node, *model.graph.initializer, *model.graph.input):
        del element.metadata_props[:]  # stack traces that contain local file paths
    return model


def save_int8_model(model: onnx.ModelProto, path: Path) -> None:
    """Quantize the MatMul weights of `model` and write it to `path`."""
    import_onnxruntime()  # must precede any other import of onnxruntime, to disable its telemetry
    from onnxruntime.quantization import quantize_dynamic

    # reduce_range uses 7 bits; 8 bits overflow the int8 instructions of CPUs without VNNI.
    with _suppress_warnings():
        quantize_dynamic(model, path, ["MatMul"], per_channel=True, reduce_range=True)


@contextmanager
def _suppress_warnings() -> Iterator[None]:
    """Hide the exporter's warnings and log records, which users cannot act on."""
    previous_level = logging.root.manager.disable
    logging.disable(max(previous_level, logging.WARNING))
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(previous_level)
