"""A stack of folds gives each fold the scores that it has by itself."""

from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from weka_metrics.options import AnalysisOptions
from weka_metrics.predictions import Predictions, most_probable
from weka_metrics.scores.registry import FOR_CLASSES, FOR_NUMBERS, measure, measures
from weka_metrics.scores.stacks import by_fold
from weka_metrics.scores.statistics import Scores

SHAPES = st.tuples(st.integers(0, 10**6), st.integers(1, 90), st.sampled_from([1, 3, 10, 45]))


def in_folds(p, random, folds):
    n = len(p.row)
    weight = random.choice([0, 0.3, 1, 2.5], n) if random.random() < 0.5 else p.weight
    return replace(p, fold=random.integers(1, folds + 1, n), weight=weight)


def check(p, metrics, options):
    for name in metrics:
        alone = [measure(name, Scores(fold.labelled()), options) for fold in p.folds()]
        stacked = np.concatenate([measures(name, stack, options) for stack in by_fold(p)])
        np.testing.assert_allclose(stacked, alone, rtol=1e-12, atol=1e-14, err_msg=name)


@given(SHAPES, st.integers(2, 12), st.sampled_from([None, "1"]), st.booleans())
def test_classes(shape, k, positive, with_probabilities):
    seed, n, folds = shape
    random = np.random.default_rng(seed)
    odds = random.integers(3, size=(n, k)) * (random.random((n, 1)) < 0.9)
    given = odds / np.maximum(odds.sum(axis=1, keepdims=True), 1)
    p = replace(
        Predictions.of(tuple(map(str, range(k))), random.integers(-1, k, n), most_probable(given)),
        probabilities=given if with_probabilities else None,
        train_totals=random.random((folds, k)) * 20,
        cost=random.random((k, k)),
    )
    check(in_folds(p, random, folds), FOR_CLASSES, AnalysisOptions(positive=positive))


@given(SHAPES, st.booleans())
def test_numbers(shape, is_constant):
    seed, n, folds = shape
    random = np.random.default_rng(seed)
    actual, predicted = np.where(random.random((2, n)) < 0.1, np.nan, random.normal(1e6, 1, (2, n)))
    p = in_folds(Predictions.of((), actual, predicted), random, folds)
    means = random.normal(1e6, 1, folds)
    p = replace(p, train_means=means, predicted=means[p.fold - 1] if is_constant else predicted)
    check(p, FOR_NUMBERS, AnalysisOptions())
