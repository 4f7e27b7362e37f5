"""Rank tests of many classifiers on many data sets (Demšar, JMLR 7, 2006)."""

import math
from collections.abc import Collection

import numpy as np
lazy from scipy.stats import studentized_range

from weka_metrics.arrays import Floats
from weka_metrics.inference.significance import Outcome, chi_squared_p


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
    q = np.abs(rank_gaps) / _rank_error(classifiers, datasets)
    return np.asarray(studentized_range.sf(q, classifiers, np.inf))


def critical_difference(classifiers: int, datasets: int, alpha: float) -> float:
    """The least gap between two mean ranks that Nemenyi's test calls significant."""
    q = float(studentized_range.isf(alpha, classifiers, np.inf))
    return q * _rank_error(classifiers, datasets)


def _rank_error(classifiers: int, datasets: int) -> float:
    return math.sqrt(classifiers * (classifiers + 1) / (12 * datasets))


def cliques(count: int, alike: Collection[tuple[int, int]]) -> list[list[int]]:
    """Groups in which all are alike, so that each pair (i, j) with i < j that is alike shares one.

    Neighbours join a group first, but a group may skip some.
    """
    found: list[list[int]] = []
    for first, last in sorted(alike, key=lambda pair: (pair[0], -pair[1])):
        if not any(first in group and last in group for group in found):
            group = [first, last]
            for other in (*range(first + 1, count), *reversed(range(first))):
                if all((min(other, member), max(other, member)) in alike for member in group):
                    group.append(other)
            found.append(sorted(group))
    return sorted(found)
