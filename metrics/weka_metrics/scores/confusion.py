"""The measures that need only a confusion matrix."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from weka_metrics.arrays import Bools, Floats, Ints, ratio, running_sum, sums_by
from weka_metrics.predictions import UNKNOWN, Predictions
from weka_metrics.scores.entropy import Entropies


def cell_indices(actual: Ints, predicted: Ints, k: int) -> Ints:
    """Where each row falls in a flat (k + 1)² table whose row and column 0 mean "unknown"."""
    return np.asarray((actual.astype(np.intp, copy=False) + 1) * (k + 1) + (predicted + 1))


@dataclass(frozen=True, eq=False)
class Confusion:
    """The cells of a confusion matrix that occur. A leading axis of `weights` holds a stack.

    Undefined values are NaN, where Weka prints `?`.
    """

    k: int
    actual: Ints
    predicted: Ints
    weights: Floats

    @classmethod
    def in_cells(cls, cells: Ints, weights: Floats, k: int) -> Self:
        """From distinct `cell_indices` and their weights. Rows with no class are dropped."""
        actual, predicted = np.divmod(cells, k + 1)
        scored = actual > 0
        return cls(k, actual[scored] - 1, predicted[scored] - 1, weights[..., scored])

    @classmethod
    def from_rows(cls, cells: Ints, weights: Floats, k: int) -> Self:
        """From each row's `cell_indices` and weight, shape (rows,) or (matrices, rows)."""
        table = sums_by(cells, weights, (k + 1) ** 2)
        occurring = np.flatnonzero(np.atleast_2d(table).any(axis=0))
        return cls.in_cells(occurring, table[..., occurring], k)

    @classmethod
    def of(cls, predictions: Predictions) -> Self:
        """Pooled over all folds."""
        k = len(predictions.labels)
        cells = cell_indices(predictions.actual, predictions.predicted, k)
        return cls.from_rows(cells, predictions.weight, k)

    @property
    def matrix(self) -> Floats:
        """Weight by actual (rows) and predicted class."""
        flat = self._sums(self.actual * self.k + self.predicted, self._answered, self.k**2)
        return flat.reshape(*flat.shape[:-1], self.k, self.k)

    @cached_property
    def entropies(self) -> Entropies:
        joint = self.weights[..., self._answered]
        return Entropies.of(self.actual_totals, self.predicted_totals, joint)

    @cached_property
    def hits(self) -> Floats:
        return self._sums(self.actual, self.actual == self.predicted, self.k)

    @cached_property
    def actual_totals(self) -> Floats:
        """Per class, of the rows that got an answer."""
        return self._sums(self.actual, self._answered, self.k)

    @cached_property
    def predicted_totals(self) -> Floats:
        return self._sums(self.predicted, self._answered, self.k)

    @cached_property
    def class_totals(self) -> Floats:
        """Per class, unclassified rows included."""
        return sums_by(self.actual, self.weights, self.k)

    @cached_property
    def unclassified(self) -> Floats:
        return np.asarray(self.weights[..., ~self._answered].sum(axis=-1))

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
    def balanced_accuracy(self) -> Floats:
        """The mean recall of the classes that have rows. An unclassified row is a miss."""
        return _mean_where(self.class_totals > 0, ratio(self.hits, self.class_totals))

    @property
    def macro_f1(self) -> Floats:
        """The mean F1 of the classes that occur or are answered. One never answered has F1 0."""
        involved = self.class_totals + self.predicted_totals
        return _mean_where(involved > 0, ratio(2 * self.hits, involved))

    @property
    def macro_f1_by_chance(self) -> Floats:
        """The macro F1 of the same answers, if they were shuffled among the rows."""
        involved = self.class_totals + self.predicted_totals
        hits = ratio(self.class_totals * self.predicted_totals, self.total[..., None])
        return _mean_where(involved > 0, ratio(2 * hits, involved))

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
        return _mean_where(self.actual_totals > 0, per_class)

    @property
    def _negatives(self) -> Floats:
        return self.classified[..., None] - self.actual_totals

    @cached_property
    def _answered(self) -> Bools:
        return np.asarray(self.predicted != UNKNOWN)

    def _sums(self, keys: Ints, cells: Bools, size: int) -> Floats:
        return sums_by(keys[cells], self.weights[..., cells], size)


def _mean_where(counted: Bools, per_class: Floats) -> Floats:
    return ratio(np.where(counted, per_class, 0.0).sum(axis=-1), counted.sum(axis=-1))
