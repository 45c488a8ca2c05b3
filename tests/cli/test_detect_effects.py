"""`detect --fail-on` and `detect --summary`."""

import json
import pickle

import pytest
from support.detections import PARAPHRASE_WITH_OMISSION
from support.pair_files import TEXT1, TEXT2, parse_json_lines, write_pairs_csv

from paratypes import Detector
from paratypes.batch import create_detection_job
from paratypes.io import read_rows

ALTERED_PAIR = "It costs 20 dollars.", "It costs 90 dollars."


@pytest.mark.parametrize(
    ("options", "expected_exit_code"),
    [
        ([], 0),
        (["--fail-on", "alters,adds"], 0),
        (["--fail-on", "alters, OMITS"], 3),
        (["--fail-on", "omits", "--fail-on", "adds"], 3),
    ],
)
def test_fail_on_sets_exit_code_after_output(cli, monkeypatch, options, expected_exit_code):
    monkeypatch.setattr(Detector, "__init__", lambda *_, **__: None)
    monkeypatch.setattr(Detector, "detect", lambda *_, **__: PARAPHRASE_WITH_OMISSION)
    result = cli("detect", "a", "b", "--json", *options)
    assert result.exit_code == expected_exit_code
    assert parse_json_lines(result.stdout) == [PARAPHRASE_WITH_OMISSION.to_dict()]


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        (["--fail-on", "alters,omit"], "unknown effect 'omit'; choose from"),
        (["--fail-on", ""], "unknown effect ''"),
        (["--summary", "--llm", "model"], "cannot be combined with --llm"),
    ],
)
def test_detect_rejects_invalid_options(cli, options, expected_message):
    result = cli("detect", TEXT1, TEXT2, *options)
    assert (result.exit_code, result.stdout) == (1, "")
    assert expected_message in result.stderr


def test_fail_on_with_failed_row_exits_with_status_1(cli, tmp_path):
    input_path = write_pairs_csv(tmp_path / "in.csv", [ALTERED_PAIR, ("", TEXT2)])
    assert cli("detect", "-i", input_path, "--fail-on", "alters").exit_code == 1


def test_fail_on_counts_rows_reused_from_journal(cli, tmp_path, monkeypatch):
    input_path = write_pairs_csv(tmp_path / "in.csv", [(TEXT1, TEXT1), ALTERED_PAIR])
    arguments = "detect", "-i", input_path, "-o", (output_path := tmp_path / "out.jsonl")

    def interrupt_after_last_row(_, rows):
        list(rows)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("paratypes.cli.batch.write_rows", interrupt_after_last_row)
        assert cli(*arguments).exit_code == 130
    result = cli(*arguments, "--fail-on", "alters")
    assert result.exit_code == 3
    assert "rows reused from an earlier run: 2" in result.stderr
    assert "matches 1 of 2 rows; the first is row 2" in result.stderr
    assert len(parse_json_lines(output_path.read_text())) == 2


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_summary_to_table_writes_support_and_effects(cli, tmp_path, suffix):
    rows = [(*ALTERED_PAIR, "gold"), ("", TEXT2, "gold")]
    input_path = write_pairs_csv(tmp_path / "in.csv", rows, ("text1", "text2", "supported"))
    cli("detect", "-i", input_path, "-o", output_path := tmp_path / f"out{suffix}", "--summary")
    row, failed_row = read_rows(output_path, ("text1", "text2"))
    changes = row["changes"] if suffix == ".parquet" else json.loads(row["changes"])
    assert "alters" in [change["effect"] for change in changes]
    assert str(row["supported"]).lower() == "false"
    assert float(row["support_score"]) < 0.5
    assert row["input_supported"] == failed_row["input_supported"] == "gold"


def test_detect_without_summary_preserves_supported_input_column(cli, tmp_path):
    header = "text1", "text2", "supported"
    input_path = write_pairs_csv(tmp_path / "in.csv", [(TEXT1, TEXT1, "gold")], header)
    cli("detect", "-i", input_path, "-o", output_path := tmp_path / "out.jsonl")
    assert json.loads(output_path.read_text())["supported"] == "gold"


def test_summary_job_has_own_fingerprint_and_picklable_loader():
    job = create_detection_job(None, "cpu", summary=True)
    assert job.compute_fingerprint() != create_detection_job(None, "cpu").compute_fingerprint()
    handler = pickle.loads(pickle.dumps(job.load_handler))()
    assert handler({"text1": TEXT1, "text2": TEXT1}).supported
