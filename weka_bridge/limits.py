"""The largest input that is taken. Anything larger is refused before it costs time or memory."""

from collections.abc import Callable

from weka_metrics.arrays import Floats
from weka_metrics.errors import InputError

FILE_BYTES = 4 * 10**9
"""After decompression."""
CELLS = 500_000_000
"""Rows × columns, or of sparse data the values that are not zero; and rows × classes."""
CELL_CHARACTERS = 100_000_000
"""In one cell of delimited text."""
SPARSE_COLUMNS = 2_000_000
SHEET_CELLS = 50_000_000
"""In the rectangle from a sheet's first cell to its last."""
CLASSES = 5_000
WEIGHT = 1e30
"""And its inverse. The metrics multiply up to four sums of weights."""


def check(where: str, amount: int, limit: int, unit: str) -> None:
    """Refuse an amount that is past its limit."""
    if amount > limit:
        raise InputError(f"{where} has more than the limit of {limit:,} {unit}.")


def check_weights(weights: Floats, place: Callable[[int], str]) -> None:
    """Refuse the first weight that is neither 0 nor within the limits."""
    valid = (weights == 0) | ((weights >= 1 / WEIGHT) & (weights <= WEIGHT))
    if not valid.all():
        row = int(valid.argmin())
        raise InputError(
            f"{place(row)}: {weights[row]:g} cannot be a weight. A weight is 0, or lies from "
            f"{1 / WEIGHT:g} to {WEIGHT:g}."
        )
