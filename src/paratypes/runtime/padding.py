"""Pad arrays of different shapes into one batch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def pad_arrays(arrays: Sequence[NDArray[Any]], padding: float) -> NDArray[Any]:
    """Stack `arrays`, padding every axis to its maximum size."""
    shape = [max(sizes) for sizes in zip(*(array.shape for array in arrays), strict=True)]
    stacked = np.full((len(arrays), *shape), padding, arrays[0].dtype)
    for row, array in enumerate(arrays):
        stacked[row, ...][tuple(slice(size) for size in array.shape)] = array
    return stacked
