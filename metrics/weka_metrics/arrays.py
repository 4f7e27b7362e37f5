"""Array types, and arithmetic that behaves as Java's does."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Outcomes = NDArray[Any]
"""By row, the index of a class, or for a numeric target the number as a float."""


def ratio(numerator: ArrayLike, denominator: ArrayLike) -> Floats:
    """Division in which 0/0 is quietly NaN: Weka's "undefined"."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.asarray(numerator) / np.asarray(denominator), dtype=np.float64)


def running_sum(values: Floats) -> Floats:
    """Sum the last axis from left to right, so that a figure on a rounding edge falls as Weka's."""
    if not values.shape[-1]:
        return np.zeros(values.shape[:-1])
    return np.cumsum(values, axis=-1)[..., -1]


def sums_by(keys: Ints, values: Floats, size: int) -> Floats:
    """The sum of the values for each key below `size`. Leading axes hold a stack of such sums."""
    if keys.ndim == values.ndim == 1:
        return np.asarray(np.bincount(keys, values, size), np.float64)
    keys, values = np.broadcast_arrays(keys, values)
    places = keys + size * np.arange(len(keys))[:, None]
    return sums_by(places.ravel(), values.ravel(), size * len(keys)).reshape(len(keys), size)
