"""Each feature at one size and at ten times it, as whole processes."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from timing import ARFF, OURS, Command, timed, watched

import weka_bridge as wb

BAYES = ("-W", "NaiveBayes")


def table(folder: Path, rows: int, columns: int = 20, classes: int = 3) -> Path:
    random = np.random.default_rng(rows)
    kind = random.integers(classes, size=rows)
    frame = pd.DataFrame(
        (random.normal(size=(rows, columns - 1)) + kind[:, None] / classes).round(2)
    )
    frame.add_prefix("x").assign(kind=np.char.add("c", kind.astype(str))).to_csv(
        folder / "data.csv", index=False
    )
    return folder / "data.csv"


def predictions(folder: Path, datasets: int, classifiers: int, rows: int) -> Path:
    random, n = np.random.default_rng(0), datasets * rows
    actual = random.integers(4, size=n)
    guesses = {
        f"model {j}": np.where(random.random(n) < 0.5 + j / 50, actual, random.integers(4, size=n))
        for j in range(classifiers)
    }
    frame = pd.DataFrame({"dataset": np.arange(n) // rows, "actual": actual, **guesses})
    frame.to_csv(folder / "predictions.csv", index=False)
    return folder / "predictions.csv"


def python(code: str) -> Command:
    return [sys.executable, "-c", f"import weka_bridge as wb; {code}"]


def compare(*words: object) -> Command:
    return [*OURS, "compare", *words]


def sweep_page(folder: Path, scale: int) -> Command:
    wb.score(predictions(folder, 5 * scale, 20, 1000)).save(folder / "run")
    return [*OURS, "show", folder / "run", "--out", folder / "again"]


CASES: dict[str, Callable[[Path, int], Command]] = {
    "CSV of 100,000 rows × 20": lambda f, s: compare(table(f, 100_000 * s), *BAYES),
    "DataFrame of 20,000 rows, with predictions()": lambda f, s: python(
        f"import pandas; data = pandas.read_csv('{table(f, 20_000 * s)}');"
        "wb.compare(data, 'NaiveBayes').predictions()"
    ),
    "100 columns × 1,000 rows": lambda f, s: compare(table(f, 1000, 100 * s), *BAYES),
    "10 classes × 10,000 rows, with --out": lambda f, s: compare(
        table(f, 10_000, 20, 10 * s), *BAYES, "--out", f / "run"
    ),
    "Leave-one-out on 200 rows": lambda f, s: compare(
        table(f, 200 * s, 5), *BAYES, "--leave-one-out"
    ),
    "letter, 1 repeat": lambda _, s: compare(ARFF / "letter.arff", *BAYES, "--repeats", s),
    "mushroom, 1 repeat, with --predictions": lambda f, s: compare(
        ARFF / "mushroom.arff", *BAYES, "-W", "J48", "--repeats", s, "--predictions", f / "p.csv"
    ),
    "evaluate -p on 10,000 rows": lambda f, s: [
        *OURS,
        "evaluate",
        "NaiveBayes",
        "-t",
        table(f, 10_000 * s),
        "-p",
        0,
    ],
    "profile on 1,000 rows": lambda f, s: [*OURS, "profile", table(f, 1000 * s), *BAYES],
    "score, 5 × 100,000 predictions": lambda f, s: [
        *OURS,
        "score",
        predictions(f, 1, 5, 100_000 * s),
    ],
    "Statistics and page of a 5 × 20 sweep": sweep_page,
}


def scaling(_: int) -> None:
    for title, case in CASES.items():
        parts = []
        for scale in (1, 10):
            with tempfile.TemporaryDirectory() as folder:
                command = case(Path(folder), scale)
                seconds, megabytes = watched(command)
                # With Weka's answers cached, what remains is reading, splitting and reporting.
                own = timed(command, cached=True).seconds
            parts.append(f"{scale}×: {seconds:.1f} s ({own:.1f} s cached), {megabytes:.0f} MB")
        print(f"{title}: {'; '.join(parts)}")
