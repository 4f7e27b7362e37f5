"""ROC and precision-recall curves of one class against the rest, as Weka draws them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from weka_metrics.arrays import Bools, Floats, ratio, running_sum


@dataclass(frozen=True, eq=False)
class ThresholdCurve:
    """Weight of the positive and the negative rows at each distinct score, highest first."""

    positives: Floats
    negatives: Floats

    @classmethod
    def of(cls, scores: Floats, positive: Bools, weight: Floats) -> Self:
        _, level = np.unique(-scores, return_inverse=True)
        totals = (np.bincount(level, weight * side) for side in (positive, ~positive))
        return cls(*(np.asarray(total, np.float64) for total in totals))

    @property
    def recall(self) -> Floats:
        return ratio(np.cumsum(self.positives), self.positives.sum())

    @property
    def false_positive_rate(self) -> Floats:
        return ratio(np.cumsum(self.negatives), self.negatives.sum())

    @property
    def precision(self) -> Floats:
        return ratio(np.cumsum(self.positives), np.cumsum(self.positives + self.negatives))

    @property
    def roc_area(self) -> float:
        """The chance that a positive row outscores a negative one, with ties as half."""
        positives, negatives = self.positives[::-1], self.negatives[::-1]
        wins = running_sum(positives * (np.cumsum(negatives) - negatives / 2))
        return float(ratio(wins, positives.sum() * negatives.sum()))

    @property
    def prc_area(self) -> float:
        """Σ precision × the step in recall. Weka calls an area of 0 undefined."""
        return float(running_sum(self.precision * np.diff(self.recall, prepend=0))) or np.nan
