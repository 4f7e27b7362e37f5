"""Rank tests of many classifiers on many data sets (Demšar, JMLR 7, 2006)."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from weka_metrics.arrays import Floats
from weka_metrics.significance import Outcome, chi_squared_p


def ranks(values: Floats) -> Floats:
    """1 for the smallest; ties share their mean rank. Rounding noise does not break a tie."""
    _, level, counts = np.unique(values.round(12), return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - (counts - 1) / 2)[level])


def rank_correlation(a: Floats, b: Floats) -> float:
    """Spearman's ρ; NaN if either side is one tie."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return float(np.corrcoef(ranks(a), ranks(b))[0, 1])


def friedman(table: Floats) -> Outcome:
    """Friedman's χ², corrected for ties, from ranks of shape (data sets, classifiers)."""
    k = table.shape[1]
    centred = table - (k + 1) / 2
    spread = float((centred**2).sum())
    statistic = (k - 1) * float((centred.sum(axis=0) ** 2).sum()) / spread if spread else 0.0
    return Outcome(statistic, chi_squared_p(statistic, k - 1))


def wilcoxon(differences: Floats) -> Outcome:
    """The signed-rank test, exact also with ties. The statistic is R⁺ − R⁻; zeros are dropped."""
    d = differences[differences.round(12) != 0]
    doubled = (2 * ranks(np.abs(d))).astype(int)
    above, below = int(doubled[d > 0].sum()), int(doubled[d < 0].sum())
    chances = np.zeros(min(above, below) + 1)
    chances[0] = 1
    for rank in doubled:
        chances[rank:] = chances[rank:] + chances[: max(len(chances) - rank, 0)]
        chances /= 2
    return Outcome((above - below) / 2, min(1.0, 2 * float(chances.sum())))


def wilcoxon_needs(pairs: int, alpha: float) -> int:
    """The fewest data sets on which Wilcoxon with Holm can reject any of so many pairs."""
    return math.ceil(math.log2(2 * pairs / alpha))


def nemenyi(rank_gaps: Floats, classifiers: int, datasets: int) -> Floats:
    """The p of each gap between two mean ranks. It needs no further adjustment."""
    from scipy.stats import studentized_range

    q = np.abs(rank_gaps) / math.sqrt(classifiers * (classifiers + 1) / (12 * datasets))
    return np.asarray(studentized_range.sf(q, classifiers, np.inf))


def cliques(ordered: Sequence[str], differ: Callable[[str, str], bool]) -> list[tuple[int, int]]:
    """First and last index of each longest stretch of neighbours in which no two differ."""
    found: list[tuple[int, int]] = []
    for first in range(len(ordered)):
        last = first
        while last + 1 < len(ordered) and not any(
            differ(name, ordered[last + 1]) for name in ordered[first : last + 1]
        ):
            last += 1
        if last > first and (not found or last > found[-1][1]):
            found.append((first, last))
    return found
