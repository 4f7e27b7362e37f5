"""Confusion matrices: in Weka's report, in a delimited file, or as an array."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice, takewhile
from typing import Any

import numpy as np

from weka_bridge import limits
from weka_bridge.data.numbers import number
from weka_bridge.data.raw import tidy
from weka_bridge.data.reading.delimited import delimited_rows
from weka_bridge.results.elsewhere.submissions import Submission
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


def from_object(source: Any) -> Submission:
    if not hasattr(source, "columns"):
        return _submission(source, None, "matrix", "The matrix")
    cells, labels = source[source.index].to_numpy(), [*map(str, source.index)]
    return _submission(cells, labels, "matrix", "The matrix", corner=str(source.index.name))


def from_text(text: str, name: str, where: str, separator: str | None) -> Submission | None:
    """The matrix in delimited text, if that is what the text holds."""
    return from_rows((cells for _, cells in delimited_rows(text, where, separator)), name, where)


def from_report(text: str, name: str, where: str) -> Submission | None:
    """The last matrix in Weka's report."""
    *before, last = text.split("<-- classified as")
    if not before:
        return None
    matches = takewhile(bool, map(_WEKA_ROW.fullmatch, last.strip("\n").splitlines()))
    rows = [row for row in matches if row]
    cells, labels = [row[1].split() for row in rows], [row[2] for row in rows]
    return _submission(cells, labels, name, where, may_have_totals=False)


def from_rows(rows: Iterable[Sequence[str]], name: str, where: str) -> Submission | None:
    """The matrix in rows of text: a square of numbers, bare or labelled along both sides."""
    filled = (_trimmed(cells) for cells in rows if "".join(cells).strip())
    top = next((row for row in filled if len(row) > 1), [])  # A lone cell is a title.
    grid = list(islice(filled, len(top) + 1))
    if len(top) < 2 or any(len(row) != len(top) for row in grid):
        return None
    sides = [row[0] for row in grid]
    fold: Callable[[str], str] = str if sorted(sides) == sorted(top[1:]) else str.casefold
    heads = [*map(fold, top)]
    labelled = sorted(map(fold, sides)) == sorted(heads[1:]) and number(top[0]) is None
    cells = (
        [[row[heads.index(fold(n), 1)] for n in sides] for row in grid]
        if labelled
        else [top, *grid]
    )
    flat = [*row for row in cells]
    if len(cells) != len(cells[0]) or any(number(cell) is None for cell in flat):
        return None
    if grouped := next(
        (cell for cell in flat if re.fullmatch(r"[1-9]\d*([.,]\d{3})+", cell)), None
    ):
        raise InputError(f"{where}: '{grouped}' is ambiguous. Write counts without separators.")
    counts = [[number(cell) for cell in row] for row in cells]
    return _submission(counts, sides if labelled else None, name, where, corner=top[0])


def _trimmed(cells: Sequence[str]) -> list[str]:
    row = [*map(tidy, cells)]
    while row and not row[-1]:
        row.pop()
    return row


def _submission(
    cells: Any,
    labels: Sequence[str] | None,
    name: str,
    where: str,
    corner: str = "",
    *,
    may_have_totals: bool = True,
) -> Submission:
    try:
        matrix = np.array(cells, np.float64)
    except TypeError, ValueError:
        matrix = np.zeros(0)
    square = matrix.ndim == 2 and matrix.shape[0] == matrix.shape[1] > 1
    if not (square and np.isfinite(matrix).all() and matrix.min() >= 0 and matrix.any()):
        raise InputError(
            f"{where} is not a confusion matrix: a square of counts, none negative. "
            "Give predictions as a table with a true column and a column per classifier."
        )
    limits.check(where, len(matrix), limits.CLASSES, "classes")
    names = tuple(labels or map(str, range(1, len(matrix) + 1)))
    by_prediction = corner.casefold().startswith("pred")
    told = f"read {name} as a confusion matrix, with the true classes in "
    notes = [told + ("columns." if by_prediction else "rows.")]
    sums = [matrix[:-1].sum(axis=0), matrix[:, :-1].sum(axis=1)]
    if may_have_totals and len(matrix) > 2 and np.allclose(sums, [matrix[-1], matrix[:, -1]]):
        matrix, names = matrix[:-1, :-1], names[:-1]
        notes.append(f"left out the last row and column of {name}, which are totals.")
    if (matrix % 1).any():
        notes.append(f"{name} holds fractions. If they are rates, n and the class sizes are lost.")
    predictions = Predictions.from_confusion(names, matrix.T if by_prediction else matrix)
    return Submission(name, [predictions], source=name, notes=notes)
