"""Classifiers against each other across data sets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from weka_metrics import pairs, ranking
from weka_metrics.analysis import Analysis, once
from weka_metrics.arrays import Floats
from weka_metrics.registry import METRICS
from weka_metrics.run import Problem, Record
from weka_metrics.significance import chi_squared_p


@dataclass
class Standings:
    """The ranking over several data sets, and the tests of it."""

    datasets: list[str]
    left_out: list[str]
    """The data sets and classifiers that could not take part, each with the reason."""
    ranks: list[Record] = field(default_factory=list)
    """Best first. Empty with fewer than two data sets or classifiers."""
    friedman: list[Record] = field(default_factory=list)
    posthoc: list[Record] = field(default_factory=list)
    can_reject: bool = False
    """Whether the pairwise test could find a difference on so many data sets at all."""


def standings(analysis: Analysis, problems: Sequence[Problem] | None = None) -> Standings:
    """Mean ranks on the chosen metric, Friedman, the pairwise tests, and wins and losses."""
    return _standings(analysis, tuple(problems or analysis.run.problems))


@once
def _standings(analysis: Analysis, problems: tuple[Problem, ...]) -> Standings:
    settings = analysis.settings
    names, used, table, left_out = _complete_table(analysis, problems)
    result = Standings([problem.name for problem in used], left_out)
    n, k = len(used), len(names)
    if n < 2 or k < 2:
        return result
    merit = table if METRICS[settings.metric].higher_is_better else -table
    rank_table = np.array([ranking.ranks(-row) for row in merit])
    mean_ranks = rank_table.mean(axis=0)
    tally = wins_and_losses(analysis, used)
    result.ranks = [
        {"classifier": names[i], "mean_rank": float(mean_ranks[i])}
        | {"mean": float(table[:, i].mean())}
        | {outcome: tally[names[i], outcome] for outcome in OUTCOMES}
        for i in np.argsort(mean_ranks, kind="stable")
    ]
    statistic, p = ranking.friedman(rank_table)
    unanimous = chi_squared_p(n * (k - 1), k - 1)
    result.friedman = [
        {"metric": settings.metric, "datasets": n, "chi_squared": statistic, "df": k - 1}
        | {"p": p, "can_reject": unanimous <= settings.alpha}
    ]
    result.posthoc, result.can_reject = _posthoc(analysis, names, merit, mean_ranks)
    return result


OUTCOMES = ("wins", "losses", "mcnemar_wins", "mcnemar_losses")


def wins_and_losses(analysis: Analysis, problems: Sequence[Problem]) -> Counter[tuple[str, str]]:
    """By classifier and outcome: significant verdicts, and McNemar arrows of any strength."""
    tally: Counter[tuple[str, str]] = Counter()
    for problem in problems:
        for prefix, test in (("", pairs.verdicts), ("mcnemar_", pairs.mcnemar)):
            for record in test(analysis, problem):
                for name in (record["a"], record["b"]) if record["better"] else ():
                    tally[name, prefix + ("wins" if name == record["better"] else "losses")] += 1
    return tally


def _complete_table(
    analysis: Analysis, problems: Sequence[Problem]
) -> tuple[list[str], list[Problem], Floats, list[str]]:
    """Scores by data set and classifier with no gaps, and what had to go for that."""
    metric, left_out = analysis.settings.metric, []
    values: dict[Problem, dict[str, float]] = {}
    for problem in problems:
        twin = next((p for p in values if p.origin and p.origin == problem.origin), None)
        if twin:
            left_out.append(f"{problem.name} (the same rows as {twin.name})")
        elif problem.test is None:
            left_out.append(f"{problem.name} (no valid test)")
        else:
            each = {name: analysis.comparable(c, metric) for name, c in problem.cells.items()}
            values[problem] = {name: value for name, value in each.items() if not np.isnan(value)}
    names = [n for n in analysis.run.classifiers if any(n in row for row in values.values())]
    left_out += [f"{n} (no usable score)" for n in analysis.run.classifiers if n not in names]
    used = []
    for problem, row in values.items():
        if gaps := [name for name in names if name not in row]:
            left_out.append(f"{problem.name} (no usable score for {', '.join(gaps)})")
        else:
            used.append(problem)
    return names, used, np.array([[values[p][name] for name in names] for p in used]), left_out


def _posthoc(
    analysis: Analysis, names: list[str], merit: Floats, mean_ranks: Floats
) -> tuple[list[Record], bool]:
    settings, (n, k) = analysis.settings, merit.shape
    chosen = [
        (i, j)
        for i, j in combinations(range(k), 2)
        if settings.baseline not in names or settings.baseline in (names[i], names[j])
    ]
    records: list[Record] = [{"a": names[i], "b": names[j]} for i, j in chosen]
    if settings.nemenyi:
        leads = [float(mean_ranks[j] - mean_ranks[i]) for i, j in chosen]
        *p_values, best_case = ranking.nemenyi(np.array([*leads, k - 1]), k, n).tolist()
        for record, lead, p in zip(records, leads, p_values, strict=True):
            record.update(test="nemenyi", statistic=lead, p=p, p_holm=p)
        can_reject = best_case <= settings.alpha
    else:
        for record, (i, j) in zip(records, chosen, strict=True):
            record.update(test="wilcoxon", **ranking.wilcoxon(merit[:, i] - merit[:, j])._asdict())
        records = pairs.with_holm(records, "p")
        can_reject = n >= ranking.wilcoxon_needs(len(chosen), settings.alpha)
    for record in records:
        significant = record["p_holm"] <= settings.alpha
        record["better"] = record["a" if record["statistic"] > 0 else "b"] if significant else None
    return records, can_reject
