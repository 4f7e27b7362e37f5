"""A run's predictions as one long table."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from weka_metrics.errors import InputError
from weka_metrics.run import Run
from weka_plugins.formats.data_formats import csv_cell, csv_lines

COLUMNS = ("dataset", "classifier", "repeat", "fold", "row", "actual", "predicted", "weight")
PROBABILITY_PREFIX = "p_"
_ROWS_AT_ONCE = 100_000


def _needs_protocol(run: Run) -> bool:
    """Whether the usual columns would lead `score` to other tests than the run's own."""
    for problem in run.problems:
        for evaluation in list(problem.evaluations.values())[:1]:
            first = evaluation.repeats[0]
            on_other_folds = (first.fold.max() - 1) * len(first.fold)
            sizes, several = first.train_sizes, len(evaluation.repeats) > 1 or on_other_folds
            if problem.design.tested != "rows":
                return True
            if several and sizes is not None and sizes.sum() != on_other_folds:
                return True
    return False


def header(run: Run) -> list[str]:
    """The fixed columns, then a probability for each label of any data set."""
    run.require_predictions("The table of predictions")
    labels = dict.fromkeys(*problem.labels for problem in run.problems)
    protocol = ["n_train", "tested_on"] if _needs_protocol(run) else []
    if run.numeric:
        return [*COLUMNS, "train_mean", *protocol]
    return [*COLUMNS, *(PROBABILITY_PREFIX + label for label in labels), *protocol]


def pieces(run: Run, text: Callable[[str], str] = str) -> Iterator[dict[str, NDArray[Any]]]:
    """The columns for one repeat at a time. `text` is applied to each name and label."""
    for problem, evaluation in run.evaluations():
        labels = np.array([*map(text, problem.labels), None], object)
        for repeat, p in enumerate(evaluation.repeats, 1):
            if p.tallied:
                raise InputError(
                    f"{evaluation.classifier} is a confusion matrix, which has no rows."
                )
            named = [np.array(text(name), object) for name in (problem.name, evaluation.classifier)]
            same = [np.broadcast_to(value, len(p.row)) for value in (*named, np.array(repeat))]
            answers = (each if p.numeric else labels[each] for each in (p.actual, p.predicted))
            own = [p.fold, p.row, *answers, p.weight]
            columns = dict(zip(COLUMNS, [*same, *own], strict=True))
            if p.probabilities is not None:
                names = (PROBABILITY_PREFIX + label for label in problem.labels)
                columns.update(zip(names, p.probabilities.T, strict=True))
            if p.train_means is not None:
                columns["train_mean"] = p.train_means[p.fold - 1]
            if p.train_sizes is not None:
                columns["n_train"] = p.train_sizes[p.fold - 1]
            tested = np.array(problem.design.tested, object)
            yield columns | {"tested_on": np.broadcast_to(tested, len(p.row))}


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
