"""ONNX Runtime sessions and tokenizers, with the same configuration for every model."""

import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from tokenizers import Tokenizer

from paratypes.core.errors import InputError, ModelError
from paratypes.runtime.onnx_runtime import import_onnxruntime

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

TOKENIZER_FILE = "tokenizer.json"
Device = Literal["cpu", "cuda"]
_CPU_PROVIDER, _CUDA_PROVIDER = "CPUExecutionProvider", "CUDAExecutionProvider"


def validate_device(device: Device) -> None:
    """Raise if `device` is unknown, or unsupported by the installed ONNX Runtime."""
    if device not in get_args(Device):
        raise InputError(f"device={device!r} is invalid; it must be cpu or cuda")
    if device == "cuda" and _CUDA_PROVIDER not in import_onnxruntime().get_available_providers():
        raise ModelError(
            "this ONNX Runtime has no CUDA support: uninstall onnxruntime and install "
            "'onnxruntime-gpu[cuda,cudnn]', or use the device cpu"
        )


def load_tokenizer(model_directory: Path) -> Tokenizer:
    """Load the tokenizer in `model_directory`, without truncation or padding."""
    tokenizer = Tokenizer.from_file(str(model_directory / TOKENIZER_FILE))
    tokenizer.encode_special_tokens = True  # treat "[SEP]" or "</s>" in the input as plain text
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def create_session(graph_path: Path | bytes, device: Device) -> InferenceSession:
    """Create a single-threaded inference session for the ONNX graph at `graph_path`."""
    validate_device(device)
    onnxruntime = import_onnxruntime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # parallelism across inputs gives higher throughput
    options.enable_mem_pattern = False  # input shapes vary, so memory patterns only waste memory
    options.log_severity_level = 3
    # On a CPU, the fused operator is five times slower than the two operators that it replaces.
    open_session = partial(
        onnxruntime.InferenceSession,
        graph_path,
        options,
        disabled_optimizers=["SkipLayerNormFusion"],
    )
    if device == "cpu":
        return open_session([_CPU_PROVIDER])
    with redirect_stdout(sys.stderr):  # diagnostics on stdout would corrupt JSON output
        onnxruntime.preload_dlls()
        session = open_session([_CUDA_PROVIDER, _CPU_PROVIDER])
    if session.get_providers()[0] != _CUDA_PROVIDER:  # ONNX Runtime falls back to the CPU silently
        raise ModelError("CUDA did not start: check the GPU and its driver, or use the device cpu")
    session.disable_fallback()  # it would also move to the CPU after an error in `run`
    return session
