"""The difference between two classifiers: its p, its interval and its posterior.

For both kinds, the interval at α excludes 0 exactly when p ≤ α.
"""

import math
from dataclasses import dataclass

import numpy as np
lazy from scipy.special import betainc, betaincinv, stdtr, stdtrit

from weka_metrics.inference.significance import McNemar


@dataclass(frozen=True)
class Estimated:
    """A difference with its error from the jackknife, on Student's distribution."""

    value: float
    error: float
    degrees: float

    @property
    def statistic(self) -> float:
        return self.value / self.error

    @property
    def p(self) -> float:
        return 2 * self._below(-abs(self.statistic))

    def interval(self, alpha: float) -> tuple[float, float]:
        margin = -float(stdtrit(self.degrees, alpha / 2)) * self.error
        return self.value - margin, self.value + margin

    def beyond(self, rope: float) -> tuple[float, float]:
        """The posterior probability of being above `rope`, and of being below −`rope`."""
        above, below = (self._below((v - rope) / self.error) for v in (self.value, -self.value))
        return above, below

    def _below(self, t: float) -> float:
        return float(stdtr(self.degrees, t))


@dataclass(frozen=True)
class Counted:
    """The difference (n_sf − n_fs) / n of two models on held-out rows, by McNemar's exact test.

    It is the share of rows on which they disagree, times the lead among those rows.
    """

    counts: McNemar

    @property
    def value(self) -> float:
        return self.counts.lead / self._rows

    @property
    def statistic(self) -> float:
        return self.counts.z

    @property
    def p(self) -> float:
        return self.counts.p_exact

    def interval(self, alpha: float) -> tuple[float, float]:
        """The exact intervals of the share and of the lead, joined in quadrature."""
        won, lost = self.counts.n_sf, self.counts.n_fs
        share, lead = (won + lost) / self._rows, (won - lost) / (won + lost or 1)
        least, most = _exact_interval(won + lost, self._rows, alpha)
        low, high = (2 * end - 1 for end in _exact_interval(won, won + lost, alpha))
        below = math.hypot(share * (lead - low), low * (share - (least if low > 0 else most)))
        above = math.hypot(share * (high - lead), high * (share - (most if high > 0 else least)))
        return self.value - below, self.value + above

    def beyond(self, rope: float) -> tuple[float, float]:
        """As for `Estimated`, under Jeffreys's prior on rows won, lost and agreed on."""
        won, lost = self.counts.n_sf + 0.5, self.counts.n_fs + 0.5
        agreed = self.counts.n_ss + self.counts.n_ff + 0.5
        shares = betaincinv(won + lost, agreed, (np.arange(1000) + 0.5) / 1000)
        bound = np.maximum(1 - rope / shares, 0) / 2
        return float(betainc(lost, won, bound).mean()), float(betainc(won, lost, bound).mean())

    @property
    def _rows(self) -> int:
        return sum(vars(self.counts).values())


Difference = Estimated | Counted


def _exact_interval(hits: int, trials: int, alpha: float) -> tuple[float, float]:
    """Clopper and Pearson's."""
    low = betaincinv(hits, trials - hits + 1, alpha / 2) if hits else 0
    high = betaincinv(hits + 1, trials - hits, 1 - alpha / 2) if hits < trials else 1
    return float(low), float(high)
