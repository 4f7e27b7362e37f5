"""How a score moves when a block of rows, or a whole fold, is left out of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Self

import numpy as np

from weka_metrics.arrays import Bools, Floats, Ints, sums_by
from weka_metrics.confusion import Confusion, cell_indices
from weka_metrics.predictions import Predictions
from weka_metrics.registry import Metric
from weka_metrics.scores import Scores
from weka_metrics.settings import Settings

_MOST_BLOCKS = 200
_MOST_CURVE_POINTS = 2000
# A sliver of what is left out stays, so that a score never turns undefined for want of it.
_LEFT_OUT = 1 - 1e-6


class Blocks:
    """The tested rows, dealt into blocks that are the same in every repeat.

    Where rows come in groups, a block holds whole groups: rows that share a fold in every repeat.
    """

    def __init__(self, repeats: Sequence[Predictions], *, grouped: bool) -> None:
        self.rows = reduce(np.union1d, (p.row for p in _scored(repeats)))
        self.folds: list[Ints] = []
        """By repeat, the fold of each row that it tests, counting from 0."""
        unit = np.zeros(len(self.rows), np.intp) if grouped else np.arange(len(self.rows))
        for p in _scored(repeats):
            fold = np.unique(p.fold, return_inverse=True)[1]
            self.folds.append(fold.astype(np.min_scalar_type(fold.max(initial=0))))
            if grouped:
                unit = unit * (len(fold) + 1)
                unit[np.searchsorted(self.rows, p.row)] += fold + 1
                unit = np.unique(unit, return_inverse=True)[1]
        units = int(unit.max(initial=0)) + 1
        self.count = min(units, _MOST_BLOCKS)
        # Shuffled, since files are often sorted or interleaved by class. This generator is frozen.
        self._block = (np.random.RandomState(1).permutation(units) % self.count)[unit]

    def of(self, rows: Ints) -> Ints:
        return np.asarray(self._block[np.searchsorted(self.rows, rows)])

    @cached_property
    def fold_counts(self) -> Ints:
        """By repeat."""
        return np.array([int(fold.max(initial=0)) + 1 for fold in self.folds])


@dataclass(frozen=True)
class Jackknife:
    """Of one score, or along a leading axis of several. Subtraction gives that of a difference."""

    changes: Floats
    """By repeat and block, what leaving the block out does to the score."""
    splits: Floats
    """Each split's pseudo-value. For accuracy on equal folds, that is the fold's own score."""

    @classmethod
    def of(
        cls, repeats: Sequence[Predictions], blocks: Blocks, metric: Metric, settings: Settings
    ) -> Self:
        changes, splits = [], []
        for p, fold, k in zip(_scored(repeats), blocks.folds, blocks.fold_counts, strict=True):
            parts = [1 + blocks.of(p.row)]
            if 1 < k <= len(fold) / 2:
                parts.append(1 + blocks.count + fold.astype(np.intp))
            count = 1 + blocks.count + (k if len(parts) > 1 else 0)
            values = metric.compute(_LeavingOut(p, np.array(parts), count), settings)
            change = values[1:] - values[0]
            changes.append(change[: blocks.count])
            splits.append(values[0] - (k - 1) * change[blocks.count :] if parts[1:] else values[:1])
        return cls(np.array(changes), np.concatenate(splits))

    @classmethod
    def stacked(cls, each: Sequence[Self]) -> Self:
        return cls(np.array([j.changes for j in each]), np.array([j.splits for j in each]))

    def __sub__(self, other: Self) -> Self:
        return type(self)(self.changes - other.changes, self.splits - other.splits)


def _scored(repeats: Sequence[Predictions]) -> Iterator[Predictions]:
    return (p.labelled().in_row_order() for p in repeats)


class _LeavingOut(Scores):
    """A stack of scores: the first of all rows, and number i without the rows of part i."""

    def __init__(self, predictions: Predictions, parts: Ints, count: int) -> None:
        """Each line of `parts` divides the rows in one way."""
        super().__init__(predictions)
        self._parts, self._count = parts, count

    @cached_property
    def confusion(self) -> Confusion:
        p, k = self.predictions, len(self.predictions.labels)
        cells, cell = np.unique(cell_indices(p.actual, p.predicted, k), return_inverse=True)
        weights = self._sums(cell, p.weight, np.ones(len(cell), bool), len(cells))
        return Confusion.in_cells(cells, weights, k)

    def _sums(self, keys: Ints, terms: Floats, rows: Bools, size: int) -> Floats:
        by_part = sum(
            sums_by(parts[rows] * size + keys, terms, self._count * size) for parts in self._parts
        )
        left_out: Floats = np.reshape(by_part, (self._count, size))
        return sums_by(keys, terms, size) - _LEFT_OUT * left_out

    def _levels(self, given: Floats, positive: Bools) -> Ints:
        """Few points: a run of negatives is one, which changes no area, and a long curve thins."""
        level = super()._levels(given, positive)
        rises = np.bincount(level, positive) > 0
        point = np.unique(2 * rises.cumsum() - rises, return_inverse=True)[1]
        points = int(point[-1]) + 1
        return np.asarray((point * min(points, _MOST_CURVE_POINTS) // points)[level])
