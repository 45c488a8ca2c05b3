import random
from itertools import permutations

import pytest
from support.evaluation import build_change, build_detection, round_values

from paratypes.core.spans import spans_overlap
from paratypes.corpora.marked import parse_marked_pair
from paratypes.corpora.pairs import LabelledPair
from paratypes.evaluation.labelled import match_changes, score_labelled


def test_score_labelled_counts_failed_prediction_in_verdicts_but_not_calibration():
    gold = [LabelledPair("a", "b", paraphrase) for paraphrase in (True, False, False, True)]
    predictions = [build_detection(1.0), build_detection(0.9), build_detection(0.3), None]
    assert round_values(score_labelled(gold, predictions, resamples=0)) == {
        "binary_accuracy": 50.0,
        "binary_f1": 50.0,
        "verdict_calibration_error": 40.0,  # (|1.9 - 1| + |0.3 - 0|) / 3
    }


def test_score_labelled_computes_change_recall_precision_and_calibration():
    pair = parse_marked_pair("synonym, entity || a [1|b] c [2|d] || a [1|x] y [2|z]")
    prediction = build_detection(
        0.9,
        build_change("synonym", 0, 3, score=0.2),
        build_change("synonym", 2, 3, score=0.9),
        build_change("entity", 4, 5, score=0.3),
    )
    metrics = round_values(score_labelled([pair], [prediction], resamples=0))
    assert {name: value for name, value in metrics.items() if "change" in name} == {
        "changes_found": 50.0,
        "changes_correct": 33.3,
        "change_calibration_error": 20.0,
        "changes_found/synonym": 100.0,
        "changes_found/entity": 0.0,
    }


def test_score_labelled_intervals_are_seeded_and_match_normal_approximation():
    gold = [LabelledPair("a", "b", True)] * 400
    predictions = [build_detection(0.9)] * 320 + [build_detection(0.1)] * 80
    metrics, same_seed_metrics, other_seed_metrics = (
        score_labelled(gold, predictions, 500, seed) for seed in (0, 0, 1)
    )
    assert metrics == same_seed_metrics != other_seed_metrics
    accuracy, margin = metrics["binary_accuracy"], 196 * (0.8 * 0.2 / 400) ** 0.5
    assert (accuracy.low, accuracy.high) == pytest.approx((80 - margin, 80 + margin), abs=0.7)


def test_match_changes_finds_as_many_matches_as_brute_force():
    rng = random.Random(0)

    def sample_changes():
        return [build_change("order", *sorted(rng.sample(range(9), 2))) for _ in range(4)]

    for _ in range(100):
        gold, predicted = sample_changes(), sample_changes()
        expected_count = max(
            sum(
                spans_overlap(gold_change.spans1[0], predicted_change.spans1[0])
                for gold_change, predicted_change in zip(gold, permutation, strict=True)
            )
            for permutation in permutations(predicted)
        )
        assert len(set(match_changes(gold, predicted).values())) == expected_count
