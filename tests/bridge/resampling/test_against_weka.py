"""The splits are Weka's own."""

import numpy as np
import pytest
from jpype import JClass

import weka_bridge as wb
from weka_bridge.resampling.java_random import JavaRandom


def test_leave_one_out(weka, arffs):
    ours = wb.compare(arffs["messy"], "JRip", leave_one_out=True).predictions()
    theirs = weka.cross_validate("JRip", arffs["messy"], 90, 1)
    assert np.array_equal(ours.filter(regex="^p_"), weka.distributions(theirs))


def test_holdout_is_the_experimenters_split(weka, arffs, tmp_path):
    results = weka.experiment(["JRip"], [arffs["messy"]], tmp_path / "out.arff", producer="split")
    ours = wb.compare(arffs["messy"], "JRip", holdout=66, repeats=10).table("folds")
    assert ours["n_train"].tolist() == weka.column(results, "Number_of_training_instances").tolist()
    assert 100 * ours["accuracy"].to_numpy() == pytest.approx(
        weka.column(results, "Percent_correct")
    )


@pytest.mark.parametrize(("seed", "rows"), [(1, 2), (0, 1024), (-7, 4097), (2**40, 200_000)])
def test_generator_is_javas_even_where_it_draws_again(weka, seed, rows):
    ours, theirs = JavaRandom(seed), JClass("java.util.Random")(seed)
    assert ours.swaps(rows).tolist() == [theirs.nextInt(bound) for bound in range(rows, 1, -1)]
    assert JClass("java.util.Random")(ours.seed).nextDouble() == theirs.nextDouble()
