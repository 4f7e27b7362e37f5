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
NO_TEST = "none"
_ROWS_AT_ONCE = 100_000


def usual_test(repeats: int) -> str:
    """The test that predictions get when nothing else is known of their protocol."""
    return "mcnemar" if repeats == 1 else "corrected_t"


def _needs_protocol(run: Run) -> bool:
    """Whether the usual columns would lead `score` to another test than the run's own."""
    for problem in run.problems:
        for cell in list(problem.cells.values())[:1]:
            first = cell.repeats[0]
            if problem.test != usual_test(len(cell.repeats)):
                return True
            on_other_folds = (first.fold.max() - 1) * len(first.fold)
            sizes = first.train_sizes
            if (
                problem.test == "corrected_t"
                and sizes is not None
                and sizes.sum() != on_other_folds
            ):
                return True
    return False


def header(run: Run) -> list[str]:
    """The fixed columns, then a probability for each label of any data set."""
    labels = dict.fromkeys(label for problem in run.problems for label in problem.labels)
    protocol = ["n_train", "verdict_test"] * _needs_protocol(run)
    return [*COLUMNS, *(PROBABILITY_PREFIX + label for label in labels), *protocol]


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
            if p.train_sizes is not None:
                columns["n_train"] = p.train_sizes[p.fold - 1]
            test = np.array(problem.test or NO_TEST, object)
            yield columns | {"verdict_test": np.broadcast_to(test, len(p.row))}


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
