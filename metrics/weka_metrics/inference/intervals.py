"""Intervals around one classifier's scores."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
lazy from scipy.special import stdtrit

from weka_metrics.inference.blocks import Blocks
from weka_metrics.inference.jackknife import Jackknife
from weka_metrics.inference.uncertainty import Uncertainty, inflation
from weka_metrics.predictions import Predictions
from weka_metrics.run import Evaluation, Problem
from weka_metrics.scores.analysis import Analysis
from weka_metrics.scores.registry import METRICS, measure
from weka_metrics.scores.statistics import Scores

# The jackknife sees only part of an entropy's bias once most cells of the matrix are empty.
_BIAS_FACTOR = 2.5
_MOST_TALLIED_ROWS = 1_000_000
_MOST_WRONG_ANSWERS = 30
# A run that lacks the rare large errors shows both a low RMSE and little doubt about it.
_NUMERIC_SWAYS = {"correlation": 1.25, "mae": 1.25, "rmse": 2.0}


@dataclass(frozen=True)
class Interval:
    """Where the score of this classifier, trained on other data like this, is expected to lie."""

    dataset: str
    classifier: str
    metric: str
    value: float
    low: float
    high: float


def intervals(analysis: Analysis, problem: Problem) -> list[Interval]:
    """At level 1 − α: for accuracy, kappa, EMA and NIT, or for correlation, MAE and RMSE.

    Scores on training rows have none.
    """
    if problem.design.tested == "training":
        return []
    of_evaluation = _of_numbers if problem.numeric else _of_classes
    return [
        *of_evaluation(analysis, problem, evaluation) for evaluation in problem.evaluations.values()
    ]


def _of_numbers(analysis: Analysis, problem: Problem, evaluation: Evaluation) -> Iterator[Interval]:
    """Symmetric on the scale of the logarithm, or for a correlation on that of Fisher's z."""
    blocks = Blocks(evaluation.repeats, grouped=problem.design.grouped)
    t = -float(stdtrit(blocks.degrees, analysis.options.alpha / 2))
    for name, sway in _NUMERIC_SWAYS.items():
        metric, value = METRICS[name], np.float64(analysis.score(evaluation, name))
        if blocks.count < 2 or not np.isfinite(value):
            continue
        jackknife = Jackknife.of(evaluation.repeats, blocks, metric, analysis.options)
        doubt = Uncertainty.of(jackknife, blocks, sway)
        reach = t * np.sqrt(doubt.variance + doubt.bias**2) * np.array([-1, 1])
        with np.errstate(all="ignore"):
            if name == "correlation":
                ends = np.tanh(np.arctanh(value) + reach / (1 - value**2))
            else:
                ends = value * np.exp(reach / value)
        if doubt.varies and not np.isnan(ends).any():
            yield Interval(problem.name, evaluation.classifier, name, float(value), *ends.tolist())


def _of_classes(analysis: Analysis, problem: Problem, evaluation: Evaluation) -> Iterator[Interval]:
    repeats: Sequence[Predictions] = evaluation.repeats
    if repeats[0].tallied:
        repeats = [_as_rows(repeats[0])]
    blocks = Blocks(repeats, grouped=problem.design.tested == "groups")
    if blocks.count < 2 or not Scores(repeats[0]).confusion.classified > 0:
        return
    options, k, first = analysis.options, len(problem.labels), repeats[0].labelled()
    t = -float(stdtrit(blocks.degrees, options.alpha / 2))
    # As in Wilson's interval, allow for the few rows of either kind that a run can miss by chance.
    missable, seen = inflation(blocks) * t**2 / blocks.units, Scores(first)
    # Past chance level, wrong answers would tell the class again.
    down_to_chance = min(missable, max(k * float(seen.confusion.accuracy) - 1, 0))
    better = Scores(_with_rows(first, missable, right=True))
    for name, least in {"accuracy": 0.0, "kappa": -1.0, "ema": 1 / k, "nit": 1 / k}.items():
        metric, value = METRICS[name], analysis.score(evaluation, name)
        jackknife = Jackknife.of(repeats, blocks, metric, options)
        doubt = Uncertainty.of(replace(jackknife, spares=np.zeros(0)), blocks, metric.sway)
        margin, bias = t * math.sqrt(doubt.variance), _BIAS_FACTOR * float(doubt.bias)
        wrong = down_to_chance if name in ("ema", "nit") else missable
        worse, own = Scores(_with_rows(first, wrong, right=False)), measure(name, seen, options)
        down, up = (abs(measure(name, each, options) - own) / 2 for each in (worse, better))
        low = value - max(bias, 0) - down - math.hypot(margin, down)
        high = value - min(bias, 0) + up + math.hypot(margin, up)
        yield Interval(
            problem.name, evaluation.classifier, name, value, max(low, least), min(high, 1.0)
        )


def _with_rows(p: Predictions, share: float, *, right: bool) -> Predictions:
    """With so large a share of rows added, all right or all wrong, spread like the classes."""
    k = len(p.labels)
    steps = np.array([0]) if right else np.arange(1, min(k, _MOST_WRONG_ANSWERS + 1))
    actual = np.tile(np.arange(k), len(steps))
    predicted = (actual + np.repeat(steps, k)) % k
    weight = share * np.bincount(p.actual, p.weight, k)[actual] / len(steps)
    added = replace(Predictions.of(p.labels, actual, predicted), weight=weight)
    return replace(p, probabilities=None).joined(added)


def _as_rows(tallies: Predictions) -> Predictions:
    """A row for each count of a confusion matrix. Huge counts shrink, which only widens."""
    scale = min(_MOST_TALLIED_ROWS / tallies.weight.sum(), 1)
    copies = np.ceil(scale * tallies.weight).astype(int)
    actual, predicted, weight = (
        np.repeat(column, copies)
        for column in (tallies.actual, tallies.predicted, tallies.weight / copies)
    )
    return replace(Predictions.of(tallies.labels, actual, predicted), weight=weight)
