import os
import sys

import pytest
from support.pair_files import write_pairs_with_invalid_rows

from paratypes.runtime.onnx_runtime import import_onnxruntime


@pytest.mark.slow
@pytest.mark.skipif(
    "CUDAExecutionProvider" in import_onnxruntime().get_available_providers(),
    reason="CUDA is available",
)
@pytest.mark.parametrize(
    "command",
    [
        "detect a b",
        "detect -i pairs.csv -o out.csv",
        "generate a",
        "compare pairs.txt pairs.txt",
        "profile pairs.csv",
        "serve --port 0",
        "evaluate detector pairs.txt",
        "evaluate generator pairs.txt --bertscore none",
    ],
)
def test_device_cuda_without_cuda_runtime_prints_one_error_line(
    cli, tmp_path, monkeypatch, command
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pairs.csv").write_text("text1,text2\na,b\n")
    (tmp_path / "pairs.txt").write_text("synonym || They [buy] it. || They [purchase] it.")
    result = cli(*command.split(), "--device", "cuda")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "no CUDA" in result.stderr
    assert "onnxruntime-gpu[cuda,cudnn]" in result.stderr
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["detect", "-i", "pairs.jsonl", "--ray", "head"], "HOST:PORT"),
        (["detect", "a", "b", "--ray"], "--ray requires --input"),
        (["generate", "--ray", "-i", "pairs.jsonl", "--llm", "x"], "--llm does not run on Ray"),
        (["profile", "--ray", "pairs.jsonl"], "from the ray extra"),
    ],
)
def test_ray_option_with_invalid_usage_prints_one_error_line(
    cli, tmp_path, monkeypatch, arguments, expected_message
):
    monkeypatch.chdir(write_pairs_with_invalid_rows(tmp_path / "pairs.jsonl", 1).parent)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setitem(sys.modules, "ray", None)
    result = cli(*arguments)
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert expected_message in result.stderr


@pytest.mark.parametrize("command", [("detect", "We left."), ("generate",)])
def test_file_name_as_text_argument_is_rejected(cli, tmp_path, command):
    (path := tmp_path / "hyp.txt").write_text("We went away.")
    result = cli(*command, path)
    assert (result.exit_code, "use --input FILE" in result.stderr) == (1, True)
