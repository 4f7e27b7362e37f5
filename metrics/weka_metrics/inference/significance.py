"""Tests of classifiers on one data set.

scipy is imported where it is used: a command that prints no test should not wait for it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
lazy from scipy.special import betainc, chdtrc, stdtr

from weka_metrics.arrays import Bools, Floats


class Outcome(NamedTuple):
    """A test's statistic and its two-sided p."""

    statistic: float
    p: float


@dataclass(frozen=True)
class McNemar:
    """The 2×2 counts of two classifiers: s is a success and f a failure, A's first."""

    n_ss: int
    n_sf: int
    n_fs: int
    n_ff: int

    @classmethod
    def of(cls, a_right: Bools, b_right: Bools) -> Self:
        """From which rows each gets right, paired by position."""
        both, a, b = (int(np.count_nonzero(rows)) for rows in (a_right & b_right, a_right, b_right))
        return cls(both, a - both, b - both, len(a_right) - a - b + both)

    @property
    def lead(self) -> int:
        """How many more rows A has right."""
        return self.n_sf - self.n_fs

    @property
    def z(self) -> float:
        """max(|n_sf − n_fs| − 1, 0) / √(n_sf + n_fs), and 0 if they never disagree."""
        return max(abs(self.lead) - 1, 0) / math.sqrt(self.n_sf + self.n_fs or 1)

    @property
    def confidence_two_tailed(self) -> float:
        """2Φ(z) − 1."""
        return math.erf(self.z / math.sqrt(2))

    @property
    def confidence_one_tailed(self) -> float:
        """Φ(z)."""
        return (1 + self.confidence_two_tailed) / 2

    @property
    def p_exact(self) -> float:
        """The two-sided binomial p of so uneven a split of the disagreements."""
        fewer, more = sorted((self.n_sf, self.n_fs))
        return 1.0 if more - fewer <= 1 else 2 * float(betainc(more, fewer + 1, 0.5))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment, in the order given. An undefined p stays undefined."""
    p = np.asarray(p_values, dtype=np.float64)
    order = np.argsort(p)
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return [float(value) for value in np.minimum(adjusted, 1)]


def chi_squared_p(statistic: float, degrees: int) -> float:
    """The upper tail of the χ² distribution."""
    return float(chdtrc(degrees, statistic))


def cochran_q(right: Bools) -> Outcome:
    """Do all classifiers perform alike? `right` has shape (classifiers, rows)."""
    k, per_classifier, per_row = len(right), right.sum(axis=1), right.sum(axis=0)
    disagreement = float((per_row * (k - per_row)).sum())
    if not disagreement:
        return Outcome(0.0, 1.0)
    q = k * (k - 1) * float(((per_classifier - per_classifier.mean()) ** 2).sum()) / disagreement
    return Outcome(q, chi_squared_p(q, k - 1))


def corrected_t(differences: Floats, test_to_train: float) -> Outcome:
    """Nadeau and Bengio's t = mean(d) / √((1/m + Σtest/Σtrain)·var(d)), exactly as in Weka.

    Splits on which either score is undefined are left out, and no variance gives p = 0.
    """
    d = differences[~np.isnan(differences)]
    if len(d) < 2 or math.isnan(test_to_train):
        return Outcome(math.nan, math.nan)
    variance = (1 / len(d) + test_to_train) * float(d.var(ddof=1))
    mean = float(d.mean())
    if variance == 0:
        return Outcome(0.0, 1.0) if mean == 0 else Outcome(math.copysign(math.inf, mean), 0.0)
    t = mean / math.sqrt(variance)
    return Outcome(t, 2 * float(stdtr(len(d) - 1, -abs(t))))
