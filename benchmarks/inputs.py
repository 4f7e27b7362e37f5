"""Made-up inputs of any size. Each function writes into a folder and returns the path."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from weka_bridge.results import runfile
from weka_metrics.design import Design
from weka_metrics.options import AnalysisOptions
from weka_metrics.predictions import Predictions, most_probable
from weka_metrics.run import Evaluation, Model, Problem, Run

_VOCABULARY, _WORDS = 30_000, 100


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


def quantities(folder: Path, rows: int) -> Path:
    random = np.random.default_rng(rows)
    x = random.normal(size=(rows, 9))
    y = x @ random.normal(size=9) + random.normal(size=rows)
    pd.DataFrame(x).add_prefix("x").assign(y=y).round(4).to_csv(folder / "data.csv", index=False)
    return folder / "data.csv"


def documents(folder: Path, rows: int, suffix: str) -> Path:
    """Word counts, as sparse ARFF or in libsvm's format."""
    random, lines = np.random.default_rng(rows), []
    if suffix == "arff":
        lines = ["@relation documents", *(f"@attribute w{n} numeric" for n in range(_VOCABULARY))]
        lines += ["@attribute class {0,1}", "@data"]
    for kind in random.integers(2, size=rows).tolist():
        drawn = (random.random(_WORDS) ** (2 + kind / 5) * _VOCABULARY).astype(int)
        words = zip(*(each.tolist() for each in np.unique(drawn, return_counts=True)), strict=True)
        if suffix == "arff":
            cells = ",".join(f"{word} {count}" for word, count in words)
            lines.append(f"{{{cells},{_VOCABULARY} {kind}}}")
        else:
            lines.append(f"{kind} " + " ".join(f"{word + 1}:{count}" for word, count in words))
    (file := folder / f"documents.{suffix}").write_text("\n".join(lines) + "\n")
    return file


def saved_sweep(folder: Path, classifiers: int, datasets: int, repeats: int) -> Path:
    """Ten-fold cross-validation on 500 rows of three classes."""
    random, labels, rows = np.random.default_rng(0), ("a", "b", "c"), 500
    names = [f"model {number}" for number in range(classifiers)]
    design = Design("folds", "rows", f"{repeats} × 10-fold cross-validation", repeats, 10)

    def answers(asked: Predictions, skill: float) -> Predictions:
        odds = random.random((rows, 3)) + skill * np.eye(3)[asked.actual]
        given = odds / odds.sum(axis=1, keepdims=True)
        return replace(asked, predicted=most_probable(given), probabilities=given)

    def problem(name: str) -> Problem:
        actual = random.integers(3, size=rows, dtype=np.int32)
        plain, folds = Predictions.of(labels, actual, actual), np.arange(rows) * 10 // rows + 1
        asked = [
            replace(plain.select(random.permutation(rows)), fold=folds) for _ in range(repeats)
        ]
        evaluations = {
            each: Evaluation(each, [answers(p, skill) for p in asked], Model())
            for each, skill in zip(names, np.linspace(0.3, 0.6, classifiers), strict=True)
        }
        return Problem(name, labels, design, evaluations)

    run = Run([problem(f"set {number}") for number in range(datasets)], names)
    runfile.write_run(folder / "run.zip", run, AnalysisOptions(), [])
    return folder / "run.zip"
