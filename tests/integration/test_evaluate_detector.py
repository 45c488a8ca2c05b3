import json

import pytest
from support.etpc import build_etpc_row
from support.evaluation import TEXTS, build_change, build_detection, write_jsonl


def test_evaluate_detector_scores_predictions_file(cli, tmp_path):
    gold_path = write_jsonl(tmp_path / "gold.jsonl", *[build_etpc_row(*TEXTS, [29, 5, 5, 5])] * 2)
    rows = build_detection(0.9, build_change("synonym", 2, 7)).to_dict(), {"error": "no"}
    predictions_path = write_jsonl(tmp_path / "predictions.jsonl", *rows)
    arguments = "evaluate", "detector", gold_path, "--predictions", predictions_path
    report = json.loads(cli(*arguments, "--json").stdout)
    assert (report["failed"], report["type_accuracy"], report["changed_accuracy"]) == (1, 50, 50)
    assert report["intervals"]["type_accuracy"] == [0, 100]
    assert report["baseline"]["group_accuracy"] == 100
    assert "type_accuracy 50.0 0.0 - 100.0 50.0 2" in " ".join(cli(*arguments).stdout.split())


def test_evaluate_detector_reports_same_metrics_for_model_and_its_predictions(
    cli, tmp_path, detector
):
    (tmp_path / "marked.txt").write_text("synonym || They [buy] it. || They [purchase] it.\n")
    detection = detector.detect("They buy it.", "They purchase it.")
    predictions_path = write_jsonl(tmp_path / "predictions.jsonl", detection.to_dict())
    arguments = "evaluate", "detector", tmp_path, "--json"
    model_output = cli(*arguments).stdout
    assert model_output == cli(*arguments, "--predictions", predictions_path).stdout
    assert json.loads(model_output)["counts"]["changes_found/synonym"] == 1


@pytest.mark.parametrize(
    ("rows", "expected_message"),
    [
        ([{"paraphrase": True}] * 2, "2 rows for 1 gold"),
        ([{"paraphrase": True, "text1": "other"}], "differs from the gold pair"),
        ([{"paraphrase": True, "score": 93}], "not between 0 and 1"),
        ([{"score": 0.5}], "'paraphrase' is missing"),
    ],
)
def test_evaluate_detector_rejects_invalid_predictions(cli, tmp_path, rows, expected_message):
    gold_path = write_jsonl(tmp_path / "gold.jsonl", {"text1": "a", "text2": "b", "label": 1})
    predictions_path = write_jsonl(tmp_path / "predictions.jsonl", *rows)
    result = cli("evaluate", "detector", gold_path, "--predictions", predictions_path)
    assert result.exit_code == 1
    assert expected_message in result.stderr
