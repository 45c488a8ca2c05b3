"""Evaluate a detector and the word-diff baseline on all metrics that the gold data supports."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from paratypes.core.errors import InputError
from paratypes.corpora.labelled import PAIR_COLUMNS, read_labelled
from paratypes.corpora.pairs import LabelledPair
from paratypes.corpora.planted import PlantedPair, has_planted_rows, read_planted_pairs
from paratypes.detection.word_diff import detect_by_word_diff
from paratypes.evaluation.bootstrap import DEFAULT_RESAMPLES, MetricEstimate
from paratypes.evaluation.etpc import run_word_diff_baseline, score_etpc
from paratypes.evaluation.labelled import score_labelled
from paratypes.evaluation.meaning import score_meaning
from paratypes.io import Row, read_rows
from paratypes.results import Detection


@dataclass(frozen=True)
class GoldData:
    pairs: list[LabelledPair]
    etpc_rows: list[Row]
    """The same pairs with ETPC's tokens and type ids. Empty unless every pair is from ETPC."""
    planted_pairs: Sequence[PlantedPair] = ()
    """The same pairs with their planted errors. Empty unless the rows have `kind` and `span2`."""

    @classmethod
    def from_path(cls, path: Path) -> Self:
        if has_planted_rows(path):
            planted_pairs = list(read_planted_pairs(path))
            return cls([planted.pair for planted in planted_pairs], [], planted_pairs)
        pairs = list(read_labelled(path))
        if any(pair.types is None for pair in pairs):
            return cls(pairs, [])
        if not path.is_file():
            raise InputError(f"{path} must be a file, not a pipe: ETPC rows are read twice")
        rows = read_rows(path, PAIR_COLUMNS)
        return cls(pairs, [row for row in rows if not isinstance(row, InputError)])


@dataclass(frozen=True)
class DetectorReport:
    pair_count: int
    failure_count: int
    metrics: dict[str, MetricEstimate]
    """Per-type metrics have names such as `type_f1/synonym`."""
    baseline: dict[str, float]
    """The word-diff baseline's value for each metric, in percent."""

    def to_dict(self) -> dict[str, Any]:
        metrics = self.metrics.items()
        return {
            "pairs": self.pair_count,
            "failed": self.failure_count,
            **{name: round(metric.value, 1) for name, metric in metrics},
            "intervals": {
                name: [round(metric.low, 1), round(metric.high, 1)] for name, metric in metrics
            },
            "counts": {name: metric.count for name, metric in metrics},
            "baseline": {name: round(value, 1) for name, value in self.baseline.items()},
        }


def evaluate_detector(
    gold: GoldData,
    predictions: Sequence[Detection | None],
    resamples: int = DEFAULT_RESAMPLES,
    seed: int = 0,
) -> DetectorReport:
    """Score one prediction per gold pair. `None` is a failed prediction and counts as incorrect."""
    baseline_predictions = list(map(run_word_diff_baseline, gold.etpc_rows)) or [
        detect_by_word_diff(pair.text1, pair.text2) for pair in gold.pairs
    ]
    baseline = {
        name: metric.value
        for name, metric in _score_predictions(gold, baseline_predictions, 0, seed).items()
        if "calibration" not in name  # the baseline does not output probabilities
    }
    failure_count = sum(prediction is None for prediction in predictions)
    metrics = _score_predictions(gold, predictions, resamples, seed)
    return DetectorReport(len(gold.pairs), failure_count, metrics, baseline)


def _score_predictions(
    gold: GoldData, predictions: Sequence[Detection | None], resamples: int, seed: int
) -> dict[str, MetricEstimate]:
    metrics = score_etpc(gold.etpc_rows, predictions, resamples, seed) if gold.etpc_rows else {}
    if gold.planted_pairs:
        metrics |= score_meaning(gold.planted_pairs, predictions, resamples, seed)
    return metrics | score_labelled(gold.pairs, predictions, resamples, seed)
