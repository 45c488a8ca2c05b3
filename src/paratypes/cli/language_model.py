"""The options that replace the shipped model with a language model."""

import json
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from typer import Context, Option

from paratypes.batch import ConfiguredLanguageModel
from paratypes.cli.console import print_message
from paratypes.cli.extras import require_extra
from paratypes.core.errors import InputError

Name = Annotated[
    str | None,
    Option(
        "--llm", metavar="MODEL", help="Use a language model: a Hub name, directory or served name."
    ),
]
Endpoint = Annotated[
    str | None,
    Option("--endpoint", metavar="URL", help="The server for --llm. Your texts are sent to it."),
]
KeyVariable = Annotated[
    str | None,
    Option("--key-variable", metavar="NAME", help="The environment variable with the API key."),
]
Prompt = Annotated[
    str | None,
    Option("--prompt", metavar="STYLE", help="zero-shot, few-shot, chain-of-thought or brief."),
]
TrainingPrompt = Annotated[
    Literal["brief", "zero-shot", "few-shot"],
    Option("--prompt", help="The prompt style to fine-tune on."),
]
Settings = Annotated[
    list[str] | None,
    Option(
        "--llm-set",
        metavar="NAME=VALUE",
        help="max_tokens, timeout, retries, or any request field. Repeatable.",
    ),
]
# The settings that are `LanguageModel` parameters. All others are sent as request fields.
_PARAMETER_TYPES = {"max_tokens": (int,), "retries": (int,), "timeout": (int, float)}


def load_language_model(
    context: Context,
    name: str | None,
    endpoint: str | None,
    key_variable: str | None,
    prompt_style: Any,
    settings: list[str] | None,
    *,
    conflicts: Iterable[object],
) -> ConfiguredLanguageModel | None:
    """Load the model that `--llm` names, if any. Its request counts print when `context` closes.

    `conflicts` holds the values of the command's options that exclude `--llm`.
    """
    if name is None:
        if endpoint or key_variable or prompt_style or settings:
            raise InputError("--endpoint, --key-variable, --prompt and --llm-set need --llm MODEL")
        return None
    if any(conflicts):
        raise InputError("--llm conflicts with --model, --base and --predictions: give one of them")
    from paratypes.llm.model import LanguageModel

    fields = dict(map(_parse_setting, settings or ()))
    parameters = {key: fields.pop(key) for key in _PARAMETER_TYPES if fields.get(key) is not None}
    with require_extra("train"):
        model = LanguageModel(
            name,
            endpoint=endpoint,
            key_variable=key_variable,
            prompt=prompt_style,
            fields=fields,
            **parameters,
        )
    context.call_on_close(lambda: _print_request_counts(model.counts))
    return ConfiguredLanguageModel(model, name, (endpoint, prompt_style, settings))


def _print_request_counts(counts: dict[str, int]) -> None:
    if counts:
        summary = ", ".join(f"{name} {count:,}" for name, count in counts.items())
        print_message(f"language model: {summary}")


def _parse_setting(setting: str) -> tuple[str, Any]:
    """Parse `NAME=VALUE`. A value that is not valid JSON is a string."""
    name, _, value_text = setting.partition("=")
    if not value_text:
        raise InputError(f"--llm-set takes NAME=VALUE, as in timeout=30, not {setting!r}")
    try:
        value = json.loads(value_text)
    except ValueError:
        value = value_text
    allowed_types = _PARAMETER_TYPES.get(name)
    if allowed_types and type(value) not in allowed_types and setting != "max_tokens=null":
        expected = "a number" if float in allowed_types else "an integer"
        raise InputError(f"--llm-set {name} is {value_text!r}, not {expected}")
    return name, value
