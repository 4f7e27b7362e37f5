"""Weka's classifiers inside scikit-learn, against stock Weka."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import psutil
import pytest
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import processes
import weka_bridge as wb


def test_scikit_learns_own_checks():
    results = check_estimator(wb.WekaClassifier("J48"), on_fail=None)
    failed = {
        each["check_name"]: each["exception"] for each in results if each["status"] == "failed"
    }
    assert failed == {}
    assert len(results) > 50


def in_stock_weka(weka, spec, train, test):
    model = weka.classifier(spec)
    model.buildClassifier(train)
    rows = [each.copy() for each in test]
    for row in rows:
        row.setClassMissing()
    return np.array([list(model.distributionForInstance(row)) for row in rows]), str(model)


@pytest.mark.parametrize(
    "spec",
    [
        "trees.J48 -C 0.1",
        "rules.JRip",
        "bayes.NaiveBayes",
        "lazy.IBk -K 3",
        "functions.SMO",
        "trees.RandomForest -I 9",
    ],
)
@pytest.mark.parametrize("kind", ["messy", "weighted"])
def test_answers_as_stock_weka_does(weka, arffs, spec, kind):
    spec, train = f"weka.classifiers.{spec}", weka.instances(arffs[kind])
    train.deleteWithMissingClass()
    x, y = wb.load_data(arffs[kind])
    x, y, weights = x[y.notna()], y.dropna(), [row.weight() for row in train]
    model, new = wb.WekaClassifier(spec).fit(x, y, weights), wb.load_data(arffs["test"])[0]
    expected, text = in_stock_weka(weka, spec, train, weka.instances(arffs["test"]))
    ours = pd.DataFrame(model.predict_proba(new), columns=model.classes_)
    assert np.array_equal(ours[y.cat.categories], expected)
    assert list(model.predict(new)) == list(y.cat.categories[expected.argmax(axis=1)])
    assert model.text() == text


def test_arrays_sparse_matrices_and_frames_give_the_same_model():
    random = np.random.default_rng(0)
    x = random.normal(size=(80, 4)) * (random.random((80, 4)) < 0.6)
    y, frame = np.where(x[:, 0] > x[:, 1], "up", "down"), pd.DataFrame(x).add_prefix("c")
    forms = [x, x.tolist(), sparse.csr_matrix(x), sparse.coo_array(x), frame]
    first, *others = (wb.WekaClassifier("Logistic").fit(f, y).predict_proba(f) for f in forms)
    assert all(np.array_equal(first, each) for each in others)
    model = wb.WekaClassifier("Logistic").fit(frame, y)
    assert np.array_equal(model.predict_proba(frame[frame.columns[::-1]]), first)


def test_text_and_gaps_in_a_frame():
    x = pd.DataFrame({"word": ["a", "b", None, "b"] * 9, "n": [1.5, np.nan, 2, 3] * 9})
    model = wb.WekaClassifier("NaiveBayes").fit(x, ["yes", "no", "yes", "no"] * 9)
    new = pd.DataFrame({"word": ["a", "b", "unseen", None], "n": np.nan})
    assert model.predict(new[:2]).tolist() == ["yes", "no"]
    assert model.predict_proba(new[2:]).tolist() == [[0.5, 0.5]] * 2


def test_in_scikit_learns_tools():
    x, y = wb.load_data("iris")
    pipeline = make_pipeline(StandardScaler(), wb.WekaClassifier("IBk"))
    assert (cross_val_score(pipeline, x, y, n_jobs=2) == cross_val_score(pipeline, x, y)).all()
    search = GridSearchCV(pipeline, {"wekaclassifier__K": [1, 100]}, cv=3).fit(x, y)
    assert search.cv_results_["mean_test_score"].round(1).tolist() == [1.0, 0.3]
    assert search.best_estimator_[-1].weka_spec == "IBk -K 1"
    calibrated = CalibratedClassifierCV(wb.WekaClassifier("J48"), cv=3).fit(x, y)
    assert calibrated.score(x, y) > 0.95


def test_inside_a_pipeline_in_a_run():
    pipeline = make_pipeline("passthrough", wb.WekaClassifier("NaiveBayes"))
    result = wb.compare("iris", {"own": "NaiveBayes", "nested": pipeline}, folds=3)
    own, nested = (
        rows.predicted.tolist() for _, rows in result.predictions().groupby("classifier")
    )
    assert own == nested


def test_it_outlives_the_jvm_and_the_process():
    x, y = wb.load_data("credit-g")
    model = wb.WekaClassifier("JRip").fit(x, y)
    expected = model.predict_proba(x)
    for jvm in processes.workers(psutil.Process()):
        jvm.kill()
    assert np.array_equal(model.predict_proba(x), expected)
    code = (
        "import pickle, sys; m, x = pickle.load(sys.stdin.buffer); "
        "print(m.predict_proba(x).tolist())"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], input=pickle.dumps((model, x)), capture_output=True
    )
    assert done.stdout.decode().strip() == str(expected.tolist())


def test_discarded_models_do_not_fill_a_small_heap():
    random, jvms = np.random.default_rng(0), []
    for _ in range(40):  # Each model holds its 4 MB of rows.
        x = random.random((5000, 100))
        model = wb.WekaClassifier("IBk", heap="96m").fit(x, np.arange(5000) % 2)
        jvms.append(max(processes.workers(psutil.Process()), key=psutil.Process.create_time))
    assert model.predict(x[:2]).tolist() == [0, 1]
    assert jvms[-1] == jvms[0]


def test_model_files_go_both_ways(weka, arffs, tmp_path):
    train, test, ours, theirs = arffs["binary"], arffs["binary"], tmp_path / "a", tmp_path / "b"
    x, y = wb.load_data(train)
    model = wb.WekaClassifier("J48").fit(x[y.notna()], y.dropna())
    model.save(ours)
    tree = "weka.classifiers.trees.J48"
    weka.report([tree, "-t", train, "-d", str(theirs), "-no-cv"])
    applied = [weka.command_line(tree, "-l", file, "-T", test, "-p", 0) for file in (ours, theirs)]
    assert applied[0] == applied[1]
    assert np.array_equal(wb.WekaClassifier.load(theirs).predict_proba(x), model.predict_proba(x))


def test_graphs(program):
    x, y = wb.load_data("iris")
    network = wb.WekaClassifier("BayesNet").fit(x, y).graph()
    assert '"class" -> "petalwidth"' in network
    with pytest.raises(wb.InputError, match="neither a tree nor"):
        wb.WekaClassifier("IBk").fit(x, y).graph()
    program("dot")
    assert "petalwidth" in wb.WekaClassifier("J48").fit(x, y).graph()._repr_svg_()
    assert "petalwidth" in network._repr_svg_()


@pytest.mark.parametrize("labels", [(False, True), ("0", "1"), (7, 10), (1.0, 2.0), ("b", "a")])
def test_a_loaded_model_answers_in_the_type_that_it_was_trained_on(labels, tmp_path):
    x, y = np.arange(20)[:, None] % 2, np.resize(labels, 20)
    wb.WekaClassifier().fit(x, y).save(tmp_path / "saved.model")
    answers = wb.WekaClassifier.load(tmp_path / "saved.model").predict(x)
    assert (answers.tolist(), answers.dtype.kind) == (y.tolist(), y.dtype.kind)


def test_columns_that_are_named_by_numbers_are_matched_too():
    x, y = wb.load_data("iris")
    x = x.set_axis(range(4), axis=1)
    assert wb.WekaClassifier().fit(x, y).score(x[[3, 2, 1, 0]], y) == 0.98


def test_a_subclass_runs_its_own_code():
    class Stubborn(wb.WekaClassifier):
        def predict(self, X):
            return np.repeat(self.classes_[0], len(X))

    result = wb.compare("iris", [Stubborn(), wb.WekaClassifier()], folds=2)
    assert result.scores().accuracy.round(1).tolist() == [0.3, 0.9]


def test_true_is_one_and_false_is_zero():
    y = np.arange(20) % 2
    x = pd.DataFrame({"flag": y == 1})
    forms = [x, x.astype(int), x.astype(float).to_numpy()]
    assert {wb.WekaClassifier().fit(a, y).score(b, y) for a in forms[:2] for b in forms} == {1}
    assert wb.compare((x, y), "J48", test=(forms[1], y)).scores().accuracy.item() == 1
