"""baycomp as the oracle of the Bayesian figures."""

import baycomp
import numpy as np
import pytest
from scipy import stats

import samples
import weka_bridge as wb
from weka_metrics.inference.bayesian import SignedRankPosterior
from weka_metrics.inference.differences import Counted, Estimated
from weka_metrics.inference.significance import McNemar

ODDS = ["p_a_better", "p_equivalent", "p_b_better"]


def test_with_wekas_variance_the_posterior_is_baycomps():
    result = wb.compare("credit-g", ["NaiveBayes", "J48"], repeats=10)
    a, b = result.table("folds")["accuracy"].to_numpy().reshape(2, 100)
    wekas = Estimated((a - b).mean(), np.sqrt((1 / 100 + 1 / 9) * (a - b).var(ddof=1)), 99)
    above, below = wekas.beyond(0.01)
    ours = (above, 1 - above - below, below)
    assert ours == pytest.approx(baycomp.two_on_single(a, b, rope=0.01, runs=10))
    assert ours == pytest.approx((0.9794, 0.0202, 0.0004), abs=5e-5)
    assert wekas.interval(0.05) == pytest.approx((0.0112, 0.0670), abs=5e-5)


@pytest.mark.parametrize("metric", ["accuracy", "rmse"])
def test_a_verdicts_odds_are_baycomps_for_its_own_error(metric):
    result = wb.Result(samples.synthetic_run(1, 6, rows=120, repeats=2))
    for v in result.using(metric=metric, rope=0.03).verdicts().itertuples():
        b_minus_a = -v.difference if metric == "accuracy" else v.difference
        theirs = baycomp.single.Posterior(b_minus_a, (v.difference / v.statistic) ** 2, 119, 0.03)
        assert [getattr(v, name) for name in ODDS] == pytest.approx(theirs.probs(), abs=1e-9)


@pytest.mark.parametrize(("won", "lost"), [(12, 4), (0, 0), (0, 9)])
def test_odds_on_held_out_rows_are_those_of_dirichlet_draws(won, lost):
    draws = stats.dirichlet([won + 0.5, lost + 0.5, 100.5]).rvs(200_000, random_state=0)
    lead = draws[:, 0] - draws[:, 1]
    assert Counted(McNemar(70, won, lost, 30)).beyond(0.02) == pytest.approx(
        (np.mean(lead > 0.02), np.mean(lead < -0.02)), abs=0.004
    )


@pytest.mark.parametrize(("metric", "rope"), [("accuracy", 0.08), ("brier", 0.08)])
def test_signed_rank_across_data_sets(metric, rope):
    result = wb.Result(samples.synthetic_run(9, 8, rows=60)).using(metric=metric, rope=rope)
    merit = result.scores().pivot(index="dataset", columns="classifier", values=metric)
    merit *= 1 if metric == "accuracy" else -1
    found = result.table("posthoc").head(3)
    assert found[ODDS].max(axis=1).min() < 0.9
    for pair in found.itertuples():
        a, b = merit[pair.a].to_numpy(), merit[pair.b].to_numpy()
        theirs = baycomp.two_on_multiple(a, b, rope=rope, nsamples=20_000, random_state=0)
        assert [getattr(pair, name) for name in ODDS] == pytest.approx(theirs, abs=0.02)


def test_signed_rank_with_differences_on_the_ropes_edge():
    differences = np.array([0.25, 0.25, 0.5, 0, -0.25, 0.75, 0.25])
    theirs = baycomp.two_on_multiple(differences, 0 * differences, rope=0.25, random_state=0)
    assert SignedRankPosterior(7).odds(differences, 0.25) == pytest.approx(theirs, abs=0.015)
