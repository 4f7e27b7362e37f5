"""The Bayesian signed-rank test (Benavoli, Corani, Demšar and Zaffalon, JMLR 18, 2017)."""

import numpy as np

from weka_metrics.arrays import Floats

_DRAWS = 20_000
_PRIOR_WEIGHT = 0.5


class SignedRankPosterior:
    """Seeded Dirichlet weights for so many data sets, and for the prior's one difference of 0."""

    def __init__(self, datasets: int) -> None:
        concentration = np.r_[_PRIOR_WEIGHT, np.ones(datasets)]
        weights = np.random.default_rng(1).dirichlet(concentration, _DRAWS).T.copy()
        self._prior, self._weights = weights[0], weights[1:]
        self._before = np.vstack([np.zeros(_DRAWS), self._weights.cumsum(axis=0)])

    def odds(self, differences: Floats, rope: float) -> tuple[float, float, float]:
        """How often a win, a draw or a loss is the likeliest outcome on another data set."""
        ordered = np.sort(differences)
        below, above = self._below(ordered, -2 * rope), 1 - self._below(ordered, 2 * rope)
        likeliest = np.argmax([above, 1 - above - below, below], axis=0)
        wins, draws, losses = (np.bincount(likeliest, minlength=3) / _DRAWS).tolist()
        return wins, draws, losses

    def _below(self, ordered: Floats, bound: float) -> Floats:
        """In each draw, the chance that two differences sum to less, with a tie as half."""
        limits = np.r_[bound, bound - ordered].round(12)
        strictly, at_most = (
            np.searchsorted(ordered.round(12), limits, s) for s in ("left", "right")
        )
        under = (self._before[strictly] + self._before[at_most]) / 2
        among_data = np.einsum("ij,ij->j", self._weights, under[1:])
        return np.asarray(among_data + 2 * self._prior * under[0] + self._prior**2 * (bound > 0))
