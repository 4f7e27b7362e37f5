"""scipy, statsmodels and mlxtend as oracles."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats import contingency_tables, multitest

import samples
import weka_bridge as wb
from weka_metrics.inference import ranking, significance

seeds = st.integers(0, 10**6).map(np.random.default_rng)


@given(st.integers(0, 400), st.integers(1, 400))
def test_mcnemar(only_a, only_b):
    ours, table = significance.McNemar(5, only_a, only_b, 5), [[5, only_a], [only_b, 5]]
    assert ours.p_exact == pytest.approx(contingency_tables.mcnemar(table).pvalue)
    assert ours.confidence_one_tailed == pytest.approx(stats.norm.cdf(ours.z))
    if only_a != only_b:
        theirs = contingency_tables.mcnemar(table, exact=False)
        assert (ours.z**2, 1 - ours.confidence_two_tailed) == pytest.approx(
            (theirs.statistic, theirs.pvalue)
        )


def test_classifiers_that_never_disagree():
    assert (significance.McNemar(9, 0, 0, 1).z, significance.McNemar(9, 0, 0, 1).p_exact) == (0, 1)
    assert significance.cochran_q(np.ones((3, 5), bool)) == (0, 1)
    assert significance.corrected_t(np.zeros(10), 1 / 9).p == 1
    assert significance.corrected_t(np.full(10, 0.25), 1 / 9).p == 0


@given(seeds)
def test_cochran_and_holm(random):
    right = random.random((4, 60)) < [[0.5], [0.6], [0.7], [0.7]]
    theirs = contingency_tables.cochrans_q(right.T)
    assert significance.cochran_q(right) == pytest.approx((theirs.statistic, theirs.pvalue))
    p_values = random.random(8) ** 3
    assert significance.holm(p_values) == pytest.approx(
        multitest.multipletests(p_values, method="holm")[1]
    )


@settings(max_examples=15)
@given(seeds)
def test_rank_tests_with_ties(random):
    table = random.integers(0, 6, (9, 4)) + np.array([0.0, 0, 1, 2])
    theirs = stats.friedmanchisquare(*table.T)
    assert ranking.friedman(np.array([ranking.ranks(row) for row in table])) == pytest.approx(
        tuple(theirs)
    )
    tied, smooth = table[:, 0] - table[:, 3], random.normal(0.3, 1, 30)
    assert ranking.wilcoxon(tied).p == pytest.approx(
        stats.wilcoxon(tied[tied != 0], method=stats.PermutationMethod()).pvalue
    )
    assert ranking.wilcoxon(smooth).p == pytest.approx(
        stats.wilcoxon(smooth, method="exact").pvalue
    )
    assert ranking.rank_correlation(*table.T[:2]) == pytest.approx(stats.spearmanr(*table.T[:2])[0])


def test_nemenyi_gives_demsars_critical_value():
    gap = 2.569 * np.sqrt(4 * 5 / (6 * 14))
    assert ranking.nemenyi(np.array([gap]), 4, 14)[0] == pytest.approx(0.05, abs=2e-4)


def test_across_data_sets():
    result = wb.Result(samples.synthetic_run(12, 4))
    accuracy = result.scores().pivot(index="dataset", columns="classifier", values="accuracy")
    mean_ranks = accuracy.rank(axis=1, ascending=False).mean()
    assert result.table("ranks").set_index("classifier")["mean_rank"].to_dict() == pytest.approx(
        mean_ranks.to_dict()
    )
    assert result.using(metric="rmse").table("ranks")["classifier"][0] == "classifier 3"
    assert result.table("posthoc")["better"][2] == "classifier 3"
    against_control = result.using(baseline="classifier 0").table("posthoc")
    assert against_control["p_holm"].min() == pytest.approx(
        result.table("posthoc")["p_holm"].min() / 2
    )
    assert set(result.using(nemenyi=True).table("posthoc")["test"]) == {"nemenyi"}
    few = " ".join(wb.Result(samples.synthetic_run(5, 4)).render().split())
    assert "could not tell any pair apart, however different: it needs at least 8" in few


def test_note_where_accuracy_and_nit_disagree():
    result = wb.score({"lazy": [[90, 0], [10, 0]], "keen": [[75, 15], [0, 10]]})
    assert any("lazy, keen did no better than" in note for note in result.notes)
    assert any("ranks lazy above keen, but NIT" in note for note in result.notes)
