"""Confusion matrices: in Weka's report, in a delimited file, or as an array."""

import re
from collections.abc import Sequence
from itertools import islice, takewhile
from typing import Any

import numpy as np

from weka_bridge import limits
from weka_bridge.data.numbers import number
from weka_bridge.data.readers import delimited_rows
from weka_bridge.data.table import tidy
from weka_bridge.scoring.entries import Entry
from weka_metrics.errors import InputError
from weka_metrics.predictions import Predictions

_WEKA_ROW = re.compile(r"\s*([\d.\s]+?)\s*\|\s*[a-z]+ = (.*?)\s*")


def is_matrix(source: Any) -> bool:
    """Whether an object is a square of numbers, or a DataFrame with the same labels both ways."""
    if hasattr(source, "columns"):
        return len(source) > 1 and set(source.columns) == set(source.index)
    if isinstance(source, list | tuple):
        return (
            bool(source)
            and isinstance(source[0], list | tuple | np.ndarray)
            and np.ndim(source[0]) == 1
        )
    return isinstance(source, np.ndarray)


def from_object(source: Any) -> Entry:
    if hasattr(source, "columns"):
        return _entry(
            source[source.index].to_numpy(), [*map(str, source.index)], "matrix", "The matrix"
        )
    return _entry(source, None, "matrix", "The matrix")


def from_text(text: str, name: str, where: str) -> Entry | None:
    """The matrix in a text, if that is what the text holds."""
    *before, last = text.split("<-- classified as")
    if before:
        rows = list(takewhile(bool, map(_WEKA_ROW.fullmatch, last.strip("\r\n").splitlines())))
        entry = _entry(
            [row[1].split() for row in rows if row], [row[2] for row in rows if row], name, where
        )
        entry.notes += [f"{name} has {len(before)} matrices; the last is read."] * (len(before) > 1)
        return entry
    filled = (
        [*map(tidy, cells)] for _, cells in delimited_rows(text, where) if "".join(cells).strip()
    )
    top = next(filled, [])
    grid = list(islice(filled, len(top) + 1))
    if len(top) < 2 or any(len(row) != len(top) for row in grid):
        return None
    sides, k = [row[0] for row in grid], len(top)
    if (
        sorted(sides) == sorted(top[1:])
        and _all_numbers(row[1:] for row in grid)
        and number(top[0]) is None
    ):
        return _entry(
            [[row[top.index(label, 1)] for label in sides] for row in grid], sides, name, where
        )
    if len(grid) == k - 1 and _all_numbers([top, *grid]):
        return _entry([top, *grid], None, name, where)
    return None


def _all_numbers(rows: Any) -> bool:
    return all(number(cell) is not None for row in rows for cell in row)


def _entry(cells: Any, labels: Sequence[str] | None, name: str, where: str) -> Entry:
    try:
        matrix = np.array(cells, np.float64)
    except (TypeError, ValueError):
        matrix = np.zeros(0)
    square = matrix.ndim == 2 and matrix.shape[0] == matrix.shape[1] > 1
    if not (square and np.isfinite(matrix).all() and matrix.min() >= 0 and matrix.any()):
        raise InputError(f"{where} is not a confusion matrix: a square of counts, none negative.")
    limits.check(where, len(matrix), limits.CLASSES, "classes")
    names = tuple(labels or map(str, range(1, len(matrix) + 1)))
    note = f"{name} is read as a confusion matrix with the true classes in rows."
    return Entry(name, [Predictions.from_confusion(names, matrix)], source=name, notes=[note])
