"""A shell command and a sample response for each operation of the API reference."""

import json
import re
import shlex
from pathlib import Path
from typing import Any, NamedTuple

_SAMPLE_RESPONSES_PATH = Path(__file__).with_name("sample_responses.json")
_NUMBER_PAIR = re.compile(r"\[\s+(\d+),\s+(\d+)\s+\]")


class Example(NamedTuple):
    command: str
    response: str


def create_example(base_url: str, path: str, operation: dict[str, Any]) -> Example:
    """Return the example for the OpenAPI `operation` at `path`, on the server at `base_url`."""
    url = base_url.rstrip("/") + path
    content = operation.get("requestBody", {}).get("content", {})
    if json_content := content.get("application/json"):
        body = json.dumps(json_content["schema"]["examples"][0])
        command = f"curl {shlex.quote(url)} \\\n  --json {shlex.quote(body)}"
    elif content:
        command = (
            f"echo 'They buy a house.' | curl {shlex.quote(f'{url}?name=essay.txt')} \\\n"
            "  --header 'Content-Type: application/octet-stream' --data-binary @-"
        )
    else:
        command = f"curl {shlex.quote(url)}"
    response = json.loads(_SAMPLE_RESPONSES_PATH.read_text("utf-8"))[path]
    return Example(command, _NUMBER_PAIR.sub(r"[\1, \2]", json.dumps(response, indent=2)))
