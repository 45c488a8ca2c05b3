import json
import sys

import pytest
from support.evaluation import write_jsonl

from paratypes.core.requests import TypeRequest
from paratypes.generation.requests import parse_requests

GOLD = """\
synonym || They [buy] a big house in town. || They [purchase] a big house in town.
entity! || We leave on [Monday]. || We leave on [Friday].
diathesis || [The storm delayed the train]. || [The train was delayed by the storm].
"""
TEXTS = "They buy a big house in town.", "The storm delayed the train."
REFERENCES = "They purchase a big house in town.", "The train was delayed by the storm."
NO_CANDIDATES = {"candidates": []}


def build_prediction(*candidate_texts):
    return {"candidates": [{"text": text} for text in candidate_texts]}


@pytest.fixture
def gold_path(tmp_path):
    (path := tmp_path / "gold.txt").write_text(GOLD)
    return path


@pytest.fixture
def evaluate_predictions(cli, gold_path, tmp_path):
    def run_command(rows, *options):
        predictions_path = write_jsonl(tmp_path / "predictions.jsonl", *rows)
        default_options = "--predictions", predictions_path, "--bertscore", "none"
        return cli("evaluate", "generator", gold_path, *default_options, *options)

    return run_command


def test_report_scores_100_when_first_candidate_is_reference(evaluate_predictions):
    rows = [build_prediction(reference, "Other.") for reference in REFERENCES]
    report = json.loads(evaluate_predictions(rows, "--json").stdout)
    assert report["requests"] == 2
    assert report["answered"] == report["sentences/bleu"] == report["segments/rougeL"] == 100
    assert report["type_location_f1"] > report["copy"]["type_location_f1"] == 0
    assert report["input_overlap"] < report["copy"]["input_overlap"] == 100
    assert report["copy"]["segments/rouge1"] < report["copy"]["sentences/rouge1"] < 100
    assert "tok:13a" in report["signatures"]["bleu"]


def test_report_scores_row_without_candidates_as_copy(evaluate_predictions):
    report = json.loads(evaluate_predictions([NO_CANDIDATES] * 2, "--json").stdout)
    assert report["answered"] == report["failed"] == 0
    assert {name: report[name] for name in report["copy"]} == report["copy"]


def test_report_scores_error_row_as_zero(evaluate_predictions):
    report = json.loads(evaluate_predictions([{"error": "timed out"}] * 2, "--json").stdout)
    assert (report["failed"], report["answered"], report["input_overlap"]) == (2, 0, 100)
    assert report["sentences/bleu"] == report["sentences/rouge1"] == report["segments/rougeL"] == 0


def test_terminal_report_shows_baselines_and_signature(evaluate_predictions):
    result = evaluate_predictions([build_prediction(REFERENCES[0]), NO_CANDIDATES])
    lines = result.stdout.splitlines()
    assert ["answered", "50.0", "0.0", "100.0"] in [line.split() for line in lines]
    assert lines[-1].startswith("bleu: nrefs:1")


def test_limit_option_truncates_requests_and_predictions(evaluate_predictions):
    rows = [build_prediction(REFERENCES[0]), NO_CANDIDATES]
    report = json.loads(evaluate_predictions(rows, "--limit", 1, "--json").stdout)
    assert (report["requests"], report["answered"]) == (1, 100)


def test_write_requests_option_writes_valid_generate_input(cli, gold_path, tmp_path):
    cli("evaluate", "generator", gold_path, "--write-requests", path := tmp_path / "requests.jsonl")
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    assert [(row["text"], *parse_requests(row["text"], row["types"])[0]) for row in rows] == [
        (TEXTS[0], TypeRequest("synonym", (5, 8))),
        (TEXTS[1], TypeRequest("diathesis", (0, 27))),
    ]


@pytest.mark.parametrize(
    ("rows", "options", "expected_message"),
    [
        ([NO_CANDIDATES], (), "1 rows for 2 requests"),
        ([NO_CANDIDATES, NO_CANDIDATES | {"text": "Another."}], (), "row 2: text differs"),
        ([NO_CANDIDATES, {"candidates": ["A rewrite."]}], (), "row 2: candidates is not a list"),
        ([build_prediction(" "), NO_CANDIDATES], (), "row 1: the first candidate is empty"),
        ([NO_CANDIDATES] * 2, ("--model", "mine"), "only one of"),
    ],
)
def test_invalid_predictions_exit_with_one_line_error(
    evaluate_predictions, rows, options, expected_message
):
    result = evaluate_predictions(rows, *options)
    assert result.exit_code == 1
    assert expected_message in result.stderr
    assert result.stderr.count("\n") == 1


def test_base_option_rejects_directory_without_base_model(cli, gold_path, tmp_path, monkeypatch):
    monkeypatch.setenv("PARATYPES_CACHE", str(tmp_path / "cache"))
    options = "--bertscore", "none", "--base", tmp_path, "--workers", 1
    result = cli("evaluate", "generator", gold_path, *options)
    assert f"{tmp_path} is not a copy of" in result.stderr


def test_gold_file_without_types_is_rejected(cli, tmp_path):
    (path := tmp_path / "untyped.csv").write_text("text1,text2,paraphrase\nHi.,Hello.,true\n")
    assert "no paraphrase with typed changes" in cli("evaluate", "generator", path).stderr


def test_missing_dependency_error_names_evaluate_extra(evaluate_predictions, monkeypatch):
    monkeypatch.delitem(sys.modules, "paratypes.evaluation.text_metrics", raising=False)
    monkeypatch.setitem(sys.modules, "sacrebleu.metrics.bleu", None)
    assert "pip install '.[evaluate]'" in evaluate_predictions([NO_CANDIDATES] * 2).stderr
