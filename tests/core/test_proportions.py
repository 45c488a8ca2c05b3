import pytest
from scipy.stats import binomtest

from paratypes.core.proportions import estimate_difference, estimate_rate


@pytest.mark.parametrize(("count", "total"), [(0, 1), (3, 10), (7, 7), (12, 5000)])
def test_estimate_rate_matches_scipy(count, total):
    rate = estimate_rate(count, total)
    expected = binomtest(count, total).proportion_ci(method="wilson")
    assert (rate.low, rate.high) == pytest.approx(tuple(expected), abs=1e-12)


@pytest.mark.parametrize("counts", [(1, 1), (9, 2), (0, 6), (2400, 2600)])
def test_estimate_difference_matches_exact_binomial_test(counts):
    difference = estimate_difference(*counts, 6000)
    assert difference.p_value == pytest.approx(binomtest(counts[0], sum(counts)).pvalue)


def test_estimate_difference_adds_half_to_each_cell():
    only_system, only_baseline = 9.5 / 100, 2.5 / 100
    center = only_system - only_baseline
    margin = 1.96 * ((only_system + only_baseline - center**2) / 100) ** 0.5
    difference = estimate_difference(9, 2, 98)
    assert difference.value == 7 / 98
    expected = center - margin, center + margin
    assert (difference.low, difference.high) == pytest.approx(expected, abs=1e-5)
