"""Each feature at one size and at ten times it, as whole processes."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import ARFF, OURS, Command, timed, watched
from work import FIVE, Work

from inputs import documents, predictions, quantities, saved_sweep, table
from weka_bridge.storage import cache

BAYES = ("-W", "NaiveBayes")
WORD_COUNTS = ("-W", "NaiveBayesMultinomial")
Cases = dict[str, Callable[[Path, int], Command]]


def python(code: str) -> Command:
    return [sys.executable, "-c", f"import weka_bridge as wb; {code}"]


def compare(*words: object) -> Command:
    return [*OURS, "compare", *words]


def setup(folder: Path, scale: int) -> Command:
    timed(Work("", ["car", "anneal"], FIVE[:2], 5 * scale).peer("--set-up", folder))
    return [*OURS, "run", folder / "setup.exp"]


DATA: Cases = {
    "CSV of 100,000 rows × 20": lambda f, s: compare(table(f, 100_000 * s), *BAYES),
    "DataFrame of 20,000 rows, with predictions()": lambda f, s: python(
        f"import pandas; data = pandas.read_csv('{table(f, 20_000 * s)}');"
        "wb.compare(data, 'NaiveBayes').predictions()"
    ),
    "100 columns × 1,000 rows": lambda f, s: compare(table(f, 1000, 100 * s), *BAYES),
    "10 classes × 10,000 rows, with --out": lambda f, s: compare(
        table(f, 10_000, 20, 10 * s), *BAYES, "--out", f / "run"
    ),
    "Sparse ARFF of 2,000 × 30,000": lambda f, s: compare(
        documents(f, 2000 * s, "arff"), *WORD_COUNTS
    ),
    "The same from libsvm, in Python": lambda f, s: python(
        f"print(wb.compare('{documents(f, 2000 * s, 'libsvm')}', '{WORD_COUNTS[1]}'))"
    ),
}
RUNS: Cases = {
    "Leave-one-out on 200 rows": lambda f, s: compare(
        table(f, 200 * s, 5), *BAYES, "--leave-one-out"
    ),
    "letter, 1 repeat": lambda _, s: compare(ARFF / "letter.arff", *BAYES, "--repeats", s),
    "mushroom, 1 repeat, with --predictions": lambda f, s: compare(
        ARFF / "mushroom.arff", *BAYES, "-W", "J48", "--repeats", s, "--predictions", f / "p.csv"
    ),
    "evaluate -p on 10,000 rows": lambda f, s: [
        *(*OURS, "evaluate", "NaiveBayes"),
        *("-t", table(f, 10_000 * s), "-p", 0),
    ],
    "profile on 1,000 rows": lambda f, s: [*OURS, "profile", table(f, 1000 * s), *BAYES],
    "Regression on 10,000 rows": lambda f, s: compare(
        quantities(f, 10_000 * s), "-W", "LinearRegression", "-W", "ZeroR"
    ),
    "An estimator on 10,000 rows": lambda f, s: compare(
        table(f, 10_000 * s), *BAYES, "-W", "python:sklearn.naive_bayes.GaussianNB()"
    ),
    "A setup of 5 runs": setup,
}
ANALYSES: Cases = {
    "score, 5 × 100,000 predictions": lambda f, s: [
        *(*OURS, "score"),
        predictions(f, 1, 5, 100_000 * s),
    ],
    "Summary of 30 classifiers × 10 sets × 10 repeats": lambda f, s: [
        *(*OURS, "show"),
        saved_sweep(f, 30, 10 * s, 10),
    ],
    "Its verdicts on ROC area, in Python": lambda f, s: python(
        f"wb.load('{saved_sweep(f, 30, 10 * s, 10)}').using(metric='roc_area').verdicts()"
    ),
    "Page of 12 classifiers × 10 sets × 10 repeats": lambda f, s: [
        *(*OURS, "show", saved_sweep(f, 12, 10 * s, 10)),
        *("--out", f / "again"),
    ],
}


def large_data(_: int) -> None:
    _at_two_sizes(DATA)


def large_runs(_: int) -> None:
    _at_two_sizes(RUNS)


def large_analyses(_: int) -> None:
    _at_two_sizes(ANALYSES)


def _at_two_sizes(cases: Cases) -> None:
    for title, case in cases.items():
        parts = []
        for scale in (1, 10):
            with tempfile.TemporaryDirectory() as folder:
                command = case(Path(folder), scale)
                seconds, megabytes = watched(command)
                parts.append(f"{scale}×: {seconds:.1f} s, {megabytes:.0f} MB")
                # With Weka's answers cached, what remains is reading, splitting and reporting.
                if any(each.files for each in cache.usage() if each.part == "results"):
                    parts[-1] += f", {timed(command, cached=True).seconds:.1f} s cached"
        print(f"{title}: {'; '.join(parts)}")
