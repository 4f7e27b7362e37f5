"""Weka's Experimenter, run live, is the oracle."""

import itertools
from pathlib import Path

import pytest

import weka_bridge as wb


def test_ten_by_ten_study_equals_the_experimenter(weka, arffs, tmp_path):
    specs, paths = ["RandomTree -U", "ZeroR", "bayes.NaiveBayes", "J48"], []
    for name in ("messy", "binary"):
        paths.append(tmp_path / f"{name}.arff")
        paths[-1].write_text(Path(arffs[name]).read_text().replace("sample", name))
    theirs = weka.experiment(specs, paths, tmp_path / "theirs.arff")
    result = wb.run({"datasets": paths, "classifiers": specs, "protocol": {"repeats": 10}})
    result.save_experimenter(tmp_path / "ours.arff")
    folds = result.table("folds").set_index(["classifier", "dataset"]).loc[specs]
    for ours, column, scale in (
        ("accuracy", "Percent_correct", 100),
        ("rmse", "Root_mean_squared_error", 1),
    ):
        assert scale * folds[ours].to_numpy() == pytest.approx(
            weka.column(theirs, column), abs=1e-6
        )
    marks = set()
    for results, base in itertools.product(
        (theirs, weka.instances(tmp_path / "ours.arff")), (0, 1)
    ):
        table = result.using(baseline=specs[base]).table("experimenter").fillna({"mark": " "})
        tester, column = (
            weka.corrected_t_tester(results),
            results.attribute("Percent_correct").index(),
        )
        for own in table[table["classifier"] != specs[base]].itertuples():
            row = next(each for each in results if each.stringValue(0) == own.dataset)
            paired = tester.calculateStatistics(row, base, specs.index(own.classifier), column)
            assert own.mark == {-1: "v", 0: " ", 1: "*"}[paired.differencesSignificance]
            assert own.p == pytest.approx(paired.differencesProbability, abs=1e-6)
            assert 100 * own.std == pytest.approx(paired.yStats.stdDev)
            marks.add(own.mark)
    assert marks == {"v", " ", "*"}


@pytest.mark.parametrize(
    ("metric", "column"), [("accuracy", "Percent_correct"), ("f1", "Weighted_avg_F_measure")]
)
def test_experimenter_table_is_wekas_with_weights_and_undefined_splits(
    weka, arffs, tmp_path, metric, column
):
    specs = ["J48", "bayes.NaiveBayes"]
    theirs = weka.experiment(specs, [arffs["weighted"]], tmp_path / "theirs.arff", runs=3)
    result = wb.compare(arffs["weighted"], specs, repeats=3, metric=metric)
    paired = weka.corrected_t_tester(theirs).calculateStatistics(
        theirs.instance(0), 0, 1, theirs.attribute(column).index()
    )
    own = result.table("experimenter").iloc[1]
    assert own["p"] == pytest.approx(paired.differencesProbability, abs=1e-6)
    assert (own["undefined_splits"] > 0) == (metric == "f1")
