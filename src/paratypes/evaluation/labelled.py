"""Verdict metrics for any labelled pairs, and change metrics for pairs with gold changes."""

from collections import defaultdict
from collections.abc import Sequence

from paratypes.core.spans import spans_overlap
from paratypes.core.typology import TYPES
from paratypes.corpora.pairs import LabelledPair
from paratypes.evaluation.bootstrap import (
    DEFAULT_RESAMPLES,
    MetricCounts,
    MetricEstimate,
    MetricValue,
    bootstrap_metrics,
    compute_f1,
    compute_fraction,
    count_decision,
)
from paratypes.results import Change, Detection

CALIBRATION_BIN_COUNT = 10


def score_labelled(
    gold: Sequence[LabelledPair],
    predictions: Sequence[Detection | None],
    resamples: int = DEFAULT_RESAMPLES,
    seed: int = 0,
) -> dict[str, MetricEstimate]:
    """Compute verdict and change metrics with bootstrap confidence intervals.

    Args:
        gold: The labelled pairs, as from `read_labelled`.
        predictions: One detection per pair. `None` is a failed prediction: it counts as an
            incorrect verdict with no score and no changes.
        resamples: The number of bootstrap resamples. With 0, each interval equals its value.
        seed: The random seed for resampling.

    Returns:
        Estimates by metric name, such as `binary_accuracy` or `changes_found/synonym`. Metrics
        with a sample size of 0 are omitted.

    Raises:
        ValueError: If `gold` and `predictions` differ in length.
    """
    pair_counts = [
        _count_pair(pair, prediction) for pair, prediction in zip(gold, predictions, strict=True)
    ]
    return bootstrap_metrics(pair_counts, _compute_metrics, resamples, seed)


def match_changes(gold: Sequence[Change], predicted: Sequence[Change]) -> dict[int, int]:
    """Return a maximum bipartite matching from gold indices to predicted indices.

    Predicted changes with higher scores take precedence.
    """
    matches: dict[int, int] = {}

    def augment_matching(predicted_index: int, visited: set[int]) -> bool:
        for index, change in enumerate(gold):
            if index not in visited and _is_match(change, predicted[predicted_index]):
                visited.add(index)
                if index not in matches or augment_matching(matches[index], visited):
                    matches[index] = predicted_index
                    return True
        return False

    for predicted_index in sorted(range(len(predicted)), key=lambda index: -predicted[index].score):
        augment_matching(predicted_index, set())
    return matches


def _is_match(gold: Change, predicted: Change) -> bool:
    """Return whether the changes have the same type and overlap in either text."""
    sides = (gold.spans1, predicted.spans1), (gold.spans2, predicted.spans2)
    return gold.type == predicted.type and any(
        spans_overlap(gold_span, predicted_span)
        for gold_spans, predicted_spans in sides
        for gold_span in gold_spans
        for predicted_span in predicted_spans
    )


def _compute_metrics(totals: MetricCounts) -> dict[str, MetricValue]:
    def compute_recall(slug: str) -> MetricValue:
        return compute_fraction(totals[f"matched {slug}"], totals[f"gold {slug}"])

    return {
        "binary_accuracy": compute_fraction(totals["correct verdicts"], totals["pairs"]),
        "binary_f1": (compute_f1(totals, "paraphrase"), totals["pairs"]),
        "verdict_calibration_error": _compute_calibration_error(totals, "verdict"),
        "changes_found": compute_fraction(totals["matches"], totals["gold changes"]),
        "changes_correct": compute_fraction(totals["matches"], totals["change scores"]),
        "change_calibration_error": _compute_calibration_error(totals, "change"),
    } | {
        f"changes_found/{paraphrase_type.slug}": compute_recall(paraphrase_type.slug)
        for paraphrase_type in TYPES
    }


def _count_pair(pair: LabelledPair, prediction: Detection | None) -> MetricCounts:
    verdict = prediction.paraphrase if prediction else not pair.paraphrase
    counts: MetricCounts = defaultdict(
        int, {"pairs": 1, "correct verdicts": verdict == pair.paraphrase}
    )
    count_decision(counts, "paraphrase", pair.paraphrase, verdict)
    if prediction:
        _count_score(counts, "verdict", prediction.score, pair.paraphrase)
    if pair.changes is not None:
        predicted_changes = prediction.changes if prediction else ()
        matches = match_changes(pair.changes, predicted_changes)
        counts |= {"matches": len(matches), "gold changes": len(pair.changes)}
        for index, change in enumerate(pair.changes):
            counts[f"gold {change.type}"] += 1
            counts[f"matched {change.type}"] += index in matches
        for index, change in enumerate(predicted_changes):
            _count_score(counts, "change", change.score, index in matches.values())
    return counts


def _count_score(counts: MetricCounts, name: str, score: float, label: bool) -> None:
    """Add the residual `score - label` to the calibration bin of `score`."""
    bin_index = min(int(score * CALIBRATION_BIN_COUNT), CALIBRATION_BIN_COUNT - 1)
    counts[f"{name} scores"] += 1
    counts[f"{name} residual {bin_index}"] += score - label


def _compute_calibration_error(totals: MetricCounts, name: str) -> MetricValue:
    """Compute the expected calibration error over equal-width bins."""
    residuals = (totals[f"{name} residual {index}"] for index in range(CALIBRATION_BIN_COUNT))
    return compute_fraction(sum(map(abs, residuals)), totals[f"{name} scores"])
