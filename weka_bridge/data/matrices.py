"""Rows by columns, dense or sparse. scipy is loaded only where some data is sparse."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

import numpy as np
lazy from scipy.sparse import csr_array, hstack, vstack

from weka_bridge import limits
from weka_metrics.arrays import Floats

Matrix = Any
"""An array of floats, or scipy's `csr_array` with sorted indices and no stored zeros."""


def is_sparse(values: Matrix) -> bool:
    return not isinstance(values, np.ndarray)


def sparse(values: Any, shape: tuple[int, int] | None = None) -> Matrix:
    """From anything that `csr_array` takes."""
    matrix = csr_array(values, shape, np.float64, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix


def dense(values: Matrix, where: str) -> Floats:
    """`where` says who needs it so, in case it is too large."""
    if not is_sparse(values):
        return np.asarray(values)
    limits.check(where, values.shape[0] * values.shape[1], limits.CELLS, "cells")
    return np.asarray(values.toarray())


def like(values: Matrix, model: Matrix, where: str) -> Matrix:
    return sparse(values) if is_sparse(model) else dense(values, where)


def one_above_another(upper: Matrix, lower: Matrix) -> Matrix:
    """In the form of the upper one."""
    if not is_sparse(upper):
        return np.concatenate([upper, dense(lower, "The test set")])
    return vstack([upper, sparse(lower)], "csr")


def side_by_side(parts: Sequence[Matrix], form: Literal["csr", "csc"] = "csr") -> Matrix:
    """Sparse, in this form of scipy's, if any part is."""
    if not any(map(is_sparse, parts)):
        return np.hstack(parts)
    return hstack(
        [part if is_sparse(part) else sparse(part).asformat(form) for part in parts], form
    )


def as_numbers(values: Matrix) -> Floats:
    """The whole matrix as one flat array, which `from_numbers` undoes."""
    parts = [values.indptr, values.indices, values.data] if is_sparse(values) else [values.ravel()]
    return np.concatenate(parts, dtype=np.float64)


def from_numbers(numbers: Floats, shape: tuple[int, int], *, is_sparse: bool) -> Matrix:
    if not is_sparse:
        return numbers.reshape(shape)
    starts, (indices, data) = numbers[: shape[0] + 1], np.split(numbers[shape[0] + 1 :], 2)
    return sparse((data, indices.astype(np.int32), starts.astype(np.int32)), shape)


def stored_by_row(values: Matrix) -> Iterator[tuple[Any, Floats]]:
    """Of a sparse matrix, each row's columns and its values in them."""
    for start, stop in zip(values.indptr[:-1].tolist(), values.indptr[1:].tolist(), strict=True):
        yield values.indices[start:stop], values.data[start:stop]
