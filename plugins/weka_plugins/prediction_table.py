"""A run's predictions as one long table."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from weka_metrics.errors import InputError
from weka_metrics.run import Run
from weka_plugins.data_formats import csv_cell, csv_lines

COLUMNS = ("dataset", "classifier", "repeat", "fold", "row", "actual", "predicted", "weight")
PROBABILITY_PREFIX = "p_"
_ROWS_AT_ONCE = 100_000


def header(run: Run) -> list[str]:
    """The fixed columns, then a probability for each label of any data set."""
    labels = (label for problem in run.problems for label in problem.labels)
    return [*COLUMNS, *(PROBABILITY_PREFIX + label for label in dict.fromkeys(labels))]


def pieces(run: Run, text: Callable[[str], str] = str) -> Iterator[dict[str, NDArray[Any]]]:
    """The columns for one cell and repeat at a time. `text` is applied to each name and label."""
    for problem, cell in run.cells():
        labels = np.array([*map(text, problem.labels), None], object)
        for repeat, p in enumerate(cell.repeats, 1):
            if p.tallied:
                raise InputError(f"{cell.classifier} is a confusion matrix, which has no rows.")
            named = [np.array(text(name), object) for name in (problem.name, cell.classifier)]
            same = [np.broadcast_to(value, len(p.row)) for value in (*named, np.array(repeat))]
            own = [p.fold, p.row, labels[p.actual], labels[p.predicted], p.weight]
            columns = dict(zip(COLUMNS, [*same, *own], strict=True))
            if p.probabilities is not None:
                names = (PROBABILITY_PREFIX + label for label in problem.labels)
                columns.update(zip(names, p.probabilities.T, strict=True))
            yield columns


def csv_parts(run: Run) -> Iterator[str]:
    """The table as CSV, in parts of bounded size."""
    names = header(run)
    yield csv_lines([names])
    for columns in pieces(run, csv_cell):
        for start in range(0, len(columns["row"]), _ROWS_AT_ONCE):
            part = {
                n: column[start : start + _ROWS_AT_ONCE].tolist() for n, column in columns.items()
            }
            blank = [""] * len(part["row"])
            yield csv_lines(zip(*(part.get(name, blank) for name in names), strict=True))
