"""Conversions between probabilities and logits."""

from typing import SupportsFloat

import numpy as np
from numpy.typing import ArrayLike, NDArray


def sigmoid(logits: ArrayLike) -> NDArray[np.float64]:
    """Convert `logits` to probabilities without overflow."""
    return np.asarray(0.5 + 0.5 * np.tanh(np.divide(logits, 2)))


def logit(probability: SupportsFloat) -> float:
    """Return the log-odds of `probability`, which is clipped so that the result is finite."""
    clipped_probability = np.clip(float(probability), 0.002, 0.998)
    return float(np.log(clipped_probability / (1 - clipped_probability)))
