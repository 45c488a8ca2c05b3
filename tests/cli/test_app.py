import json
import logging
import signal
import subprocess
import sys

import pytest
from support.processes import COMMAND

PAIR_LINE = json.dumps({"text1": "Hi.", "text2": "Hi."}) + "\n"


def start_command(*arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*COMMAND, *arguments], text=True, **pipes)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["detect", "", "Hi."], "text1 is empty"),
        (["detect", "Hi."], "two texts"),
        (["detect", "a", "b", "--model", "./none"], "none does not exist"),
        (["detect", "-i", "none.csv"], "cannot read none.csv"),
        (["detect", "-i", "pairs.csv", "-o", "./pairs.csv"], "is the input"),
        (["detect", "-i", "pairs.csv", "-o", "none/out.csv"], "directory none does not exist"),
        (["detect", "-i", "pairs.csv", "--column", "text1=old"], "no column old"),
        (["detect", "-i", "pairs.csv", "--column", "old"], "COLUMN=NAME"),
        (["evaluate", "detector", "none.txt"], "none.txt: No such file"),
        (["train", "detector", "-o", "model"], "either --recipe FILE or --data"),
    ],
)
def test_app_with_invalid_input_prints_one_error_line(
    cli, pairs_path, monkeypatch, arguments, expected_message
):
    monkeypatch.chdir(pairs_path.parent)
    result = cli(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert expected_message in result.stderr
    assert result.stderr.count("\n") == 1


def test_version_option_prints_version(cli):
    assert cli("--version").stdout.startswith("paratypes 0.")


def test_help_option_imports_no_inference_runtime():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported_modules = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported_modules
    assert not imported_modules & {"numpy", "onnxruntime", "tokenizers", "torch"}


def test_app_prints_info_and_warning_records_only_during_a_command(cli, monkeypatch):
    def log_and_render():
        logger = logging.getLogger("paratypes.example")
        logger.debug("hidden")
        logger.info("step %d [red]", 1)
        logger.warning("two\nlines")
        return ""

    monkeypatch.setattr("paratypes.cli.types.render_types", log_and_render)
    for _ in range(2):
        assert cli("types").stderr == "step 1 [red]\nwarning: two lines\n"
    logger = logging.getLogger("paratypes")
    assert (logger.handlers, logger.level, logger.propagate) == ([], logging.NOTSET, True)


@pytest.mark.slow
def test_app_with_closed_stdout_prints_one_error_line():
    with start_command("detect", "-i", "-", "--json") as process:
        process.stdout.close()
        process.stdin.write(PAIR_LINE)
        process.stdin.close()
        assert process.stderr.read() == "error: the output pipe was closed before the last row\n"
    assert process.returncode == 141


def test_app_streams_piped_rows_and_reports_sigint_in_one_line():
    with start_command("detect", "-i", "-", "--workers", "1") as process:
        process.stdin.write(PAIR_LINE * 10)
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["paraphrase"]
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == "error: interrupted\n"
    assert process.returncode == 130
