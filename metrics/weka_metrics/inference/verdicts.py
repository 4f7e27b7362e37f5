"""Which of each pair is better on one data set, by how much, and whether that is significant."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from weka_metrics.inference import pairs
from weka_metrics.inference.blocks import Blocks
from weka_metrics.inference.choice import Test, chosen_test
from weka_metrics.inference.differences import Counted, Difference, Estimated
from weka_metrics.inference.jackknife import Jackknife
from weka_metrics.inference.significance import McNemar, holm
from weka_metrics.inference.uncertainty import Uncertainty
from weka_metrics.run import Problem
from weka_metrics.scores.analysis import Analysis, once
from weka_metrics.scores.registry import METRICS

Pair = tuple[str, str]


@dataclass(frozen=True)
class Verdict:
    """One pair. What could not be tested is NaN."""

    dataset: str
    a: str
    b: str
    metric: str
    test: Test
    difference: float
    """a − b, as the table of scores has them."""
    low: float = np.nan
    high: float = np.nan
    statistic: float = np.nan
    p: float = np.nan
    p_holm: float = np.nan
    better: str | None = None
    """None unless the difference is significant."""
    p_a_better: float = np.nan
    """With a rope: the posterior probability that a is better by more than the rope."""
    p_equivalent: float = np.nan
    p_b_better: float = np.nan

    @property
    def tested(self) -> bool:
        return not np.isnan(self.p)

    def seen_from(self, name: str) -> Verdict:
        """The same verdict with this classifier as a."""
        if name == self.a:
            return self
        return replace(
            self,
            a=self.b,
            b=self.a,
            difference=-self.difference,
            low=-self.high,
            high=-self.low,
            p_a_better=self.p_b_better,
            p_b_better=self.p_a_better,
        )


@once
def verdicts(analysis: Analysis, problem: Problem) -> list[Verdict]:
    """Every pair on the chosen metric, Holm-adjusted over the pairs that could be tested."""
    if not (test := chosen_test(analysis, problem)):
        return []
    options, metric = analysis.options, METRICS[analysis.metric]
    found, score = differences(analysis, problem), analysis.judged(problem)
    adjusted = dict(zip(found, holm([each.p for each in found.values()]), strict=True))
    # Intervals at the level where Holm's procedure stops exclude 0 just for the significant pairs.
    alpha = options.alpha / max(sum(p > options.alpha for p in adjusted.values()), 1)

    def judge(a: str, b: str) -> Verdict:
        value = score.get(a, np.nan) - score.get(b, np.nan)
        verdict = Verdict(problem.name, a, b, analysis.metric, test, value)
        if (difference := found.get((a, b))) is None:
            return verdict
        reach = 1 if metric.percent else np.inf
        low, high = difference.interval(alpha)
        ahead = a if (value > 0) == metric.higher_is_better else b
        verdict = replace(
            verdict,
            low=max(low, -reach),
            high=min(high, reach),
            statistic=difference.statistic,
            p=difference.p,
            p_holm=adjusted[a, b],
            better=ahead if adjusted[a, b] <= options.alpha else None,
        )
        if options.rope is None:
            return verdict
        above, below = difference.beyond(options.rope)
        for_a, for_b = (above, below) if metric.higher_is_better else (below, above)
        equal = max(1 - for_a - for_b, 0)
        return replace(verdict, p_a_better=for_a, p_equivalent=equal, p_b_better=for_b)

    return [judge(a, b) for a, b in combinations(problem.evaluations, 2)]


def differences(analysis: Analysis, problem: Problem) -> dict[Pair, Difference]:
    """a − b for each pair that can be tested."""
    if chosen_test(analysis, problem) == "mcnemar":
        return _counted(analysis, problem)
    return _estimated(analysis, problem)


def _counted(analysis: Analysis, problem: Problem) -> dict[Pair, Difference]:
    rows = pairs.rows_right(problem, 0)
    if analysis.metric == "error_rate":
        rows = {name: ~right for name, right in rows.items()}
    judged = combinations(analysis.judged(problem), 2)
    return {(a, b): Counted(McNemar.of(rows[a], rows[b])) for a, b in judged}


def _estimated(analysis: Analysis, problem: Problem) -> dict[Pair, Difference]:
    design, options = problem.design, analysis.options_on(problem)
    metric, score = METRICS[analysis.metric], analysis.judged(problem)
    blocks, names = Blocks(problem.reference.repeats, grouped=design.grouped), list(score)
    each = [
        Jackknife.of(problem.evaluations[name].repeats, blocks, metric, options) for name in names
    ]
    sway = metric.sway_for(options.positive, numeric=problem.numeric)
    found: dict[Pair, Difference] = {}
    for index, a in enumerate(names[:-1]):
        against_the_rest = each[index] - Jackknife.stacked(each[index + 1 :])
        doubt = Uncertainty.of(against_the_rest, blocks, sway)
        errors = np.sqrt(doubt.variance + doubt.bias**2).tolist()
        for b, error, varies in zip(names[index + 1 :], errors, doubt.varies, strict=True):
            if varies:
                found[a, b] = Estimated(score[a] - score[b], error, doubt.degrees)
    return found
