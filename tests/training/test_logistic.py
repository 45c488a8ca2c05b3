import pytest

from paratypes.training.logistic import fit_logistic_regression


def test_fit_logistic_regression_treats_sample_weight_as_repetition():
    positive, negative, outlier = ([1.0], True), ([-1.0], False), ([2.0], False)
    weighted = fit_logistic_regression([positive, negative, outlier], (0.0, 0.0), [3, 1, 1])
    repeated = fit_logistic_regression([*[positive] * 3, negative, outlier], (0.0, 0.0))
    assert weighted == pytest.approx(repeated)
    assert weighted != fit_logistic_regression([positive, negative, outlier], (0.0, 0.0))
