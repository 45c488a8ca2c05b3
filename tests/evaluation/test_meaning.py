import pytest
from support.evaluation import build_change, build_detection, round_values, write_jsonl

from paratypes.corpora.pairs import LabelledPair
from paratypes.corpora.planted import PlantedPair
from paratypes.evaluation.detector import GoldData, evaluate_detector
from paratypes.evaluation.meaning import score_meaning


def build_gold(kind, span2=(2, 3)):
    return PlantedPair(LabelledPair("a", "b", kind.startswith("same")), kind, span2)


def build_error(start, end):
    return build_change("entity", start, end, preserves_meaning=False)


def score_pair(gold, prediction):
    return round_values(score_meaning([gold], [prediction], resamples=0))


def test_score_meaning_macro_averages_over_any_error_classes():
    gold = [build_gold("scope"), *[build_gold("number")] * 3, build_gold("faulty-passage")]
    predictions = [build_detection(score) for score in (0.9, 0.1, 0.1, 0.1, 0.9)]
    metrics = score_meaning(gold, predictions)
    assert (metrics["caught"].value, metrics["caught"].count) == (50, 4)
    assert {name for name in metrics if "/" in name} == {"caught/number", "caught/scope"}
    assert metrics["passages_caught"].value == 0


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ([build_error(2, 43)], (100, 100)),
        ([build_error(2, 44)], (0, 0)),
        ([build_error(3, 4)], (0, 0)),
        ([build_change("entity", 2, 3)], (0, 0)),
        ([build_error(2, 3), build_error(5, 6)], (100, 0)),
        ([build_error(2, 3), build_change("synonym", 5, 6)], (100, 100)),
    ],
)
def test_score_meaning_locates_error_by_overlap_and_width(changes, expected):
    metrics = score_pair(build_gold("name"), build_detection(0.1, *changes))
    assert (metrics["located"], metrics["located_alone"]) == expected


def test_score_meaning_omits_location_metrics_without_span():
    metrics = score_pair(build_gold("name", None), build_detection(0.1))
    assert metrics == {"caught": 100, "caught/name": 100}


@pytest.mark.parametrize(
    ("kind", "effect", "expected"),
    [
        ("added", "adds", {"additions": 100}),
        ("added", "omits", {"additions": 0}),
        ("omitted", "omits", {"omissions": 100}),
        ("omitted", "none", {"omissions": 0}),
        ("same", "none", {"cleared": 100, "quiet": 100}),
        ("same", "omits", {"cleared": 100, "quiet": 0}),
    ],
)
def test_score_meaning_reads_effects_of_minor_changes(kind, effect, expected):
    prediction = build_detection(0.9, build_change("addition-deletion", 2, 3, effect=effect))
    assert score_pair(build_gold(kind), prediction) == expected


def test_score_meaning_counts_failed_prediction_as_incorrect():
    kinds = "same", "name", "added", "omitted", "same-passage", "faulty-passage"
    metrics = score_meaning(list(map(build_gold, kinds)), [None] * len(kinds))
    assert [metric.value for metric in metrics.values()] == [0] * 10


def test_evaluate_detector_reports_interval_and_baseline_for_planted_rows(tmp_path):
    row = {"kind": "name", "text1": "Ana left at noon.", "text2": "Bo left at noon."}
    gold = GoldData.from_path(write_jsonl(tmp_path / "gold.jsonl", row | {"span2": [0, 2]}))
    report = evaluate_detector(gold, [build_detection(0.1, build_error(0, 2))]).to_dict()
    assert (report["located"], report["intervals"]["located"]) == (100, [100, 100])
    assert report["baseline"]["caught"] == 0
