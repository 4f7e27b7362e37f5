import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import KFold, RepeatedKFold

import samples
import weka_bridge as wb
from weka_bridge.resampling import splits

PAIR = ["J48", "NaiveBayes"]


@pytest.mark.parametrize(
    ("options", "test", "splits_run", "tested"),
    [
        ({}, "jackknife", 10, 150),
        ({"repeats": 3}, "jackknife", 30, 450),
        ({"five_by_two": True}, "jackknife", 10, 750),
        ({"leave_one_out": True}, None, 150, 150),
        ({"split_percentage": True}, "mcnemar", 1, 50),
        ({"holdout": 80, "repeats": 4}, "jackknife", 4, 120),
        ({"test": "iris"}, None, 1, 150),
        ({"training_set": True}, None, 1, 150),
        ({"cv": KFold(3, shuffle=True, random_state=0)}, "jackknife", 3, 150),
        ({"cv": RepeatedKFold(n_splits=3, n_repeats=2, random_state=0)}, "jackknife", 6, 300),
    ],
)
def test_each_protocol_gets_its_own_test(options, test, splits_run, tested):
    result = wb.compare("iris", PAIR, **options)
    assert result.verdicts()["test"].tolist() == [test] * (test is not None)
    assert len(result.mcnemar()) == 1
    predictions = result.predictions().query("classifier == 'J48'")
    assert (len(predictions.groupby(["repeat", "fold"])), len(predictions)) == (splits_run, tested)


def test_repeats_are_never_stacked_and_use_the_next_seed():
    repeated = wb.compare("credit-g", PAIR, repeats=2, seed=5)
    singles = [wb.compare("credit-g", PAIR, seed=seed) for seed in (5, 6)]
    assert repeated.mcnemar()["z"][0] == singles[0].mcnemar()["z"][0]
    assert repeated.mcnemar()["z_max"][0] == max(each.mcnemar()["z"][0] for each in singles)
    assert repeated.scores()["kappa"][0] == pytest.approx(
        np.mean([each.scores()["kappa"][0] for each in singles])
    )


def test_proportions_stand_side_by_side_but_are_not_independent_evidence():
    result = wb.compare(["iris", "credit-g"], PAIR, holdout=[50, 80])
    assert result.scores()["n"].tolist()[::2] == [75, 30, 500, 200]
    assert result.table("friedman")["datasets"][0] == 2
    assert "iris (80%) (the same rows as iris (50%))" in " ".join(result.render().split())


def test_resubstitution_stands_beside_the_held_out_figure():
    result = wb.compare("iris", "J48", resubstitution=True)
    assert result.scores()[["accuracy", "resubstitution_accuracy"]].iloc[0].tolist() == [0.96, 0.98]
    assert "optimistic" in result.render()
    assert "Classifier model (full training set)" in result.report("J48")
    model = result.table("models").iloc[0]
    assert 4 <= model["leaves"] <= 6
    assert model["train_seconds"] > 0


def test_groups_stay_in_one_fold_and_are_not_learned_from():
    frame = samples.frame(rows=90)
    frame.insert(0, "subject", np.arange(90) % 15)
    result = wb.compare(frame, PAIR, group="subject", folds=5)
    predictions = result.predictions()
    assert predictions.groupby(predictions["row"] % 15)["fold"].nunique().max() == 1
    assert result.run.problems[0].recipe.attributes == 3
    assert result.verdicts()["test"][0] == "jackknife"
    assert len(wb.compare(frame, "J48", group=1, leave_one_out=True).cv()) == 15


def test_splits_go_out_and_come_back(iris):
    again = wb.compare("iris", "NaiveBayes", cv=iris.cv()).predictions()
    own = iris.predictions().query("classifier == 'NaiveBayes'").reset_index()
    assert again[["row", "fold", "predicted"]].equals(own[["row", "fold", "predicted"]])
    for bad in ([([0, 1, 60], [1, 2])], [([0], [999])], iter([])):
        with pytest.raises(wb.InputError, match="cv="):
            wb.compare("iris", cv=bad)


@given(
    st.lists(st.integers(-1, 4), min_size=10, max_size=80), st.integers(2, 10), st.integers(-99, 99)
)
def test_folds_partition_the_rows_evenly_by_class(classes, folds, seed):
    classes = np.array(classes)
    drawn = splits.cross_validation(classes, folds, seed)
    assert sorted(row for split in drawn for row in split.test) == list(range(len(classes)))
    assert all(sorted([*split.train, *split.test]) == list(range(len(classes))) for split in drawn)
    per_class = np.array([np.bincount(classes[split.test] + 1, minlength=6) for split in drawn])
    assert np.ptp(per_class, axis=0).max() <= 1
