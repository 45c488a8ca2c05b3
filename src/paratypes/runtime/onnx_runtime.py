"""The single import point for ONNX Runtime, which disables its telemetry."""

import os
from types import ModuleType


def import_onnxruntime() -> ModuleType:
    """Import and return `onnxruntime`, with telemetry off unless the user has configured it.

    Call this before importing any `onnxruntime` submodule. ONNX Runtime reads
    `ORT_DISABLE_TELEMETRY` once, on initialization. `disable_telemetry_events()` is no substitute:
    the device identifier and the initialization event may exist before it can be called.
    """
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    module: ModuleType = onnxruntime
    return module
