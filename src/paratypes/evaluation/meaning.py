"""Metrics for pairs with planted errors: whether each error is detected, and where."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from statistics import fmean

from paratypes.core.spans import Span
from paratypes.corpora.planted import PARAPHRASE_KINDS, PlantedPair
from paratypes.evaluation.bootstrap import (
    DEFAULT_RESAMPLES,
    MetricCounts,
    MetricEstimate,
    MetricValue,
    bootstrap_metrics,
    compute_fraction,
)
from paratypes.results import Change, Detection

MAX_EXCESS_CHARACTERS = 40
"""A change that locates a planted span is at most this much wider than the span."""

_RESERVED_KINDS = frozenset({*PARAPHRASE_KINDS, "added", "omitted", "faulty-passage"})
"""Every other `kind` is an error class."""


def score_meaning(
    gold: Sequence[PlantedPair],
    predictions: Sequence[Detection | None],
    resamples: int = DEFAULT_RESAMPLES,
    seed: int = 0,
) -> dict[str, MetricEstimate]:
    """Compute the planted-error metrics with bootstrap confidence intervals.

    Args:
        gold: The pairs, as from `read_planted_pairs`.
        predictions: One detection per pair. `None` is a failed prediction: it counts as incorrect
            for every metric.
        resamples: The number of bootstrap resamples. With 0, each interval equals its value.
        seed: The random seed for resampling.

    Returns:
        Estimates by metric name, such as `cleared` or `caught/negation`. Metrics with a sample
        size of 0 are omitted.

    Raises:
        ValueError: If `gold` and `predictions` differ in length.
    """
    pair_counts = [
        _count_pair(planted, prediction)
        for planted, prediction in zip(gold, predictions, strict=True)
    ]
    error_classes = sorted({planted.kind for planted in gold} - _RESERVED_KINDS)
    return bootstrap_metrics(pair_counts, partial(_compute_metrics, error_classes), resamples, seed)


def _compute_metrics(error_classes: list[str], totals: MetricCounts) -> dict[str, MetricValue]:
    def compute_rate(check: str, *kinds: str) -> MetricValue:
        """Macro-average the pass rate of `check` over those of `kinds` that have rows."""
        rates = [
            compute_fraction(totals[f"passed {check} {kind}"], row_count)
            for kind in kinds
            if (row_count := totals[f"rows {check} {kind}"])
        ]
        return fmean([rate for rate, _ in rates] or [0]), sum(count for _, count in rates)

    return {
        "caught": compute_rate("verdict", *error_classes),
        "cleared": compute_rate("verdict", "same"),
        "located": compute_rate("located", *error_classes),
        "located_alone": compute_rate("located_alone", *error_classes),
        "additions": compute_rate("addition", "added"),
        "omissions": compute_rate("omission", "omitted"),
        "quiet": compute_rate("no_effect", "same"),
        "passages_caught": compute_rate("verdict", "faulty-passage"),
        "passages_cleared": compute_rate("verdict", "same-passage"),
    } | {f"caught/{kind}": compute_rate("verdict", kind) for kind in error_classes}


def _count_pair(planted: PlantedPair, prediction: Detection | None) -> MetricCounts:
    changes = prediction.changes if prediction else ()
    is_paraphrase = planted.kind in PARAPHRASE_KINDS
    checks = {
        "verdict": prediction is not None and prediction.paraphrase == is_paraphrase,
        "no_effect": prediction is not None and all(change.effect == "none" for change in changes),
        "omission": any(change.effect == "omits" for change in changes),
    }
    if planted.span2 is not None:
        matches = [change for change in changes if _locates_span(change, planted.span2)]
        is_located = any(not change.preserves_meaning for change in matches)
        breaking_count = sum(not change.preserves_meaning for change in changes)
        checks |= {
            "located": is_located,
            "located_alone": is_located and breaking_count == 1,
            "addition": any(change.effect in ("adds", "alters") for change in matches),
        }
    counts: MetricCounts = defaultdict(int)
    for check, is_passed in checks.items():
        counts[f"rows {check} {planted.kind}"] = 1
        counts[f"passed {check} {planted.kind}"] = is_passed
    return counts


def _locates_span(change: Change, span2: Span) -> bool:
    """Return whether `change` overlaps `span2`, within `MAX_EXCESS_CHARACTERS` of its width."""
    planted_start, planted_end = span2
    excess = sum(end - start for start, end in change.spans2) - (planted_end - planted_start)
    return excess <= MAX_EXCESS_CHARACTERS and any(
        start < planted_end and planted_start < end for start, end in change.spans2
    )
