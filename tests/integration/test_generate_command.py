"""Tests of `paratypes generate` against the Python API."""

import json

import pytest


@pytest.mark.slow
def test_generate_command_with_input_file_equals_single_requests(generator, cli, tmp_path):
    rows = [
        {"id": 1, "text": "They buy a house.", "types": [{"type": "synonym", "span": [5, 8]}]},
        {"id": 2, "text": "They buy a house.", "types": [{"type": "nonsense"}]},
        {"id": 3, "text": "The storm closed the port on Friday."},
    ]
    input_path = tmp_path / "requests.jsonl"
    input_path.write_text("\n".join(map(json.dumps, rows)))
    result = cli("generate", "--input", input_path, "--json", "--seed", 4)
    first_record, error_record, last_record = map(json.loads, result.stdout.splitlines())
    assert "unknown type" in error_record["error"]
    for row, record in ((rows[0], first_record), (rows[2], last_record)):
        expected = generator.generate(row["text"], row.get("types", ()), seed=4)
        assert record == {"id": row["id"]} | expected.to_dict()


def test_generate_command_rejects_invalid_request_before_loading_model(cli):
    result = cli("generate", "They buy it.", "--type", "synonym=sell", "--model", "nonexistent")
    assert result.exit_code == 1
    assert result.stderr == "error: the phrase 'sell' is not in the text\n"
