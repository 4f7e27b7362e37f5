"""Classifiers against each other across data sets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from weka_metrics.arrays import Floats
from weka_metrics.inference import pairs, ranking
from weka_metrics.inference.bayesian import SignedRankPosterior
from weka_metrics.inference.score_matrix import ScoreMatrix
from weka_metrics.inference.significance import chi_squared_p, holm
from weka_metrics.inference.verdicts import verdicts
from weka_metrics.run import Problem, Record
from weka_metrics.scores.analysis import Analysis, once
from weka_metrics.scores.registry import METRICS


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
    ranks: list[Record] = field(default_factory=list)
    """Best first. Empty with fewer than two data sets or classifiers."""
    friedman: list[Record] = field(default_factory=list)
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
    merit = METRICS[analysis.metric].sign * matrix.scores
    rank_table = np.array([ranking.ranks(np.where(np.isnan(row), np.inf, -row)) for row in merit])
    mean_ranks, tally = rank_table.mean(axis=0), _wins_and_losses(analysis, matrix)
    ranks = [
        {"classifier": names[i], "mean_rank": float(mean_ranks[i])}
        | {"mean": float(matrix.scores[:, i].mean())}
        | {outcome: tally[names[i], outcome] for outcome in OUTCOMES}
        | {"metric": analysis.metric, "unscored": int(np.isnan(matrix.scores[:, i]).sum())}
        for i in np.argsort(mean_ranks, kind="stable")
    ]
    statistic, p = ranking.friedman(rank_table)
    unanimous = chi_squared_p(n * (k - 1), k - 1)
    friedman = {"metric": analysis.metric, "datasets": n, "chi_squared": statistic, "df": k - 1}
    friedman |= {"p": p, "can_reject": unanimous <= options.alpha}
    baseline = options.baseline if options.baseline in names else None
    chosen = [pair for pair in combinations(range(k), 2) if _involves(pair, baseline, names)]
    if options.nemenyi:
        can_reject = ranking.critical_difference(k, n, options.alpha) <= k - 1
    else:
        can_reject = n >= ranking.wilcoxon_needs(len(chosen), options.alpha)
    posthoc = _posthoc(analysis, names, chosen, merit, mean_ranks)
    return Standings(matrix, ranks, [friedman], posthoc, baseline, can_reject)


def _involves(pair: tuple[int, int], baseline: str | None, names: list[str]) -> bool:
    return baseline is None or names.index(baseline) in pair


OUTCOMES = ("wins", "losses", "mcnemar_wins", "mcnemar_losses")


def _wins_and_losses(analysis: Analysis, matrix: ScoreMatrix) -> Counter[tuple[str, str]]:
    """By classifier and outcome: significant verdicts, and McNemar arrows of any strength."""
    tally = arrows(analysis, matrix.problems, matrix.classifiers)
    for verdict in (each for problem in matrix.problems for each in verdicts(analysis, problem)):
        if verdict.better and verdict.worse and {verdict.a, verdict.b} <= {*matrix.classifiers}:
            tally.update([(verdict.better, "wins"), (verdict.worse, "losses")])
    return tally


def arrows(
    analysis: Analysis, problems: Sequence[Problem], among: Sequence[str]
) -> Counter[tuple[str, str]]:
    """By classifier, its `mcnemar_wins` and `mcnemar_losses` against these others."""
    tally: Counter[tuple[str, str]] = Counter()
    for record in (each for problem in problems for each in pairs.mcnemar(analysis, problem)):
        if record["better"] and record["a"] in among and record["b"] in among:
            for name in (record["a"], record["b"]):
                tally[name, "mcnemar_wins" if name == record["better"] else "mcnemar_losses"] += 1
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
