"""Spearman correlations between paraphrase types.

Two types occur in different pairs, and in different numbers, so their observations cannot be
paired. Instead, each measure is divided into equal-width bins, and the histograms are correlated.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

type FloatArray = NDArray[np.float64]


@dataclass(frozen=True)
class Correlations:
    """Correlation coefficients, and their distribution under random permutation."""

    raw: FloatArray
    """The coefficients, with shape (types, types)."""
    shuffled: FloatArray
    """The coefficients after permuting the measures across pairs: (shuffles, types, types)."""

    @property
    def standardised(self) -> FloatArray:
        """The z-scores of `raw`, relative to its off-diagonal coefficients."""
        coefficients = _get_upper_triangle(self.raw)
        return (self.raw - float(coefficients.mean())) / (float(coefficients.std()) or 1.0)

    def compute_summary(self) -> dict[str, float]:
        """Return the mean and standard deviation, and the mean's permutation interval."""
        coefficients = _get_upper_triangle(self.raw)
        shuffled_means = [_get_upper_triangle(matrix).mean() for matrix in self.shuffled]
        low, high = np.percentile(shuffled_means, (2.5, 97.5))
        return {
            "mean": float(coefficients.mean()),
            "deviation": float(coefficients.std()),
            "shuffled mean": float(np.mean(shuffled_means)),
            "shuffled 2.5%": float(low),
            "shuffled 97.5%": float(high),
        }

    def get_coefficients(self, row: int, column: int) -> dict[str, float]:
        """Return the raw, standardised and mean shuffled coefficient of two types."""
        return {
            "raw": float(self.raw[row, column]),
            "standardised": float(self.standardised[row, column]),
            "shuffled": float(self.shuffled[:, row, column].mean()),
        }


def compute_correlations(
    values: FloatArray,
    row_indices_by_type: Mapping[str, Sequence[int]],
    bin_count: int,
    shuffle_count: int,
    seed: int,
) -> Correlations:
    """Correlate the types' histograms of `values`, which has the shape (pairs, measures)."""
    one_hot_bins = np.hstack([_encode_bins(column, bin_count) for column in values.T])

    def correlate_histograms(rows: FloatArray) -> FloatArray:
        histograms = [rows[list(indices)].sum(axis=0) for indices in row_indices_by_type.values()]
        return np.asarray(np.corrcoef(rankdata(histograms, axis=1)), np.float64)

    rng = np.random.default_rng(seed)
    shuffled = [correlate_histograms(rng.permutation(one_hot_bins)) for _ in range(shuffle_count)]
    return Correlations(correlate_histograms(one_hot_bins), np.array(shuffled))


def _encode_bins(values: FloatArray, bin_count: int) -> FloatArray:
    """One-hot encode each value's bin. The bins span the minimum to the maximum of `values`."""
    inner_edges = np.histogram_bin_edges(values, bin_count)[1:-1]
    return np.eye(bin_count)[np.digitize(values, inner_edges)]


def _get_upper_triangle(matrix: FloatArray) -> FloatArray:
    return matrix[np.triu_indices(len(matrix), 1)]
