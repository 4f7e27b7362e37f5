"""ROC and precision-recall curves of one class against the rest, as Weka draws them."""

from dataclasses import dataclass

import numpy as np

from weka_metrics.arrays import Floats, ratio, running_sum


@dataclass(frozen=True, eq=False)
class ThresholdCurve:
    """Weight of the positive and the negative rows at each distinct score, highest first.

    A leading axis holds a stack of curves.
    """

    positives: Floats
    negatives: Floats

    @property
    def recall(self) -> Floats:
        return _running_share(self.positives)

    @property
    def false_positive_rate(self) -> Floats:
        return _running_share(self.negatives)

    @property
    def precision(self) -> Floats:
        return ratio(self.positives.cumsum(-1), (self.positives + self.negatives).cumsum(-1))

    @property
    def roc_area(self) -> Floats:
        """The chance that a positive row outscores a negative one, with ties as half."""
        positives, negatives = self.positives[..., ::-1], self.negatives[..., ::-1]
        wins = running_sum(positives * (negatives.cumsum(-1) - negatives / 2))
        return ratio(wins, positives.sum(-1) * negatives.sum(-1))

    @property
    def prc_area(self) -> Floats:
        """Σ precision × the step in recall. Weka calls an area of 0 undefined."""
        area = running_sum(self.precision * np.diff(self.recall, prepend=0))
        return np.where(area == 0, np.nan, area)


def _running_share(weights: Floats) -> Floats:
    return ratio(weights.cumsum(-1), weights.sum(-1, keepdims=True))
