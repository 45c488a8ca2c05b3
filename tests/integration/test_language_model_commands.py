"""Run the CLI commands with `--llm` against a mock chat completions server."""

import json
import subprocess
import sys

import pytest
from support.chat_server import API_KEY, PAIR, VALID_RESPONSE


@pytest.mark.parametrize("status", [400, 401, 404, 500])
def test_detect_redacts_api_key_echoed_by_server(start_chat_server, cli, monkeypatch, status):
    monkeypatch.setenv("MY_KEY", API_KEY)
    url = start_chat_server((status, {}, f"bad key {API_KEY}")).url
    result = cli("detect", *PAIR, "--llm", "m", "--endpoint", url, "--key-variable", "MY_KEY")
    assert result.exit_code == 1
    assert f"HTTP {status}" in result.stderr
    assert API_KEY not in result.output


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ("--endpoint URL", "need --llm"),
        ("--llm m --endpoint 127.0.0.1/v1", "must be an HTTP(S) URL"),
        (f"--llm m --endpoint http://me:{API_KEY}@127.0.0.1/v1", "must not contain credentials"),
        (f"--llm m --endpoint URL --key-variable {API_KEY}", "not the key"),
        ("--llm m --endpoint URL --prompt many-shot", "choose from"),
        ("--llm m --endpoint URL --model directory", "give one"),
        ("--llm m --endpoint URL --llm-set timeout=soon", "not a number"),
        ("--llm m --endpoint URL --llm-set retries=-1", "retries=-1 must be at least 0"),
        ("--llm m --llm-set top_p=0.5", "top_p requires an endpoint"),
    ],
)
def test_detect_rejects_invalid_options_before_any_request(
    start_chat_server, cli, options, expected_message
):
    server = start_chat_server(VALID_RESPONSE)
    result = cli("detect", *PAIR, *options.replace("URL", server.url).split())
    assert (result.exit_code, server.requests) == (1, [])
    assert expected_message in result.stderr
    assert API_KEY not in result.output


def test_llm_set_option_adds_and_removes_request_fields(start_chat_server, cli):
    server = start_chat_server(VALID_RESPONSE)
    settings = "max_tokens=null", "temperature=null", "reasoning_effort=low", "seed=3"
    options = [argument for setting in settings for argument in ("--llm-set", setting)]
    cli("detect", *PAIR, "--llm", "m", "--endpoint", f"{server.url}/?v=1", *options)
    (request,) = server.requests
    assert PAIR[1] in request.pop("messages")[-1]["content"]
    expected_fields = {"model": "m", "reasoning_effort": "low", "seed": 3}
    assert request == {"path": "/v1/chat/completions?v=1", "authorization": None} | expected_fields


def test_malformed_response_yields_error_row_and_counts_as_incorrect(
    start_chat_server, cli, tmp_path
):
    gold_path = tmp_path / "gold.csv"
    gold_path.write_text("text1,text2,paraphrase\n" + f"{','.join(PAIR)},1\nYes.,No.,0\n")
    options = "--json", "--workers", 1, "--llm", "m", "--endpoint"

    result = cli(
        "detect", "--input", gold_path, *options, start_chat_server(VALID_RESPONSE, "Hm.").url
    )
    first_row, second_row = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, first_row["paraphrase"]) == (1, True)
    assert "malformed" in second_row["error"]
    assert "language model: prompts 2, malformed 1" in result.stderr

    url = start_chat_server(VALID_RESPONSE, "Hm.").url
    result = cli("evaluate", "detector", gold_path, *options, url)
    report = json.loads(result.stdout)
    assert (report["failed"], report["binary_accuracy"]) == (1, 50)
    assert report["language_model"] == {"prompts": 2, "malformed": 1}
    assert "pair 2 failed" in result.stderr


def test_detect_stops_on_outage_and_retries_its_rows_on_resume(start_chat_server, cli, tmp_path):
    input_path, output_path = tmp_path / "pairs.csv", tmp_path / "out.jsonl"
    input_path.write_text("text1,text2\n" + f"{','.join(PAIR)}\n" * 12)
    server = start_chat_server((500, {}, ""), VALID_RESPONSE, (429, {}, ""))
    options = "--workers", 1, "--llm", "m", "--llm-set", "retries=0", "--endpoint", server.url
    arguments = "detect", "-i", input_path, "-o", output_path, *options

    result = cli(*arguments)
    assert (result.exit_code, output_path.exists()) == (1, False)
    assert "stopped before 5 consecutive rows" in result.stderr

    server.responses = [VALID_RESPONSE]
    assert "earlier run: 2\n" in cli(*arguments).stderr
    has_error = ["error" in json.loads(line) for line in output_path.read_text().splitlines()]
    assert has_error == [True] + [False] * 11


@pytest.mark.parametrize("failure", [(402, {}, ""), (200, {}, '{"error": {"message": "down"}}')])
def test_detect_stops_on_account_error_keeps_output_and_resumes(
    start_chat_server, cli, tmp_path, failure
):
    (input_path := tmp_path / "pairs.csv").write_text("text1,text2\n" + f"{','.join(PAIR)}\n" * 3)
    (output_path := tmp_path / "out.jsonl").write_text("earlier")
    server = start_chat_server(VALID_RESPONSE, failure)
    options = "--workers", 1, "--llm", "m", "--endpoint", server.url
    arguments = "detect", "-i", input_path, "-o", output_path, *options
    assert (cli(*arguments).exit_code, output_path.read_text()) == (1, "earlier")

    server.responses = [VALID_RESPONSE]
    result = cli(*arguments)
    assert (result.exit_code, "earlier run: 1\n" in result.stderr) == (0, True)


def test_evaluate_generator_scores_outage_as_zero(start_chat_server, cli, tmp_path):
    (gold_path := tmp_path / "gold.txt").write_text("synonym || They [buy] it. || They [get] it.")
    url = start_chat_server((503, {}, "")).url
    options = "--json", "--bertscore", "none", "--llm", "m", "--endpoint", url
    report = json.loads(cli("evaluate", "generator", gold_path, *options).stdout)
    assert (report["failed"], report["sentences/rouge1"]) == (1, 0)


def test_evaluate_generator_scores_rewrites_from_endpoint(start_chat_server, cli, tmp_path):
    gold_path = tmp_path / "gold.txt"
    gold_path.write_text("synonym || They [buy] a house. || They [purchase] a house.")
    options = (
        "--json",
        "--bertscore",
        "none",
        "--llm",
        "m",
        "--endpoint",
        start_chat_server(PAIR[1]).url,
    )
    report = json.loads(cli("evaluate", "generator", gold_path, *options).stdout)
    assert (report["sentences/bleu"], report["language_model"]) == (100, {"prompts": 1})


@pytest.mark.slow
def test_generate_with_endpoint_runs_without_torch_or_base_model(
    start_chat_server, tmp_path, monkeypatch
):
    for variable in ("HF_HOME", "HF_HUB_CACHE", "PARATYPES_CACHE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    program = (
        "import sys; sys.modules.update(torch=None, transformers=None);"
        "from paratypes.cli.app import main; main()"
    )
    url = start_chat_server(PAIR[1]).url
    arguments = "generate", PAIR[0], "-t", "synonym", "--llm", "m", "--endpoint", url
    command = [sys.executable, "-c", program, *arguments]
    process = subprocess.run(command, capture_output=True, text=True)
    assert PAIR[1] in process.stdout, process.stderr
