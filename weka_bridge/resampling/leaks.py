"""Test rows that the classifier has already seen in training."""

from itertools import chain
from typing import Any

import numpy as np

from weka_bridge.data.dataset import Dataset
from weka_bridge.resampling.protocols import Resampling
from weka_metrics.arrays import Ints, Outcomes
from weka_metrics.predictions import is_known
from weka_metrics.spelling import as_typed

_WORTH_A_NOTE = 0.05


def leak_note(data: Dataset, actual: Outcomes, resampling: Resampling) -> str | None:
    """A note, if many rows of the first repeat have a copy, class and all, among their training."""
    if resampling.design.tested == "training":
        return None
    _, kind, copies = np.unique(_row_hashes(data, actual), return_inverse=True, return_counts=True)
    if len(copies) == len(kind):
        return None
    seen = tested = 0
    for split in resampling.draws[0]():
        rows = split.test[is_known(actual[split.test])]
        if len(split.order) == len(kind):  # All other rows train, so the test rows tell enough.
            _, own, inside = np.unique(kind[rows], return_inverse=True, return_counts=True)
            seen += int((copies[kind[rows]] > inside[own]).sum())
        else:
            seen += int(np.isin(kind[rows], kind[split.train]).sum())
        tested += len(rows)
    if seen <= _WORTH_A_NOTE * tested:
        return None
    return (
        f"{seen} of {tested} tested rows also occur among the rows trained on, which favours "
        "classifiers that memorise. If they are copies and not separate cases, remove them; "
        f"within one file, {as_typed(distinct=True)} does that."
    )


def is_training_set(data: Dataset, actual: Outcomes, trained: int) -> bool:
    """Whether the test rows, which follow so many training rows, are just those rows again."""
    if len(data) != 2 * trained:
        return False
    training, test = np.sort(_row_hashes(data, actual).reshape(2, trained))
    return np.array_equal(training, test)


def _row_hashes(data: Dataset, actual: Outcomes) -> Ints:
    """Sorting one number a row is far quicker than sorting whole rows."""
    hashes = np.zeros(len(actual), np.uint64)
    if data.sparse:
        stored = data.values
        cells = _mixed(_mixed(np.zeros(stored.nnz, np.uint64), stored.indices), stored.data)
        hashes = np.diff(np.r_[np.uint64(0), cells.cumsum()][stored.indptr])
    for column in chain([actual], [] if data.sparse else data.values.T):
        hashes = _mixed(hashes, column)
    return hashes


def _mixed(hashes: Any, values: Any) -> Any:
    bits = np.fmin(values + 0.0, np.inf).view(np.uint64)  # One zero, and infinity for any NaN.
    hashes = (hashes ^ bits ^ (bits >> 32)) * np.uint64(0x9E3779B97F4A7C15)
    return hashes ^ (hashes >> 29)
