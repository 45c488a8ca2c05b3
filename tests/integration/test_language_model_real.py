"""Run a small pretrained model in this process and behind `transformers serve`."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import urllib3
from huggingface_hub import snapshot_download

from paratypes import LanguageModel
from paratypes.core.requests import TypeRequest

pytestmark = [pytest.mark.slow, pytest.mark.network]

MODEL_NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
PAIR = "They buy a house.", "They purchase a house."


@pytest.fixture(scope="module")
def model_directory():
    return snapshot_download(MODEL_NAME, allow_patterns=["*.json", "*.txt", "model.safetensors"])


@pytest.fixture(scope="module")
def endpoint_url(model_directory):
    with socket.socket() as probe_socket:
        probe_socket.bind(("127.0.0.1", 0))
        port = probe_socket.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", model_directory]
    command += ["--dtype", "float32", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, env=os.environ | {"HF_HUB_OFFLINE": "1"}) as server:
        try:
            startup_retries = urllib3.Retry(240, backoff_factor=1, backoff_max=1)
            urllib3.request("GET", f"http://127.0.0.1:{port}/health", retries=startup_retries)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def test_local_model_matches_served_model(model_directory, endpoint_url):
    """The server processes each prompt separately, without a prefix cache or padding."""
    served_model = LanguageModel(model_directory, endpoint=endpoint_url, max_tokens=64, timeout=600)
    local_model = LanguageModel(model_directory, max_tokens=64)
    inputs = [
        (PAIR[0], [TypeRequest("synonym", (5, 8))]),
        ("We met in the park on Monday.", [TypeRequest("order")]),
    ]
    rewrites = list(served_model.rewrite_all(inputs, batch_size=1))
    assert all(isinstance(texts, list) for texts in rewrites)
    assert list(local_model.rewrite_all(inputs)) == rewrites
    (detection,) = served_model.detect_all([PAIR], typed=False)
    (local_detection,) = local_model.detect_all([PAIR], typed=False)
    assert local_detection.paraphrase == detection.paraphrase
    assert served_model.counts == local_model.counts == {"prompts": 3}


def test_detect_all_yields_error_when_server_truncates_response(model_directory, endpoint_url):
    model = LanguageModel(
        model_directory, endpoint=endpoint_url, prompt="brief", max_tokens=2, timeout=600
    )
    (error,) = model.detect_all([PAIR])
    assert error.reason == "cut off"
