"""Classifiers against each other across data sets."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from weka_metrics.arrays import Floats
from weka_metrics.inference import pairs, ranking
from weka_metrics.inference.bayesian import SignedRankPosterior
from weka_metrics.inference.score_matrix import ScoreMatrix
from weka_metrics.inference.significance import chi_squared_p, holm
from weka_metrics.inference.verdicts import Verdict, verdicts
from weka_metrics.run import Problem
from weka_metrics.scores.analysis import Analysis, once
from weka_metrics.scores.registry import metric_named


@dataclass(frozen=True)
class Rank:
    """One classifier over all ranked data sets."""

    classifier: str
    mean_rank: float
    mean: float
    wins: int | None
    """With `losses`: significant verdicts on single data sets. They need predictions."""
    losses: int | None
    mcnemar_wins: int | None
    """With `mcnemar_losses`: McNemar's arrows, of any strength. They need predicted labels."""
    mcnemar_losses: int | None
    metric: str
    unscored: int


@dataclass(frozen=True)
class Friedman:
    metric: str
    datasets: int
    chi_squared: float
    df: int
    p: float
    can_reject: bool
    """Whether the test could find a difference on so many data sets at all."""


class Tally(NamedTuple):
    """By classifier."""

    wins: Counter[str]
    losses: Counter[str]

    @classmethod
    def of(cls, pairs: Iterable[Verdict], among: Sequence[str]) -> Tally:
        tally = cls(Counter(), Counter())
        for pair in pairs:
            if pair.better and pair.a in among and pair.b in among:
                tally.wins[pair.better] += 1
                tally.losses[pair.b if pair.better == pair.a else pair.a] += 1
        return tally


@dataclass(frozen=True)
class Posthoc:
    """One pair over all ranked data sets."""

    a: str
    b: str
    metric: str
    test: str
    statistic: float
    """Positive where a is ahead."""
    p: float
    p_holm: float
    better: str | None
    """None unless the difference is significant."""
    p_a_better: float = np.nan
    """With a rope: the Bayesian signed-rank test."""
    p_equivalent: float = np.nan
    p_b_better: float = np.nan


@dataclass(frozen=True)
class Standings:
    """The ranking over several data sets, and the tests of it."""

    matrix: ScoreMatrix
    ranks: list[Rank] = field(default_factory=list)
    """Best first. Empty with fewer than two data sets or classifiers."""
    friedman: list[Friedman] = field(default_factory=list)
    posthoc: list[Posthoc] = field(default_factory=list)
    baseline: str | None = None
    """If set, only its pairs were tested."""
    can_reject: bool = False
    """Whether the pairwise test could find a difference on so many data sets at all."""


def standings(analysis: Analysis, problems: Sequence[Problem] | None = None) -> Standings:
    """Mean ranks on the chosen metric, Friedman, the pairwise tests, and wins and losses."""
    return _standings(analysis, tuple(problems or analysis.run.problems))


@once
def _standings(analysis: Analysis, problems: tuple[Problem, ...]) -> Standings:
    options, matrix = analysis.options, ScoreMatrix.of(analysis, problems)
    names, n, k = matrix.classifiers, len(matrix.problems), len(matrix.classifiers)
    if n < 2 or k < 2:
        return Standings(matrix)
    merit = metric_named(analysis.metric).sign * matrix.scores
    rank_table = np.array([ranking.ranks(np.where(np.isnan(row), np.inf, -row)) for row in merit])
    mean_ranks = rank_table.mean(axis=0)
    statistic, p = ranking.friedman(rank_table)
    unanimous = chi_squared_p(n * (k - 1), k - 1)
    friedman = Friedman(analysis.metric, n, statistic, k - 1, p, unanimous <= options.alpha)
    baseline = options.baseline if options.baseline in names else None
    chosen = [pair for pair in combinations(range(k), 2) if _involves(pair, baseline, names)]
    if options.nemenyi:
        can_reject = ranking.critical_difference(k, n, options.alpha) <= k - 1
    else:
        can_reject = n >= ranking.wilcoxon_needs(len(chosen), options.alpha)
    posthoc = _posthoc(analysis, names, chosen, merit, mean_ranks)
    return Standings(
        matrix, _ranks(analysis, matrix, mean_ranks), [friedman], posthoc, baseline, can_reject
    )


def _involves(pair: tuple[int, int], baseline: str | None, names: list[str]) -> bool:
    return baseline is None or names.index(baseline) in pair


def _ranks(analysis: Analysis, matrix: ScoreMatrix, mean_ranks: Floats) -> list[Rank]:
    names, problems = matrix.classifiers, matrix.problems
    significant = Tally.of((*verdicts(analysis, each) for each in problems), names)
    by_rows = arrows(analysis, problems, names)
    reported, has_arrows = analysis.run.reported, bool(problems[0].labels)
    ranks = [
        Rank(
            name,
            mean_rank,
            float(scores.mean()),
            None if reported else significant.wins[name],
            None if reported else significant.losses[name],
            by_rows.wins[name] if has_arrows else None,
            by_rows.losses[name] if has_arrows else None,
            analysis.metric,
            int(np.isnan(scores).sum()),
        )
        for name, mean_rank, scores in zip(names, mean_ranks.tolist(), matrix.scores.T, strict=True)
    ]
    return sorted(ranks, key=lambda rank: rank.mean_rank)


def arrows(analysis: Analysis, problems: Sequence[Problem], among: Sequence[str]) -> Tally:
    """McNemar's arrows between these classifiers."""
    tally = Tally(Counter(), Counter())
    for problem in problems:
        if pairs.paired(analysis, problem):
            rows = pairs.rows_right(problem, 0)
            right = {name: np.count_nonzero(rows[name]) for name in among if name in rows}
            for a, b in permutations(right, 2):
                if right[a] > right[b]:
                    tally.wins[a] += 1
                    tally.losses[b] += 1
    return tally


def _posthoc(
    analysis: Analysis,
    names: list[str],
    chosen: list[tuple[int, int]],
    merit: Floats,
    mean_ranks: Floats,
) -> list[Posthoc]:
    options, (n, k) = analysis.options, merit.shape
    leads = [_leads(merit[:, i], merit[:, j], options.rope or 0) for i, j in chosen]
    if options.nemenyi:
        statistics = [float(mean_ranks[j] - mean_ranks[i]) for i, j in chosen]
        p_values = adjusted = ranking.nemenyi(np.array(statistics), k, n).tolist()
    else:
        statistics, p_values = map(list, zip(*map(ranking.wilcoxon, leads), strict=True))
        adjusted = holm(p_values)
    test, found = "nemenyi" if options.nemenyi else "wilcoxon", []
    for (i, j), statistic, p, p_holm in zip(chosen, statistics, p_values, adjusted, strict=True):
        better = names[i if statistic > 0 else j] if p_holm <= options.alpha else None
        found.append(
            Posthoc(names[i], names[j], analysis.metric, test, statistic, p, p_holm, better)
        )
    if options.rope is None:
        return found
    posterior = SignedRankPosterior(n)
    odds = (posterior.odds(each, options.rope) for each in leads)
    return [
        replace(pair, p_a_better=for_a, p_equivalent=equal, p_b_better=for_b)
        for pair, (for_a, equal, for_b) in zip(found, odds, strict=True)
    ]


def _leads(a: Floats, b: Floats, rope: float) -> Floats:
    """a − b, where having no score is a greater loss than any other, and two such are a tie."""
    known = np.nan_to_num(a - b)
    worst = np.abs(known).max() + 2 * rope + 1
    return np.asarray(known + worst * (np.isnan(b).astype(int) - np.isnan(a)))
