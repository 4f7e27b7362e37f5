"""What one classifier answered on one pass over a data set."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from weka_metrics.arrays import Bools, Floats, Ints, Outcomes, ratio

UNKNOWN = -1
"""The class index of a row with no label (in `actual`) or no answer (in `predicted`)."""


@dataclass(frozen=True, eq=False)
class Predictions:
    """Row-keyed predictions for n rows and k classes. Classes are indices into `labels`.

    With no labels, the target is a number, and NaN stands for none.
    """

    labels: tuple[str, ...]
    actual: Outcomes
    predicted: Outcomes
    row: Ints
    fold: Ints
    """Counts from 1."""
    weight: Floats
    probabilities: Floats | None = None
    """Shape (n, k)."""
    train_totals: Floats | None = None
    """Weight of each class in each fold's training rows, shape (folds, k)."""
    train_sizes: Ints | None = None
    """Training rows of each fold."""
    cost: Floats | None = None
    """Shape (k, k), actual by predicted."""
    tallied: bool = False
    """Entries are cells of a confusion matrix, with counts for weights, rather than rows."""
    train_means: Floats | None = None
    """Of a numeric target, in each fold's training rows."""

    @classmethod
    def of(cls, labels: tuple[str, ...], actual: Outcomes, predicted: Outcomes) -> Self:
        """Unweighted predictions in one fold, for rows 0 to n − 1."""
        n = len(actual)
        return cls(labels, actual, predicted, np.arange(n), np.ones(n, np.int32), np.ones(n))

    @classmethod
    def from_confusion(cls, labels: tuple[str, ...], matrix: Floats) -> Self:
        """The tallies of a confusion matrix, actual by predicted."""
        actual, predicted = np.nonzero(matrix)
        plain = cls.of(labels, actual, predicted)
        return replace(plain, weight=matrix[actual, predicted], tallied=True)

    def select(self, entries: Bools | Ints) -> Self:
        """The same predictions for some entries only, or in another order."""
        return replace(
            self,
            actual=self.actual[entries],
            predicted=self.predicted[entries],
            row=self.row[entries],
            fold=self.fold[entries],
            weight=self.weight[entries],
            probabilities=None if self.probabilities is None else self.probabilities[entries],
        )

    def joined(self, more: Predictions) -> Self:
        """With more entries at the end. All else that is known stays that of these."""
        names = ["actual", "predicted", "row", "fold", "weight"]
        if self.probabilities is not None:
            names.append("probabilities")
        both: dict[str, Any] = {
            name: np.concatenate([getattr(self, name), getattr(more, name)]) for name in names
        }
        return replace(self, **both)

    def with_labels(self, labels: tuple[str, ...]) -> Self:
        """The same predictions over another list of classes, which has every one that occurs."""
        if labels == self.labels:
            return self
        new_index = {label: index for index, label in enumerate(labels)}
        moved = np.array([*(new_index.get(old, UNKNOWN) for old in self.labels), UNKNOWN], np.int32)

        def spread(by_class: Floats | None) -> Floats | None:
            if by_class is None:
                return None
            wider = np.zeros((len(by_class), len(labels) + 1))
            wider[:, moved[:-1]] = by_class
            return wider[:, :-1]

        reordered = self.cost is not None and set(labels) == set(self.labels)
        old = np.argsort(moved[:-1])
        return replace(
            self,
            labels=labels,
            actual=moved[self.actual],
            predicted=moved[self.predicted],
            probabilities=spread(self.probabilities),
            train_totals=spread(self.train_totals),
            cost=np.asarray(self.cost)[np.ix_(old, old)] if reordered else None,
        )

    def read_only(self) -> Self:
        """These very predictions, with arrays that refuse to be changed."""
        for each in vars(self).values():
            if isinstance(each, np.ndarray):
                each.setflags(write=False)
        return self

    def labelled(self) -> Self:
        """Without the rows that have no true class."""
        return self if self.scored.all() else self.select(self.scored)

    def in_row_order(self) -> Self:
        """Sorted by row, which pairs one classifier's entries with another's."""
        if (self.row[1:] >= self.row[:-1]).all():
            return self
        return self.select(np.argsort(self.row, kind="stable"))

    def folds(self, at_once: int = 1) -> list[Self]:
        """One set of predictions for each fold, or for each few."""
        order = np.argsort(self.fold, kind="stable")
        starts = np.flatnonzero(np.diff(self.fold[order])) + 1
        return [self.select(entries) for entries in np.split(order, starts[at_once - 1 :: at_once])]

    @property
    def numeric(self) -> bool:
        return not self.labels

    @cached_property
    def scored(self) -> Bools:
        """Which rows have a true class or number."""
        return is_known(self.actual)

    @cached_property
    def correct(self) -> Bools:
        """Which rows are right. An unclassified row is wrong."""
        return np.asarray((self.predicted == self.actual) & self.scored)

    @cached_property
    def classified(self) -> Bools:
        """Which rows have both a true class and an answer."""
        return self.scored & is_known(self.predicted)

    @cached_property
    def weighted(self) -> bool:
        """Whether rows count unequally."""
        return not self.tallied and bool((self.weight != self.weight[:1]).any())

    @property
    def fold_count(self) -> int:
        return int(self.fold.max(initial=1))

    def count(self, entries: Bools) -> float:
        """How many rows these entries stand for, whatever their instance weights."""
        return float(self.weight[entries].sum() if self.tallied else np.count_nonzero(entries))

    def fold_accuracies(self) -> Floats:
        """Weighted accuracy of each fold; NaN for a fold with no labelled row."""
        scored = np.bincount(self.fold, self.weight * self.scored)
        return ratio(np.bincount(self.fold, self.weight * self.correct), scored)[1:]


def is_known(outcomes: Outcomes) -> Bools:
    return np.asarray(~np.isnan(outcomes) if outcomes.dtype.kind == "f" else outcomes != UNKNOWN)


def most_probable(probabilities: Floats) -> Ints:
    """Weka's choice: the first maximum wins, and no positive probability is no answer."""
    positive = np.where(probabilities > 0, probabilities, 0)
    return np.where(positive.any(axis=1), positive.argmax(axis=1), UNKNOWN).astype(np.int32)
