"""scikit-learn in both directions, each in a live process and after one run to warm up."""

import subprocess
import sys
from functools import partial

from sklearn.datasets import make_classification
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from timing import side_by_side, stopwatch

import weka_bridge as wb

JOBS = 2
ESTIMATORS = [
    RandomForestClassifier(20, random_state=0),
    HistGradientBoostingClassifier(random_state=0),
    LogisticRegression(),
    KNeighborsClassifier(),
]
# The plugin starts a JVM inside its process, which cannot be undone.
PLUGIN = """
import logging, sys, time, sklweka.jvm
from sklearn.datasets import make_classification
from sklweka.classifiers import WekaEstimator
from sklweka.dataset import to_nominal_labels
sklweka.jvm.start(logging_level=logging.ERROR)
x, y = make_classification(20_000, 20, random_state=0)
for rows in (500, len(x)):
    start = time.perf_counter()
    model = WekaEstimator(classname=sys.argv[1])
    model.fit(x[:rows], to_nominal_labels(y[:rows]))
    first = model.predict_proba(x[:rows])[:, 0]
print(time.perf_counter() - start, first.sum())
"""


def data() -> tuple:
    return make_classification(20_000, 20, random_state=0)


def plugin(rounds: int) -> None:
    """It needs `pip install sklearn-weka-plugin`."""
    x, y = data()
    for scheme in ("bayes.NaiveBayes", "trees.J48"):
        model, sums = wb.WekaClassifier(f"weka.classifiers.{scheme}"), []
        model.fit(x[:500], y[:500]).predict_proba(x[:500])
        ours = partial(stopwatch, partial(_fit_and_predict, model, x, y, sums))
        title = f"fit and predict_proba of {scheme} on 20,000 × 20"
        side_by_side(title, ours, partial(_in_the_plugin, model.spec, sums), rounds)
        assert max(sums) - min(sums) < 1e-3, sums


def _fit_and_predict(model, x, y, sums: list[float]) -> None:
    sums.append(model.fit(x, y).predict_proba(x)[:, 0].sum())


def _in_the_plugin(scheme: str, sums: list[float]) -> float:
    done = subprocess.run([sys.executable, "-c", PLUGIN, scheme], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"sklearn-weka-plugin failed:\n{done.stderr}")
    seconds, total = map(float, done.stdout.split())
    sums.append(total)
    return seconds


def estimators(rounds: int) -> None:
    x, y = data()
    for estimator in ESTIMATORS:
        ours = partial(wb.compare, (x, y), estimator, jobs=JOBS, cache=False)
        result = ours()
        peer = partial(
            cross_val_predict, estimator, x, y, cv=result.cv(), n_jobs=JOBS, method="predict_proba"
        )
        assert (result.predictions().sort_values("row").p_0 == peer()[:, 0]).all()
        side_by_side(str(estimator), partial(stopwatch, ours), partial(stopwatch, peer), rounds)
