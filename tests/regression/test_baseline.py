"""Compare results, command-line parameters and OpenAPI fields with `baseline/`.

Line N of `baseline/NAME.jsonl` is the result for line N of `inputs/NAME.jsonl`, which holds the
keyword arguments of `paratypes.NAME`. The inputs are model-written. To regenerate the baseline:

    UPDATE_BASELINE=1 pytest tests/regression/test_baseline.py

On the CPU that recorded it, `git diff` then shows the exact differences. The tests themselves are
tolerant, because int8 kernels round differently on different CPUs.
"""

import json
import os
import warnings
from http.client import HTTPConnection
from pathlib import Path
from statistics import fmean
from typing import Literal, get_args, get_origin
from urllib.parse import urlsplit

import pytest
from support.pair_files import read_jsonl
from typer.main import get_command

import paratypes
from paratypes.cli.app import app

DIRECTORY = Path(__file__).parent
SCORE_TOLERANCE = 0.05
MEAN_SCORE_TOLERANCE = 0.01
# No detection may exceed this, even within the budget of differing rows.
MAX_VERDICT_SCORE_DIFFERENCE = 0.3
# A score near a threshold can add or remove a change, a candidate or a match.
MAX_DIFFERING_ROWS = {"detect": 5, "generate": 6, "compare": 2, "profile": 2}
MESSAGE_FIELDS = {"warning", "reason", "first_error"}
# These do not depend on a model's scores, so they must be equal in every row.
EXACT_FIELDS = {"error", "warnings", "warning", "notes", "sources", "suspect", "name", "pairs"}
EXACT_FIELDS |= {"not_english", "failed", "first_error", "position_deviation", "lexical_deviation"}
OPENAPI_PROSE_FIELDS = {"title", "summary", "description", "operationId", "examples", "example"}


def load_baseline(name, actual_rows):
    """Return the recorded rows; with UPDATE_BASELINE=1, record `actual_rows` first."""
    path = DIRECTORY / "baseline" / f"{name}.jsonl"
    if os.environ.get("UPDATE_BASELINE") == "1":
        lines = (json.dumps(row, ensure_ascii=False, sort_keys=True) + "\n" for row in actual_rows)
        path.write_text("".join(lines), "utf-8", newline="\n")
    return read_jsonl(path)


def expand_argument(value):
    """Expand `{"repeat": TEXT, "count": N}`, which stands for an oversized text."""
    if isinstance(value, dict) and value.keys() == {"repeat", "count"}:
        return value["repeat"] * value["count"]
    return value


def compute_result(operation, arguments):
    """Call `paratypes.<operation>`, and keep only the presence of messages, not their wording."""
    arguments = {name: expand_argument(value) for name, value in arguments.items()}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", paratypes.NotEnglishWarning)
        try:
            result = json.loads(json.dumps(getattr(paratypes, operation)(**arguments).to_dict()))
        except paratypes.InputError:
            return {"error": "InputError"}
    for field in MESSAGE_FIELDS & result.keys():
        result[field] = result[field] and "<message>"
    if "notes" in result:
        result["notes"] = ["<message>"] * len(result["notes"])
    for field in {"text", "text1", "text2"} & result.keys():
        if result[field] == arguments[field]:
            result[field] = "<input>"
    if any(warning.category is paratypes.NotEnglishWarning for warning in caught):
        result["warnings"] = ["NotEnglishWarning"]
    return result


def split_scores(result):
    """Return a copy of `result` without its `score` fields, and the scores in document order."""
    scores = []

    def remove_score(fields):
        if "score" in fields:
            scores.append(fields.pop("score"))
        return fields

    return json.loads(json.dumps(result), object_hook=remove_score), scores


def select_exact_fields(result):
    return {field: value if field in EXACT_FIELDS else None for field, value in result.items()}


def find_regressions(expected_rows, actual_rows, max_differing_rows):
    """Describe each difference that int8 rounding does not explain."""
    regressions, differing_rows, score_differences = [], [], []
    for line_number, rows in enumerate(zip(expected_rows, actual_rows, strict=True), 1):
        expected, actual = (json.loads(json.dumps(row, sort_keys=True)) for row in rows)
        description = f"line {line_number}:\n  expected {expected}\n  actual   {actual}"
        if (
            select_exact_fields(expected) != select_exact_fields(actual)
            or abs(expected.get("score", 0) - actual.get("score", 0)) > MAX_VERDICT_SCORE_DIFFERENCE
        ):
            regressions.append(description)
            continue
        expected_structure, expected_scores = split_scores(expected)
        actual_structure, actual_scores = split_scores(actual)
        if expected_structure != actual_structure or len(expected_scores) != len(actual_scores):
            differing_rows.append(description)
            continue
        differences = [abs(a - b) for a, b in zip(expected_scores, actual_scores, strict=True)]
        score_differences += differences
        if max(differences, default=0) > SCORE_TOLERANCE:
            differing_rows.append(description)
    if len(differing_rows) > max_differing_rows:
        regressions.append(f"{len(differing_rows)} rows differ; the budget is {max_differing_rows}")
        regressions += differing_rows
    if (mean := fmean(score_differences or [0])) > MEAN_SCORE_TOLERANCE:
        regressions.append(f"mean score difference {mean:.4f} exceeds {MEAN_SCORE_TOLERANCE}")
    return regressions


def find_choices(annotation):
    """Return the values of each `Literal` in `annotation`."""
    annotation = getattr(annotation, "__value__", annotation)  # the alias of a `type` statement
    if get_origin(annotation) is Literal:
        return sorted(get_args(annotation))
    return [choice for argument in get_args(annotation) for choice in find_choices(argument)]


def describe_parameters(command, command_name="paratypes"):
    """Yield a row for each command and parameter, without Python names and help text."""
    yield {"command": command_name}
    arguments = [param for param in command.params if param.param_type_name == "argument"]
    options = [param for param in command.params if param.param_type_name == "option"]
    for parameter in arguments + sorted(options, key=lambda option: sorted(option.opts)):
        row = {"command": command_name, "default": parameter.default}
        if parameter in arguments:
            row |= {"argument": arguments.index(parameter), "nargs": parameter.nargs}
        else:
            row["flags"] = sorted(parameter.opts + parameter.secondary_opts)
            row |= {"is_flag": parameter.is_flag, "multiple": parameter.multiple}
        if choices := find_choices(parameter.type_descriptor.annotation):
            row["choices"] = choices
        row |= {"required": parameter.required, "min": parameter.min, "max": parameter.max}
        yield json.loads(json.dumps(row, default=str))
    for name, subcommand in sorted(getattr(command, "commands", {}).items()):
        yield from describe_parameters(subcommand, f"{command_name} {name}")


def normalize_openapi(node, schemas):
    """Remove prose, and inline references, whose names come from Python classes."""
    if isinstance(node, list):
        return [normalize_openapi(item, schemas) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return normalize_openapi(schemas[node["$ref"].rpartition("/")[2]], schemas)
    return {
        key: {name: normalize_openapi(field, schemas) for name, field in value.items()}
        if key == "properties"
        else normalize_openapi(value, schemas)
        for key, value in node.items()
        if key not in OPENAPI_PROSE_FIELDS
    }


def flatten_fields(node, path):
    """Yield a row for each innermost object or array."""
    items = sorted(node.items()) if isinstance(node, dict) else list(enumerate(node))
    scalars = {str(key): value for key, value in items if not isinstance(value, dict | list)}
    if scalars or not items:
        yield {"path": path, "value": scalars}
    for key, value in items:
        if key in ("required", "enum") and isinstance(value, list):
            yield {"path": f"{path} {key}", "value": sorted(value)}
        elif isinstance(value, dict | list):
            yield from flatten_fields(value, f"{path} {key}")


@pytest.mark.slow
@pytest.mark.parametrize(
    "operation",
    ["detect", pytest.param("generate", marks=pytest.mark.network), "compare", "profile"],
)
def test_operation_on_recorded_inputs_matches_baseline(operation, request):
    if operation == "generate":
        request.getfixturevalue("generator")  # downloads the base model
    inputs = read_jsonl(DIRECTORY / "inputs" / f"{operation}.jsonl")
    actual_rows = [compute_result(operation, arguments) for arguments in inputs]
    expected_rows = load_baseline(operation, actual_rows)
    if regressions := find_regressions(expected_rows, actual_rows, MAX_DIFFERING_ROWS[operation]):
        pytest.fail("\n".join(regressions), pytrace=False)


def test_cli_parameters_match_baseline():
    actual_rows = list(describe_parameters(get_command(app)))
    assert actual_rows == load_baseline("cli", actual_rows)


def test_openapi_fields_match_baseline(site):
    connection = HTTPConnection(urlsplit(site).netloc, timeout=30)
    try:
        connection.request("GET", "/openapi.json")
        document = json.load(connection.getresponse())
    finally:
        connection.close()
    paths = normalize_openapi(document["paths"], document["components"]["schemas"])
    actual_rows = list(flatten_fields(paths, "paths"))
    assert actual_rows == load_baseline("openapi", actual_rows)


@pytest.mark.parametrize(
    ("overrides", "row_count", "is_regression"),
    [
        pytest.param({"score": 0.895}, 20, False, id="rounding-in-every-row"),
        pytest.param({"changes": []}, 2, False, id="changes-within-budget"),
        pytest.param({"changes": []}, 3, True, id="changes-over-budget"),
        pytest.param({"score": 0.84}, 3, True, id="scores-over-tolerance"),
        pytest.param({"score": 0.88}, 20, True, id="systematic-score-drift"),
        pytest.param({"score": 0.1}, 1, True, id="one-reversed-verdict"),
        pytest.param({"error": "InputError"}, 1, True, id="one-new-error"),
    ],
)
def test_find_regressions_accepts_only_small_differences(overrides, row_count, is_regression):
    expected_rows = [{"score": 0.9, "changes": [{"type": "synonym"}]}] * 20
    actual_rows = [row | overrides for row in expected_rows[:row_count]] + expected_rows[row_count:]
    assert bool(find_regressions(expected_rows, actual_rows, 2)) == is_regression
