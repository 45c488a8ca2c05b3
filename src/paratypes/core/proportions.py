"""Confidence intervals and a significance test for proportions."""

from dataclasses import dataclass
from math import exp, fsum, lgamma, log, sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Rate:
    """A proportion, with its 95% Wilson score interval.

    Attributes:
        count: The numerator.
        value: The proportion, from 0 to 1.
        low: The lower bound of the interval.
        high: The upper bound of the interval.
    """

    count: int
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class RateDifference:
    """A system's rate minus a baseline's, on the same inputs, with its 95% Agresti-Min interval.

    Attributes:
        pairs: The number of inputs that have a result from both.
        only_system: The number of those inputs that count only toward the system's rate.
        only_baseline: The number that count only toward the baseline's.
        value: The difference, from -1 to 1.
        low: The lower bound of the interval.
        high: The upper bound of the interval.
        p_value: The two-sided p-value of McNemar's exact test.
    """

    pairs: int
    only_system: int
    only_baseline: int
    value: float
    low: float
    high: float
    p_value: float


def estimate_rate(count: int, total: int) -> Rate:
    center = (count + _Z**2 / 2) / (total + _Z**2)
    margin = _Z * sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    value = count / total
    return Rate(count, value, *_clip_interval(value, center, margin, minimum=0.0))


def estimate_difference(only_system: int, only_baseline: int, total: int) -> RateDifference:
    """Estimate a paired difference from the counts of discordant inputs among `total`."""
    net_count, discordant_count = only_system - only_baseline, only_system + only_baseline
    # Agresti and Min (2005): the Wald interval after adding 0.5 to each cell of the 2 x 2 table.
    margin = _Z * sqrt(discordant_count + 1 - net_count**2 / (total + 2)) / (total + 2)
    value = net_count / total
    interval = _clip_interval(value, net_count / (total + 2), margin, minimum=-1.0)
    p_value = _compute_sign_test(min(only_system, only_baseline), discordant_count)
    return RateDifference(total, only_system, only_baseline, value, *interval, p_value)


def _clip_interval(
    value: float, center: float, margin: float, minimum: float
) -> tuple[float, float]:
    """Return `center` ± `margin`, extended to include `value` and clipped to [`minimum`, 1]."""
    return max(minimum, min(value, center - margin)), min(1.0, max(value, center + margin))


def _compute_sign_test(smaller_count: int, total: int) -> float:
    """Sum both binomial tails, in logarithms because the coefficients overflow a float."""
    log_scale = lgamma(total + 1) - total * log(2)
    tail = fsum(
        exp(log_scale - lgamma(count + 1) - lgamma(total - count + 1))
        for count in range(smaller_count + 1)
    )
    return min(1.0, 2 * tail)
