import os
import subprocess
import sys

import pytest

# Prints the variable at the time of the first `onnxruntime` import, then exits before that import.
IMPORT_HOOK = """
import os, sys

def report_onnxruntime_import(event, arguments):
    if event == "import" and arguments[0].partition(".")[0] == "onnxruntime":
        print("at import:", os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)

sys.addaudithook(report_onnxruntime_import)
"""


def run_with_import_hook(script, **environment_overrides):
    environment = os.environ.copy()
    environment.pop("ORT_DISABLE_TELEMETRY", None)
    command = [sys.executable, "-c", IMPORT_HOOK + script]
    return subprocess.check_output(command, env=environment | environment_overrides, text=True)


def test_importing_model_classes_neither_imports_onnxruntime_nor_changes_environment():
    script = """
initial_environment = dict(os.environ)
from paratypes import Detector, Generator
import paratypes.generation.network.editor
print(os.environ == initial_environment)
"""
    assert run_with_import_hook(script) == "True\n"


def test_loading_model_disables_telemetry_before_importing_onnxruntime():
    assert run_with_import_hook("import paratypes; paratypes.Detector()") == "at import: 1\n"


@pytest.mark.parametrize("value", ["0", "1"])
def test_import_onnxruntime_keeps_explicit_telemetry_setting(value):
    script = "from paratypes.runtime.onnx_runtime import import_onnxruntime; import_onnxruntime()"
    assert run_with_import_hook(script, ORT_DISABLE_TELEMETRY=value) == f"at import: {value}\n"
