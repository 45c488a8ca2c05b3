import numpy as np
import pytest
from scipy.stats import spearmanr

from paratypes.experiments.analysis.correlation import compute_correlations


def test_compute_correlations_equals_spearman_correlation_of_histograms():
    rng = np.random.default_rng(0)
    values = np.concatenate([rng.beta(2, 5, 600), rng.beta(5, 2, 300)])
    postings = {"low": range(300), "also low": range(300, 600), "high": range(600, 900)}
    result = compute_correlations(values[:, None], postings, bin_count=10, shuffle_count=20, seed=0)
    bin_edges = np.histogram_bin_edges(values, 10)
    histograms = [np.histogram(values[indices], bin_edges)[0] for indices in postings.values()]
    assert result.raw == pytest.approx(spearmanr(histograms, axis=1).statistic)
    assert result.raw[0, 1] > 0.8 > 0 > result.raw[0, 2]
    standardised = result.standardised[np.triu_indices(3, 1)]
    assert (standardised.mean(), standardised.std()) == pytest.approx((0, 1))
    summary = result.compute_summary()
    assert summary["mean"] < summary["shuffled 2.5%"]
