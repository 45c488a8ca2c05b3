import csv

import pytest
from support.pair_files import TEXT1, TEXT2, parse_json_lines
from support.processes import run_in_terminal

from paratypes.io import read_rows


@pytest.mark.slow
def test_detect_with_json_prints_library_result(cli, detector):
    result = cli("detect", TEXT1, TEXT2, "--json")
    assert (result.exit_code, result.stderr) == (0, "")
    assert parse_json_lines(result.stdout) == [detector.detect(TEXT1, TEXT2).to_dict()]


def test_detect_without_options_highlights_change(cli):
    assert "buys]" in cli("detect", TEXT1, TEXT2).stdout


def test_detect_with_invalid_row_continues_and_preserves_order_and_ids(cli, pairs_path, detector):
    result = cli("detect", "--input", pairs_path, "--json")
    assert parse_json_lines(result.stdout) == [
        {"id": "07"} | detector.detect(TEXT1, TEXT2).to_dict(),
        {"id": "08", "error": "text1 is empty"},
        {"id": "09"} | detector.detect(TEXT2, TEXT2).to_dict(),
    ]
    assert result.exit_code == 1
    assert result.stderr == "error: 1 of 3 rows failed; row 2: text1 is empty\n"


def test_detect_to_csv_preserves_input_columns(cli, pairs_path, tmp_path):
    output_path = tmp_path / "out.csv"
    assert cli("detect", "-i", pairs_path, "-o", output_path).stdout == ""
    rows = list(csv.DictReader(output_path.read_text("utf-8-sig").splitlines()))
    assert [row["input_score"] for row in rows] == ["x", "'=y", "z"]
    assert [(row["score"], row["error"]) for row in rows[1:]] == [
        ("", "text1 is empty"),
        ("1.0", ""),
    ]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".jsonl", ".json", ".tsv", ".xlsx", ".parquet"])
def test_detect_to_other_formats_preserves_input_columns(cli, pairs_path, tmp_path, suffix):
    cli("detect", "-i", pairs_path, "-o", output_path := tmp_path / f"out{suffix}")
    first_row, failed_row, _ = read_rows(output_path, ("text1", "text2"))
    assert (first_row["id"], first_row["input_score"], first_row["text2"]) == ("07", "x", TEXT2)
    assert (failed_row["id"], failed_row["error"]) == ("08", "text1 is empty")


@pytest.mark.slow
@pytest.mark.parametrize("content", ["a,b\n1,2\n", "text1,text2\n", "text1,text2\n,x\n"])
def test_detect_without_valid_rows_preserves_existing_output(cli, tmp_path, content):
    (input_path := tmp_path / "in.csv").write_text(content)
    (output_path := tmp_path / "out.jsonl").write_text("earlier")
    assert cli("detect", "-i", input_path, "-o", output_path).exit_code == 1
    assert output_path.read_text() == "earlier"


@pytest.mark.slow
def test_detect_in_terminal_renders_each_row(pairs_path):
    output = run_in_terminal("detect", "-i", pairs_path, NO_COLOR="1")
    assert (
        output.index("Row 1 (id 07)") < output.index("text1 is empty") < output.index("No changes")
    )
    assert "\x1b[3" not in output
