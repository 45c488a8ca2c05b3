import subprocess
import sys

IMPORT_CHECK = """
import logging, os, sys
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
environment = dict(os.environ)
import paratypes
assert os.environ == environment
assert not logging.getLogger().handlers and not logging.getLogger("paratypes").handlers
assert not sys.modules.keys() & {"numpy", "onnxruntime", "tokenizers", "torch"}
"""


def test_import_changes_no_process_state_and_loads_no_runtime():
    subprocess.run([sys.executable, "-c", IMPORT_CHECK], check=True)
