"""Bootstrap confidence intervals. Counts are computed once per pair; resampling reweights them."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

DEFAULT_RESAMPLES = 1000

type MetricCounts = defaultdict[str, float]
"""Named sufficient statistics of one pair, or their totals over several pairs."""
type MetricValue = tuple[float, float]
"""A value in [0, 1] and its sample size. The value is undefined if the sample size is 0."""
type MetricFunction = Callable[[MetricCounts], Mapping[str, MetricValue]]


@dataclass(frozen=True)
class MetricEstimate:
    """A metric's value and 95% confidence interval, in percent.

    Attributes:
        value: The point estimate.
        low: The lower bound of the interval.
        high: The upper bound of the interval.
        count: The sample size, in pairs or changes.
    """

    value: float
    low: float
    high: float
    count: int


def bootstrap_metrics(
    pair_counts: Sequence[MetricCounts],
    compute_metrics: MetricFunction,
    resamples: int = DEFAULT_RESAMPLES,
    seed: int = 0,
) -> dict[str, MetricEstimate]:
    """Estimate each metric whose sample size is not 0, with a percentile interval."""
    keys = sorted({key for counts in pair_counts for key in counts})
    matrix = np.array([[counts.get(key, 0) for key in keys] for counts in pair_counts], float)
    rng = np.random.default_rng(seed)
    samples = defaultdict[str, list[float]](list)
    for _ in range(resamples if pair_counts else 0):
        weights = np.bincount(rng.integers(len(matrix), size=len(matrix)), minlength=len(matrix))
        totals = defaultdict(float, zip(keys, (weights @ matrix).tolist(), strict=True))
        for name, (value, sample_size) in compute_metrics(totals).items():
            if sample_size:
                samples[name].append(value)
    estimates = {}
    for name, (value, sample_size) in compute_metrics(sum_counts(pair_counts)).items():
        if sample_size:
            low, high = np.percentile(samples[name] or [value], (2.5, 97.5)).tolist()
            estimates[name] = MetricEstimate(100 * value, 100 * low, 100 * high, round(sample_size))
    return estimates


def sum_counts(pair_counts: Sequence[MetricCounts]) -> MetricCounts:
    """Sum with exact fractions, so that rounding is independent of the order of the pairs."""
    totals: MetricCounts = defaultdict(int)
    for counts in pair_counts:
        for key, value in counts.items():
            totals[key] += Fraction(value) if isinstance(value, float) else value
    return totals


def compute_fraction(numerator: float, denominator: float) -> MetricValue:
    return float(numerator / denominator) if denominator else 0.0, denominator


def count_decision(counts: MetricCounts, name: str, gold: bool, predicted: bool) -> None:
    """Add one binary decision to the counts that `compute_f1` reads for `name`."""
    counts[f"{name} gold"] += gold
    counts[f"{name} predicted"] += predicted
    counts[f"{name} true positives"] += gold and predicted


def compute_f1(totals: MetricCounts, name: str) -> float:
    denominator = totals[f"{name} gold"] + totals[f"{name} predicted"]
    f1, _ = compute_fraction(2 * totals[f"{name} true positives"], denominator)
    return f1
