"""Metrics shared by the experiments, and their aggregation over seeds.

A failed prediction counts as incorrect.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import mean
from typing import Literal, get_args

import numpy as np
from scipy import stats

from paratypes.corpora.pairs import LabelledPair
from paratypes.evaluation.bootstrap import (
    MetricCounts,
    MetricEstimate,
    MetricValue,
    bootstrap_metrics,
    compute_fraction,
)
from paratypes.evaluation.etpc import score_etpc
from paratypes.evaluation.labelled import score_labelled
from paratypes.evaluation.text_metrics import TextMetrics
from paratypes.io import Row
from paratypes.results import Detection

type Pretraining = Literal["types", "pairs"]
"""Pretraining on ETPC with or without its type labels. Configs and tables call it `prior`."""
type MetricValues = dict[str, float]
type WeightedScore = tuple[float, float]
"""One example's score in percent, and its weight in the mean."""

_FOLD_COUNT = 5
NO_PRETRAINING = "none"
"""The control condition."""


def predict_majority_class(
    train_pairs: Sequence[LabelledPair], evaluation_pairs: Sequence[LabelledPair]
) -> list[Detection]:
    """Predict the most frequent verdict of `train_pairs`, and no changes, for every pair."""
    verdict = 2 * sum(pair.paraphrase for pair in train_pairs) >= len(train_pairs)
    return [
        Detection(pair.text1, pair.text2, verdict, float(verdict), ()) for pair in evaluation_pairs
    ]


def compute_accuracy(
    etpc_rows: Sequence[Row], predictions: Sequence[Detection | None], level: str
) -> tuple[float | None, int]:
    """Return the `score_etpc` accuracy at `level`, and the number of pairs that it covers."""
    estimate = score_etpc(etpc_rows, predictions, resamples=0).get(f"{level}_accuracy")
    return (estimate.value, estimate.count) if estimate else (None, 0)


def score_verdicts(
    pairs: Sequence[LabelledPair], predictions: Sequence[Detection | None]
) -> MetricValues:
    """Return the accuracy and F1 of the binary paraphrase verdicts."""
    estimates = score_labelled(pairs, predictions, resamples=0)
    return {name: estimates[f"binary_{name}"].value for name in ("accuracy", "f1")}


def refit_verdicts(
    pairs: Sequence[LabelledPair], predictions: Sequence[Detection | None]
) -> list[Detection | None]:
    """Return verdicts without changes, from a cross-validated threshold on the scores.

    Each fold uses the threshold that is most accurate on the other folds.
    """
    scores = np.array([prediction.score if prediction else np.nan for prediction in predictions])
    labels = np.array([pair.paraphrase for pair in pairs])
    folds = np.arange(len(pairs)) % _FOLD_COUNT
    verdicts = np.zeros(len(pairs), bool)
    for fold in range(_FOLD_COUNT):
        is_fitted = (folds != fold) & ~np.isnan(scores)
        thresholds = [0.5, *np.unique(scores[is_fitted]), np.inf]
        correct_counts = [np.sum(((scores >= t) == labels)[is_fitted]) for t in thresholds]
        verdicts[folds == fold] = scores[folds == fold] >= thresholds[np.argmax(correct_counts)]
    return [
        prediction and Detection(pair.text1, pair.text2, bool(verdict), prediction.score, ())
        for pair, prediction, verdict in zip(pairs, predictions, verdicts, strict=True)
    ]


def estimate_paired_gain(
    system_scores: Sequence[Mapping[str, WeightedScore]],
    control_scores: Sequence[Mapping[str, WeightedScore]],
) -> dict[str, MetricEstimate]:
    """Return each metric's difference of weighted means, with a paired bootstrap interval."""
    names = dict.fromkeys(name for scores in system_scores for name in scores)
    example_counts = []
    for example_scores in zip(system_scores, control_scores, strict=True):
        counts: MetricCounts = defaultdict(int)
        for side, scores in zip(("system", "control"), example_scores, strict=True):
            for name, (score, weight) in scores.items():
                counts[f"{side} {name}"] = weight * score / 100
                counts[f"{side} {name} weight"] = weight
        example_counts.append(counts)

    def compute_gain(totals: MetricCounts, name: str) -> MetricValue:
        (system_mean, weight), (control_mean, _) = (
            compute_fraction(totals[f"{side} {name}"], totals[f"{side} {name} weight"])
            for side in ("system", "control")
        )
        return system_mean - control_mean, weight

    return bootstrap_metrics(
        example_counts, lambda totals: {name: compute_gain(totals, name) for name in names}
    )


def score_rewrites(pairs: Sequence[LabelledPair], outputs: Sequence[str]) -> MetricValues:
    """Return BLEU and ROUGE of `outputs`, with each pair's `text2` as the reference."""
    return TextMetrics()([(text, pair.text2) for text, pair in zip(outputs, pairs, strict=True)])


def summarize_trials(trials: Sequence[Row]) -> list[Row]:
    """Average each metric over seeds, and compute the gain over the control, paired by seed.

    `types` also gets its gain over `pairs`, which isolates the effect of the type labels.
    """
    values: dict[tuple[str, str], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for trial in trials:
        for metric in (column for column in trial if column not in ("task", "prior", "seed")):
            values[trial["task"], metric][trial["prior"]].append(trial[metric])
    rows = []
    for (task, metric), scores_by_condition in values.items():
        for condition, scores in scores_by_condition.items():
            row: Row = {"task": task, "metric": metric, "prior": condition}
            row |= zip(("mean", "low", "high"), _estimate_mean(scores), strict=True)
            if condition in get_args(Pretraining.__value__):
                gain = _estimate_gain(scores, scores_by_condition[NO_PRETRAINING])
                row |= zip(("gain", "gain low", "gain high"), gain, strict=True)
            if condition == "types" and "pairs" in scores_by_condition:
                gain = _estimate_gain(scores, scores_by_condition["pairs"])
                row |= zip(("over pairs", "over pairs low", "over pairs high"), gain, strict=True)
            rows.append(row)
    return rows


def _estimate_gain(
    scores: list[float], control_scores: list[float]
) -> tuple[float, float | None, float | None]:
    paired_scores = zip(scores, control_scores, strict=True)
    return _estimate_mean([score - control_score for score, control_score in paired_scores])


def _estimate_mean(values: list[float]) -> tuple[float, float | None, float | None]:
    """Return the mean and its 95% Student's t interval, which needs at least two values."""
    if len(values) < 2:
        return values[0], None, None
    margin = float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values))
    return mean(values), mean(values) - margin, mean(values) + margin
