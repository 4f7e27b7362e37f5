"""Many sets of scores in one pass over the rows. Each score gets a leading axis."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from weka_metrics.arrays import Bools, Floats, Ints, sums_by
from weka_metrics.predictions import Predictions
from weka_metrics.scores.confusion import Confusion, cell_indices
from weka_metrics.scores.statistics import Scores

_FOLDS_AT_ONCE = 20


class Stack(Scores):
    """A subclass says in `_sums` what each row counts for in each set."""

    @cached_property
    def confusion(self) -> Confusion:
        p, k = self.predictions, len(self.predictions.labels)
        cells, cell = np.unique(cell_indices(p.actual, p.predicted, k), return_inverse=True)
        weights = self._sums(cell, p.weight, np.ones(len(cell), bool), len(cells))
        return Confusion.in_cells(cells, weights, k)


class ByFold(Stack):
    """The scores of each fold by itself, on its labelled rows."""

    def __init__(self, predictions: Predictions) -> None:
        super().__init__(predictions.labelled())
        self.numbers = np.unique(predictions.fold)
        self._place = np.searchsorted(self.numbers, self.predictions.fold)

    @property
    def sizes(self) -> Ints:
        return np.bincount(self._place, minlength=len(self.numbers))

    def _sums(self, keys: Ints, terms: Floats, rows: Bools, size: int) -> Floats:
        count = len(self.numbers)
        return sums_by(self._place[rows] * size + keys, terms, count * size).reshape(count, size)

    def _levels(self, given: Floats, positive: Bools) -> Ints:
        """Each fold has only its own points."""
        keys = self._place * len(given) + super()._levels(given, positive)
        points, point = np.unique(keys, return_inverse=True)
        return np.asarray(point - np.searchsorted(points, self._place * len(given)))

    def _anchors(self, values: Floats) -> Floats:
        _, first, fold = np.unique(self._answered.fold, return_index=True, return_inverse=True)
        return values[first[fold]]


def by_fold(predictions: Predictions) -> Iterator[ByFold]:
    """In several stacks where folds are many, since each is as wide as all of them need."""
    return map(ByFold, predictions.folds(_FOLDS_AT_ONCE))
