"""Everything in Weka's report, from predictions."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from weka_metrics.arrays import Bools, Floats, Ints, ratio, running_sum, sums_by
from weka_metrics.predictions import Predictions
from weka_metrics.scores.confusion import Confusion
from weka_metrics.scores.curves import ThresholdCurve

_LEAST_PROBABILITY = 5e-324  # Java's Double.MIN_VALUE, Weka's floor under a logarithm
_LOG_LOSS_FLOOR = float(np.finfo(np.float64).eps)  # scikit-learn's


class Scores:
    """Weka's statistics, each computed on first use. What the input cannot give is NaN."""

    def __init__(self, predictions: Predictions) -> None:
        self.predictions = predictions

    @cached_property
    def confusion(self) -> Confusion:
        return Confusion.of(self.predictions)

    @cached_property
    def scored_weight(self) -> Floats:
        p = self.predictions
        return self._sum(p.weight[p.scored], p.scored) if p.numeric else self.confusion.total

    @cached_property
    def classified_weight(self) -> Floats:
        """Of the scored rows that got an answer."""
        if self.predictions.numeric:
            return self._total(np.ones(len(self._answered.row)))
        return self.confusion.classified

    @property
    def correlation(self) -> Floats:
        """Pearson's, of true and predicted numbers. As in Weka, it is 0 if one is constant."""
        # Measured from a row's own value, a constant is exactly 0 and a large offset costs nothing.
        x, y = (s - self._anchors(s) for s in (self._answered.actual, self._answered.predicted))

        def covariance(a: Floats, b: Floats) -> Floats:
            return self._total(a * b) - self._per_classified(self._total(a) * self._total(b))

        spread = np.sqrt(np.maximum(covariance(x, x), 0)) * np.sqrt(np.maximum(covariance(y, y), 0))
        return np.where(spread == 0, 0.0, ratio(covariance(x, y), spread))

    @property
    def mae(self) -> Floats:
        return self._per_classified(self._error(self._estimates, power=1))

    @property
    def rmse(self) -> Floats:
        return np.sqrt(self._per_classified(self._error(self._estimates, power=2)))

    @property
    def rae(self) -> Floats:
        """MAE as a percentage of the MAE of the training rows' class priors, or of their mean."""
        return ratio(100 * self.mae, self._per_scored(self._error(self._priors, power=1)))

    @property
    def rrse(self) -> Floats:
        """RMSE as a percentage of the RMSE of the training rows' class priors, or of their mean."""
        prior_error = self._per_scored(self._error(self._priors, power=2))
        return ratio(100 * self.rmse, np.sqrt(prior_error))

    @property
    def log_loss(self) -> Floats:
        """The mean of −ln p(true class). An unclassified row gave it probability 0."""
        given = np.clip(self._of_actual(self._probabilities), _LOG_LOSS_FLOOR, 1 - _LOG_LOSS_FLOOR)
        unanswered = self.confusion.unclassified * np.log(_LOG_LOSS_FLOOR)
        return self._per_scored(0.0 - self._total(np.log(given)) - unanswered)

    @property
    def brier(self) -> Floats:
        """The mean over rows of Σ (p − truth)², halved for two classes as in scikit-learn."""
        k = len(self.predictions.labels)
        squares = k * self._error(self._probabilities, power=2) + self.confusion.unclassified
        return self._per_scored(squares / 2 if k == 2 else squares)

    @cached_property
    def kb_information(self) -> Floats:
        """Kononenko and Bratko's information score, in bits over all rows."""
        given, prior = self._of_actual(self._probabilities), self._of_actual(self._priors)
        with np.errstate(divide="ignore", invalid="ignore"):
            gained, lost = np.log2(given) - np.log2(prior), np.log2(1 - prior) - np.log2(1 - given)
        return self._total(np.where(given >= prior, gained, lost))

    @property
    def kb_mean_information(self) -> Floats:
        return self._per_classified(self.kb_information)

    @property
    def kb_relative_information(self) -> Floats:
        """As a percentage of the priors' entropy."""
        return ratio(100 * self.kb_mean_information, self.mean_prior_entropy)

    @cached_property
    def prior_entropy(self) -> Floats:
        """Bits to send the true classes with the priors: "class complexity | order 0"."""
        return self._total(0.0 - np.log2(self._of_actual(self._priors)))

    @cached_property
    def scheme_entropy(self) -> Floats:
        """Bits to send the true classes with the classifier's probabilities."""
        return self._total(0.0 - np.log2(self._of_actual(self._probabilities)))

    @property
    def entropy_gain(self) -> Floats:
        return self.prior_entropy - self.scheme_entropy

    @property
    def mean_prior_entropy(self) -> Floats:
        return self._per_scored(self.prior_entropy)

    @property
    def mean_scheme_entropy(self) -> Floats:
        return self._per_classified(self.scheme_entropy)

    @property
    def mean_entropy_gain(self) -> Floats:
        return self._per_classified(self.entropy_gain)

    @property
    def total_cost(self) -> Floats:
        return self._summed_cost

    @property
    def average_cost(self) -> Floats:
        return self._per_scored(self._summed_cost)

    @cached_property
    def _summed_cost(self) -> Floats:
        """An unclassified row costs the most that its class can."""
        p = self.predictions
        if p.cost is None:
            return np.array(np.nan)
        answered = p.cost[p.actual, p.predicted]
        return self._over_scored(np.where(p.classified, answered, p.cost.max(axis=1)[p.actual]))

    def curve(self, label: int) -> ThresholdCurve:
        """Like Weka's, it takes a row with no label for a negative: pass `labelled()` rows."""
        p = self.predictions
        if p.probabilities is None:
            return ThresholdCurve(np.zeros(0), np.zeros(0))
        positive = p.actual == label
        level = self._levels(p.probabilities[:, label], positive)
        size = int(level.max(initial=-1)) + 1
        return ThresholdCurve(
            *(self._sums(level[side], p.weight[side], side, size) for side in (positive, ~positive))
        )

    @cached_property
    def roc_areas(self) -> Floats:
        return np.stack([curve.roc_area for curve in self._curves()], axis=-1)

    @cached_property
    def prc_areas(self) -> Floats:
        return np.stack([curve.prc_area for curve in self._curves()], axis=-1)

    @property
    def accuracy_by_rows(self) -> Floats:
        p = self.predictions
        ones = p.weight if p.tallied else np.ones(len(p.weight))
        right, scored = (self._sum(ones[rows], rows) for rows in (p.correct, p.scored))
        return ratio(right, scored)

    def top_k_accuracy(self, guesses: int) -> Floats:
        """How often the true class is among the first guesses. Ties go to the first label.

        A class that was given probability 0 is not a guess.
        """
        if self.predictions.probabilities is None:
            return np.array(np.nan)
        given, actual = self._probabilities, self._answered.actual[:, None]
        own = np.take_along_axis(given, actual, axis=1)
        ahead = (given > own) | ((given == own) & (np.arange(given.shape[1]) < actual))
        found = (ahead.sum(axis=1) < guesses) & (own[:, 0] > 0)
        return self._per_scored(self._total(found.astype(np.float64)))

    @property
    def unlabelled(self) -> float:
        """Weight of the rows that have no true class, and so are not scored."""
        return float(self.predictions.weight[~self.predictions.scored].sum())

    def _curves(self) -> Iterator[ThresholdCurve]:
        return map(self.curve, range(len(self.predictions.labels)))

    @cached_property
    def _answered(self) -> Predictions:
        classified = self.predictions.classified
        return self.predictions if classified.all() else self.predictions.select(classified)

    @cached_property
    def _probabilities(self) -> Floats:
        given = self._answered.probabilities
        return self._undefined() if given is None else given

    @property
    def _estimates(self) -> Floats:
        return (
            self._answered.predicted[:, None] if self.predictions.numeric else self._probabilities
        )

    @cached_property
    def _priors(self) -> Floats:
        """For each row, the Laplace estimate from its fold's training rows, or their mean."""
        if self.predictions.train_means is not None:
            return self.predictions.train_means[self._answered.fold - 1, None]
        if self.predictions.train_totals is None:
            return self._undefined()
        counts = self.predictions.train_totals + 1
        return ratio(counts, counts.sum(axis=1, keepdims=True))[self._answered.fold - 1]

    def _undefined(self) -> Floats:
        width = len(self.predictions.labels) or 1
        return np.broadcast_to(np.nan, (len(self._answered.actual), width))

    def _of_actual(self, estimates: Floats) -> Floats:
        own = estimates[np.arange(len(estimates)), self._answered.actual]
        return np.maximum(own, _LEAST_PROBABILITY)

    def _error(self, estimates: Floats, *, power: int) -> Floats:
        differences = estimates.copy()
        if self.predictions.numeric:
            differences[:, 0] -= self._answered.actual
        else:
            differences[np.arange(len(estimates)), self._answered.actual] -= 1
        per_row = self._answered.weight * running_sum(np.abs(differences) ** power)
        return self._sum(per_row / estimates.shape[1], self.predictions.classified)

    def _total(self, per_row: Floats) -> Floats:
        return self._sum(per_row * self._answered.weight, self.predictions.classified)

    def _over_scored(self, per_row: Floats) -> Floats:
        scored = self.predictions.scored
        return self._sum((per_row * self.predictions.weight)[scored], scored)

    def _sum(self, terms: Floats, rows: Bools) -> Floats:
        return self._sums(np.zeros(len(terms), np.intp), terms, rows, 1)[..., 0]

    def _sums(self, keys: Ints, terms: Floats, rows: Bools, size: int) -> Floats:
        """By key, the sum of the terms of these rows. A `Stack` makes many of them here."""
        return sums_by(keys, terms, size)

    def _levels(self, given: Floats, positive: Bools) -> Ints:
        """Each row's point on the curve, from the highest probability down."""
        return np.unique(-given, return_inverse=True)[1]

    def _anchors(self, values: Floats) -> Floats:
        """For each answered row, the value of the first that is scored with it."""
        return values[:1]

    def _per_classified(self, total: Floats) -> Floats:
        return ratio(total, self.classified_weight)

    def _per_scored(self, total: Floats) -> Floats:
        return ratio(total, self.scored_weight)
