"""The API reference and the page's error messages."""

import html
import json
import os
import re
import subprocess

import pytest
from support.web import PAIR


@pytest.mark.slow
def test_reference_commands_run_and_return_the_fields_of_their_samples(serve, detector, generator):
    def run_command(command):
        environment = {"PATH": os.environ["PATH"]}  # without proxy settings
        return subprocess.run(
            command, shell=True, env=environment, capture_output=True, text=True, check=True
        ).stdout

    base_url = serve(detector, lambda: generator)
    page = run_command(f"curl {base_url}/docs")
    commands, samples = (
        list(map(html.unescape, re.findall(rf'<pre class="{name}"[^>]*>(.*?)</pre>', page, re.S)))
        for name in ("command", "sample")
    )
    assert len(commands) == len(json.loads(run_command(f"curl {base_url}/openapi.json"))["paths"])
    for command, sample in zip(commands, samples, strict=True):
        assert json.loads(run_command(command)).keys() == json.loads(sample).keys(), command


@pytest.mark.parametrize(
    ("view", "body", "expected_message"),
    [
        ("detect", PAIR | {"text2": " "}, "Text 2 is empty"),
        ("detect", PAIR | {"text1": "a" * 100_001}, "Text 1 has 100,001 characters; the limit is"),
        ("generate", {"text": "a" * 20_001}, "Your text has 20,001 characters"),
    ],
    ids=["empty", "long pair", "long text"],
)
def test_view_error_names_field_by_its_label(client, view, body, expected_message):
    response = client.post(f"/view/{view}", json=body)
    assert response.status_code == 422
    assert response.json()["error"].startswith(expected_message)
