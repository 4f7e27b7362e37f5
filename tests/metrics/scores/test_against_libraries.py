"""scikit-learn and scipy as oracles."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

import samples
from weka_metrics.options import AnalysisOptions
from weka_metrics.predictions import UNKNOWN, Predictions, most_probable
from weka_metrics.scores.chance import chance_level
from weka_metrics.scores.registry import measure
from weka_metrics.scores.statistics import Scores

seeds = st.integers(0, 10**6).map(np.random.default_rng)


@settings(max_examples=20)
@given(seeds, st.booleans())
def test_measures(random, weighted):
    p = samples.guesses(random, np.arange(150) % 4 % 3, 3, 0.5, weighted=weighted)
    pair, weight = (p.actual, p.predicted), {"sample_weight": p.weight}
    # Weka breaks a tie for the first label, scikit-learn for the last.
    untied = p.probabilities - 1e-9 * np.arange(3)
    expected = {
        "accuracy": metrics.accuracy_score(*pair, **weight),
        "error_rate": metrics.zero_one_loss(*pair, **weight),
        "kappa": metrics.cohen_kappa_score(*pair, **weight),
        "rmse": np.sqrt(metrics.mean_squared_error(np.eye(3)[p.actual], p.probabilities, **weight)),
        "sensitivity": metrics.recall_score(*pair, average="weighted", **weight),
        "precision": metrics.precision_score(*pair, average="weighted", **weight),
        "f1": metrics.f1_score(*pair, average="weighted", **weight),
        "f_beta": metrics.fbeta_score(*pair, beta=2, average="weighted", **weight),
    }
    assert {n: measure(n, Scores(p), AnalysisOptions(beta=2)) for n in expected} == pytest.approx(
        expected
    )
    guessed = p.select(p.probabilities[np.arange(150), p.actual] > 0)
    top_two = metrics.top_k_accuracy_score(
        guessed.actual, untied[guessed.row], k=2, sample_weight=guessed.weight
    )
    assert Scores(guessed).top_k_accuracy(2) == pytest.approx(top_two)
    one = (p.actual == 1, p.predicted == 1)
    expected = {
        "specificity": metrics.recall_score(*one, pos_label=False, **weight),
        "f_beta": metrics.fbeta_score(*one, beta=0.5, **weight),
        "mcc": metrics.matthews_corrcoef(*one, **weight),
        "roc_area": metrics.roc_auc_score(one[0], p.probabilities[:, 1], **weight),
        "prc_area": metrics.average_precision_score(one[0], p.probabilities[:, 1], **weight),
    }
    chosen = AnalysisOptions(positive="c1", beta=0.5)
    assert {n: measure(n, Scores(p), chosen) for n in expected} == pytest.approx(expected)
    confusion = Scores(p).confusion
    assert confusion.macro_average(confusion.f_measure()) == pytest.approx(
        metrics.f1_score(*pair, average="macro", **weight)
    )
    if not weighted:
        assert confusion.entropies.mutual_information == pytest.approx(
            metrics.mutual_info_score(*pair) / np.log(2)
        )


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(max_examples=40)
@given(samples.predictions(), st.booleans())
def test_scikit_learns_own_metrics(p, abstains):
    given, k = p.probabilities / p.probabilities.sum(axis=1, keepdims=True), len(p.labels)
    if abstains:
        given[::3] = 0
    p = replace(p, probabilities=given, predicted=most_probable(given))
    pair, weight = (p.actual, p.predicted), {"sample_weight": p.weight}
    occurring = np.setdiff1d(pair, [UNKNOWN])
    expected = {
        "balanced_accuracy": metrics.balanced_accuracy_score(*pair, **weight),
        "macro_f1": metrics.f1_score(*pair, labels=occurring, average="macro", **weight),
        "log_loss": metrics.log_loss(p.actual, given, labels=range(k), **weight),
        "brier": metrics.brier_score_loss(p.actual, given, labels=range(k), **weight),
    }
    assert {n: measure(n, Scores(p), AnalysisOptions()) for n in expected} == pytest.approx(
        expected
    )


def test_chance_level_of_a_random_guesser():
    from sklearn.metrics.cluster import contingency_matrix, expected_mutual_information

    actual, predicted = np.arange(226) % 24, np.random.default_rng(0).integers(0, 24, 226)
    expected = expected_mutual_information(contingency_matrix(actual, predicted), 226) / np.log(2)
    level = chance_level(Predictions.of(tuple(map(str, range(24))), actual, predicted))
    assert np.log2(24 * level.nit) == pytest.approx(expected, abs=0.02)
