"""How a score moves when a block of rows or a whole fold is left out of it, or a row is added."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from weka_metrics.arrays import Bools, Floats, Ints, sums_by
from weka_metrics.inference.blocks import Blocks, scored_rows
from weka_metrics.options import AnalysisOptions
from weka_metrics.predictions import Predictions
from weka_metrics.scores.registry import Metric
from weka_metrics.scores.stacks import Stack

_MOST_CURVE_POINTS = 2000
_MOST_SPARE_CLASSES = 30
# A sliver of what is left out stays, so that a score never turns undefined for want of it.
_SLIVER = 1e-9


@dataclass(frozen=True)
class Jackknife:
    """Of one score, or along a leading axis of several. Subtraction gives that of a difference."""

    changes: Floats
    """By repeat and block, what leaving the block out does to the score."""
    splits: Floats
    """Each split's pseudo-value. For accuracy on equal folds, that is the fold's own score."""
    spares: Floats
    """What one more row of a class does to the score, answered rightly or wrongly.

    Leaving rows out shows no variance in a class of two rows that both went the same way.
    """
    luck: Floats
    """The metric's value by chance, if it declares one."""
    size: Floats
    """Of the scores themselves, to tell rounding from variance."""

    @classmethod
    def of(
        cls,
        repeats: Sequence[Predictions],
        blocks: Blocks,
        metric: Metric,
        options: AnalysisOptions,
    ) -> Self:
        changes, splits, spares, luck = [], [], [], []
        spare = _spare_rows(repeats[0].labelled(), blocks, options.positive)
        for p, fold, k in zip(scored_rows(repeats), blocks.folds, blocks.fold_counts, strict=True):
            parts, folds = [blocks.of(p.row)], int(k) if 1 < k <= len(fold) / 2 else 0
            if folds:
                parts.append(blocks.count + fold.astype(np.intp))
            stack = _LeftOut(p, np.array(parts), blocks.count + folds, spare)
            values = metric.compute(stack, options)
            by_block, by_fold, by_spare = np.split(
                values[1:] - values[0], [blocks.count, blocks.count + folds]
            )
            changes.append(by_block)
            splits.append(values[0] - (k - 1) * by_fold if folds else values[:1])
            spares.append(by_spare)
            luck.append(metric.by_chance(stack, options)[0] if metric.by_chance else 0.0)
        return cls(
            np.array(changes),
            np.concatenate(splits),
            np.asarray(np.mean(spares, axis=0)),
            np.mean(luck, axis=0),
            np.abs(values[0]),
        )

    @classmethod
    def stacked(cls, each: Sequence[Self]) -> Self:
        return cls(*map(np.array, zip(*(vars(one).values() for one in each), strict=True)))

    def __sub__(self, other: Self) -> Self:
        return type(self)(
            self.changes - other.changes,
            self.splits - other.splits,
            self.spares - other.spares,
            self.luck - other.luck,
            np.maximum(self.size, other.size),
        )


def _spare_rows(p: Predictions, blocks: Blocks, positive: str | None) -> Predictions:
    """A right and a wrong row for each of the rarest classes, and for the positive one."""
    if p.numeric:
        return p.select(np.zeros(0, np.intp))
    weight = blocks.class_weights
    present = np.flatnonzero(weight > 0)
    rarest = sorted(present, key=lambda c: (p.labels[c] != positive, blocks.class_counts[c]))
    classes = np.array(rarest[:_MOST_SPARE_CLASSES])
    actual, predicted = np.tile(classes, 2), np.r_[classes, np.roll(classes, 1)]
    sure = np.asarray(predicted[:, None] == np.arange(len(p.labels)), np.float64)
    if p.probabilities is not None and blocks.fold_counts.sum() == 1:
        # One small test set often lacks the rare mistake that a model is all but sure of.
        sure = np.maximum(sure, p.probabilities.min())
    spare = Predictions.of(p.labels, actual, predicted)
    return replace(spare, weight=weight[actual], probabilities=sure)


class _LeftOut(Stack):
    """Scores of all rows, then without each part, then with each spare row."""

    def __init__(self, p: Predictions, parts: Ints, count: int, spare: Predictions) -> None:
        """Each line of `parts` divides the rows in one way. There are `count` parts in all."""
        super().__init__(p.joined(spare))
        spares, real = len(spare.row), np.ones(len(p.row))
        self._count = 1 + count + spares
        self._parts = 1 + np.hstack([parts, np.tile(count + np.arange(spares), (len(parts), 1))])
        self._usual = np.r_[real, np.full(spares, _SLIVER)]
        self._change = np.r_[real * (_SLIVER - 1), np.full(spares, 1 / len(parts))]

    @property
    def total_cost(self) -> Floats:
        """For as many rows as the whole has: fewer rows do not make a classifier cheaper."""
        return np.asarray(self.average_cost * self.confusion.total[0])

    def _sums(self, keys: Ints, terms: Floats, rows: Bools, size: int) -> Floats:
        places, changes = self._parts[:, rows] * size + keys, terms * self._change[rows]
        by_part = sums_by(places.ravel(), np.tile(changes, len(places)), self._count * size)
        return sums_by(keys, terms * self._usual[rows], size) + by_part.reshape(self._count, size)

    def _levels(self, given: Floats, positive: Bools) -> Ints:
        """Few points: a run of negatives is one, which changes no area, and a long curve thins."""
        level = super()._levels(given, positive)
        rises = np.bincount(level, positive) > 0
        point = np.unique(2 * rises.cumsum() - rises, return_inverse=True)[1]
        points = int(point[-1]) + 1
        return np.asarray((point * min(points, _MOST_CURVE_POINTS) // points)[level])
