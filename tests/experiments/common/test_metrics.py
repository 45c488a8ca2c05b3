import pytest

from paratypes import Detection
from paratypes.corpora.pairs import LabelledPair
from paratypes.experiments.common.metrics import (
    estimate_paired_gain,
    refit_verdicts,
    summarize_trials,
)


def test_summarize_trials_pairs_gains_by_seed():
    scores_by_condition = {"none": (60, 70, 80), "types": (61, 72, 83), "pairs": (58, 69, 80)}
    trials = [
        {"task": "qqp", "prior": condition, "seed": seed, "f1": float(score)}
        for condition, scores in scores_by_condition.items()
        for seed, score in enumerate(scores)
    ]
    control, pretrained, _ = summarize_trials(trials)
    assert (control["mean"], control["high"]) == pytest.approx((70, 94.84), abs=0.01)
    gain = pretrained["gain"], pretrained["gain low"], pretrained["gain high"]
    assert gain == pytest.approx((2, -0.48, 4.48), abs=0.01)
    assert (pretrained["over pairs"], pretrained["over pairs low"]) == (3, 3)


def test_estimate_paired_gain_weights_scores_and_resamples_examples_jointly():
    control = [{"f1": (score, weight)} for score, weight in ((0, 1), (80, 3))] * 5
    system = [{"f1": (score, weight)} for score, weight in ((10, 1), (90, 3))] * 5
    gain = estimate_paired_gain(system, control)["f1"]
    assert (gain.low, gain.value, gain.high) == pytest.approx((10, 10, 10))
    assert estimate_paired_gain(control, [{"f1": (0, 1)}] * 10)["f1"].value == pytest.approx(60)


def test_refit_verdicts_corrects_biased_scores_without_using_own_label():
    scores_and_labels = [(0.3, True), (0.1, False)] * 5 + [(0.2, True)]
    pairs = [LabelledPair("a", "b", label) for _, label in scores_and_labels]
    predictions = [Detection("a", "b", False, score, ()) for score, _ in scores_and_labels]
    *refitted, failed = refit_verdicts([*pairs, pairs[0]], [*predictions, None])
    assert [detection.paraphrase for detection in refitted] == [True, False] * 5 + [False]
    assert failed is None
