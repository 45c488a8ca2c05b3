"""L2-regularized logistic regression.

The solver uses only NumPy, because SciPy is not a dependency of the train extra.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from paratypes.core.logits import sigmoid

type LabelledFeatures = tuple[Sequence[float], bool]

_ITERATION_COUNT = 500


def fit_logistic_regression(
    samples: Sequence[LabelledFeatures], prior: tuple[float, ...], sample_weights: ArrayLike = 1.0
) -> tuple[float, ...]:
    """Return one weight per feature and then the intercept, rounded to 4 decimals.

    The L2 penalty is centred on `prior`, so with few `samples` the weights stay close to it.
    """
    design = np.array([[*features, 1.0] for features, _ in samples]).reshape(-1, len(prior))
    labels = np.array([label for _, label in samples], float)
    weighted_design = design.T * np.asarray(sample_weights)
    # Newton steps with this upper bound on the Hessian are shorter, but never overshoot.
    hessian_bound = weighted_design @ design / 4 + np.eye(len(prior))
    weights = np.array(prior)
    for _ in range(_ITERATION_COUNT):
        residuals = sigmoid(design @ weights) - labels
        weights -= np.linalg.solve(hessian_bound, weighted_design @ residuals + weights - prior)
    return tuple(weights.round(4).tolist())
