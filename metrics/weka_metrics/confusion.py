"""The measures that need only a confusion matrix."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from weka_metrics.arrays import Floats, Ints, ratio, running_sum
from weka_metrics.entropy import Entropies
from weka_metrics.predictions import Predictions


def cell_indices(actual: Ints, predicted: Ints, k: int) -> Ints:
    """Where each row falls in a flat (k + 1)² table whose row and column 0 mean "unknown"."""
    return (actual.astype(np.intp, copy=False) + 1) * (k + 1) + (predicted + 1)


@dataclass(frozen=True, eq=False)
class Confusion:
    """Weight by actual (rows) and predicted class. Leading axes hold a stack of matrices.

    Undefined values are NaN, where Weka prints `?`.
    """

    matrix: Floats
    unclassified: Floats

    @classmethod
    def from_cells(cls, cells: Ints, weights: Floats, k: int) -> Self:
        """From `cell_indices` and their weights, shape (rows,) or (matrices, rows)."""
        cells, weights = np.broadcast_arrays(cells, weights)
        stack, width = cells.shape[:-1], (k + 1) ** 2
        if stack:
            cells = cells + width * np.arange(len(cells))[:, None]
        totals = np.bincount(cells.ravel(), weights.ravel(), width * math.prod(stack))
        table = np.asarray(totals, np.float64).reshape(*stack, k + 1, k + 1)
        return cls(table[..., 1:, 1:], table[..., 1:, 0].sum(axis=-1))

    @classmethod
    def of(cls, predictions: Predictions) -> Self:
        """Pooled over all folds."""
        k = len(predictions.labels)
        cells = cell_indices(predictions.actual, predictions.predicted, k)
        return cls.from_cells(cells, predictions.weight, k)

    @cached_property
    def entropies(self) -> Entropies:
        return Entropies.of(self.matrix)

    @cached_property
    def hits(self) -> Floats:
        return np.diagonal(self.matrix, axis1=-2, axis2=-1)

    @cached_property
    def actual_totals(self) -> Floats:
        return np.asarray(self.matrix.sum(axis=-1))

    @cached_property
    def predicted_totals(self) -> Floats:
        return np.asarray(self.matrix.sum(axis=-2))

    @cached_property
    def classified(self) -> Floats:
        return np.asarray(self.actual_totals.sum(axis=-1))

    @property
    def total(self) -> Floats:
        return self.classified + self.unclassified

    @property
    def correct(self) -> Floats:
        return np.asarray(self.hits.sum(axis=-1))

    @property
    def incorrect(self) -> Floats:
        return np.asarray((self.actual_totals - self.hits).sum(axis=-1))

    @property
    def accuracy(self) -> Floats:
        return ratio(self.correct, self.total)

    @property
    def kappa(self) -> Floats:
        """Cohen's (observed − chance) / (1 − chance); Weka says 1 where chance is 1 or NaN."""
        agreement = (self.actual_totals * self.predicted_totals).sum(axis=-1)
        chance = ratio(agreement, self.classified**2)
        observed = ratio(self.correct, self.classified)
        return np.where(chance < 1, ratio(observed - chance, 1 - chance), 1.0)

    @property
    def recall(self) -> Floats:
        """Per class: the TP rate, or sensitivity."""
        return ratio(self.hits, self.actual_totals)

    @property
    def precision(self) -> Floats:
        return ratio(self.hits, self.predicted_totals)

    @property
    def false_positive_rate(self) -> Floats:
        return ratio(self.predicted_totals - self.hits, self._negatives)

    @property
    def specificity(self) -> Floats:
        return 1 - self.false_positive_rate

    def f_measure(self, beta: float = 1) -> Floats:
        """Per class: (1 + β²)PR / (β²P + R)."""
        p, r = self.precision, self.recall
        return np.where((p == 0) & (r == 0), 0.0, ratio((1 + beta**2) * p * r, beta**2 * p + r))

    @property
    def mcc(self) -> Floats:
        """Per class: Matthews' correlation of that class against the rest."""
        tp, fp, fn = self.hits, self.predicted_totals - self.hits, self.actual_totals - self.hits
        tn = np.maximum(self._negatives - fp, 0)
        return ratio(tp * tn - fp * fn, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)))

    def weighted_average(self, per_class: Floats) -> Floats:
        """By class size. As in Weka, an undefined value for a class with rows spoils it."""
        terms = np.where(self.actual_totals > 0, per_class * self.actual_totals, 0.0)
        return ratio(running_sum(terms), self.classified)

    def macro_average(self, per_class: Floats) -> Floats:
        """The plain mean over the classes that have rows."""
        present = self.actual_totals > 0
        return ratio(np.where(present, per_class, 0.0).sum(axis=-1), present.sum(axis=-1))

    @property
    def _negatives(self) -> Floats:
        return self.classified[..., None] - self.actual_totals
