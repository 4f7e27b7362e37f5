"""A run's scores, as records for one data set at a time.

Nothing is computed until it is asked for, and then only once.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import wraps
from typing import Any, Literal, TypeVar, cast

import numpy as np

from weka_metrics.arrays import Floats
from weka_metrics.errors import choose
from weka_metrics.predictions import UNKNOWN
from weka_metrics.registry import CLASS_VALUES, METRICS, measure
from weka_metrics.resampling import bootstrap, chance_level
from weka_metrics.run import Cell, Problem, Record, Run
from weka_metrics.scores import Scores
from weka_metrics.settings import Settings

K = TypeVar("K")
T = TypeVar("T")
MODEL_SIZES = ("leaves", "tree_size", "rules")


def resolved(settings: Settings, classifiers: list[str], labels: Iterable[str]) -> Settings:
    """The settings with each name spelled as in the run, or an error that names the wrong one."""
    baseline, positive = settings.baseline, settings.positive
    return replace(
        settings,
        metric=choose(settings.metric, METRICS, "metric"),
        baseline=baseline and choose(baseline, classifiers, "classifier"),
        positive=positive and choose(positive, dict.fromkeys(labels), "class label"),
    )


class Analysis:
    """Scores of a run: pooled over each repeat's folds, then averaged over the repeats."""

    def __init__(self, run: Run, settings: Settings) -> None:
        labels = (label for problem in run.problems for label in problem.labels)
        self.run, self.settings = run, resolved(settings, run.classifiers, labels)
        self._known: dict[Cell, Record] = defaultdict(dict)
        self._by_fold: dict[tuple[Cell, str], Floats] = {}
        self.memo: dict[object, object] = {}

    def without(self, setting: Literal["positive", "baseline"]) -> "Analysis":
        """For outputs that need Weka's averages over classes, or all pairs of classifiers."""
        if getattr(self.settings, setting) is None:
            return self
        cleared: dict[str, Any] = {setting: None}
        return Analysis(self.run, replace(self.settings, **cleared))

    def among(self, classifiers: list[str]) -> "Analysis":
        """Of these classifiers alone, so that adjusted tests count only their pairs."""
        problems = [
            replace(p, cells={name: p.cells[name] for name in classifiers if name in p.cells})
            for p in self.run.problems
        ]
        run = replace(self.run, problems=problems, classifiers=classifiers)
        baseline = self.settings.baseline if self.settings.baseline in classifiers else None
        return Analysis(run, replace(self.settings, baseline=baseline))

    def pooled(self, cell: Cell, metrics: Iterable[str] = ()) -> Record:
        """These metrics, with `n` and `unclassified`."""
        known, names = self._known[cell], ("n", "unclassified", *metrics)
        if wanted := [name for name in names if name not in known]:
            each = [self._measure(Scores(p.labelled()), wanted) for p in cell.repeats]
            known.update(zip(wanted, np.mean(each, axis=0).tolist(), strict=True))
            for count in ("n", "unclassified"):
                if known[count] == round(known[count]):
                    known[count] = round(known[count])
        return {name: known[name] for name in names}

    def flattered(self, cell: Cell, metric: str) -> bool:
        """Whether unclassified rows make this metric look better than it is."""
        return METRICS[metric].flattered and bool(self.pooled(cell)["unclassified"])

    def comparable(self, cell: Cell, metric: str) -> float:
        """A metric's value for ranking: NaN where unclassified rows flatter it."""
        value = float(self.pooled(cell, [metric])[metric])
        return np.nan if self.flattered(cell, metric) else value

    def chance(self, cell: Cell) -> Record:
        """`ema_chance` and `nit_chance`, from the first repeat."""
        known = self._known[cell]
        if "nit_chance" not in known:
            known.update(chance_level(cell.repeats[0]))
        return {name: known[name] for name in ("ema_chance", "nit_chance")}

    def resubstitution(self, cell: Cell) -> float:
        """Accuracy on the rows trained on; NaN unless the run asked for it."""
        if not cell.resubstitution:
            return np.nan
        return measure("accuracy", Scores(cell.resubstitution[0]), self.settings)

    def by_fold(self, cell: Cell, metric: str) -> Floats:
        """A metric on each split by itself, as the Experimenter takes it."""
        if (cell, metric) not in self._by_fold:
            self._by_fold[cell, metric] = np.concatenate(
                [
                    p.fold_accuracies()
                    if metric == "accuracy"
                    else [measure(metric, Scores(f.labelled()), self.settings) for f in p.folds()]
                    for p in cell.repeats
                ]
            )
        return self._by_fold[cell, metric]

    def _measure(self, scores: Scores, names: list[str]) -> list[float]:
        p = scores.predictions
        counted = {"n": p.actual != UNKNOWN, "unclassified": p.predicted == UNKNOWN}
        return [
            p.count(counted[name]) if name in counted else measure(name, scores, self.settings)
            for name in names
        ]


def once(compute: Callable[[Analysis, K], T]) -> Callable[[Analysis, K], T]:
    """Have the analysis remember a function's result for each subject."""

    @wraps(compute)
    def remembered(analysis: Analysis, subject: K) -> T:
        if (compute, subject) not in analysis.memo:
            analysis.memo[compute, subject] = compute(analysis, subject)
        return cast(T, analysis.memo[compute, subject])

    return remembered


def named(problem: Problem, cell: Cell) -> Record:
    """The two columns that start a cell's records."""
    return {"dataset": problem.name, "classifier": cell.classifier}


def scores(analysis: Analysis, problem: Problem) -> list[Record]:
    """Every metric, for each classifier."""
    return [
        named(problem, cell)
        | analysis.pooled(cell, METRICS)
        | analysis.chance(cell)
        | {"k": len(problem.labels), "resubstitution_accuracy": analysis.resubstitution(cell)}
        for cell in problem.cells.values()
    ]


def models(analysis: Analysis, problem: Problem) -> list[Record]:
    """Effective options, CPU seconds per split, and the model's size where Weka reports it."""
    shown = ("scheme", "options", "train_seconds", "test_seconds", "cached")
    return [
        named(problem, cell)
        | {name: getattr(cell.model, name) for name in shown}
        | {name: cell.model.sizes.get(name, np.nan) for name in MODEL_SIZES}
        for cell in problem.cells.values()
    ]


def per_class(analysis: Analysis, problem: Problem) -> list[Record]:
    """Each class against the rest, then the weighted and the macro average."""
    records = []
    for cell in problem.cells.values():
        each = [_class_table(Scores(p.labelled()), analysis.settings) for p in cell.repeats]
        heads = [(label, None) for label in problem.labels] + [(None, "weighted"), (None, "macro")]
        records += [
            named(problem, cell)
            | {"label": label, "average": average}
            | dict(zip(CLASS_VALUES, values, strict=True))
            for (label, average), values in zip(
                heads, np.mean(each, axis=0).T.tolist(), strict=True
            )
        ]
    return records


def _class_table(scores: Scores, settings: Settings) -> list[list[float]]:
    averages = (scores.confusion.weighted_average, scores.confusion.macro_average)
    columns = (compute(scores, settings) for compute in CLASS_VALUES.values())
    return [[*values, *(float(average(values)) for average in averages)] for values in columns]


def confusion(analysis: Analysis, problem: Problem) -> list[Record]:
    """The first repeat's confusion matrices, one record per pair of classes."""
    return [
        named(problem, cell) | {"actual": actual, "predicted": predicted, "weight": weight}
        for cell in problem.cells.values()
        for actual, row in zip(
            problem.labels, Scores(cell.repeats[0]).confusion.matrix, strict=True
        )
        for predicted, weight in zip(problem.labels, row.tolist(), strict=True)
    ]


def intervals(analysis: Analysis, problem: Problem) -> list[Record]:
    """Bootstrap intervals at level 1 − α around the first repeat's scores."""
    settings, records = analysis.settings, []
    for cell in problem.cells.values():
        first = Scores(cell.repeats[0])
        if first.confusion.classified > 0:
            records += [
                named(problem, cell)
                | {
                    "metric": name,
                    "value": measure(name, first, settings),
                    "low": low,
                    "high": high,
                }
                for name, (low, high) in bootstrap(
                    first.predictions, level=1 - settings.alpha
                ).items()
            ]
    return records


def fold_scores(analysis: Analysis, problem: Problem) -> list[Record]:
    """Every metric on each split by itself."""
    records = []
    for cell in problem.cells.values():
        for repeat, predictions in enumerate(cell.repeats, 1):
            for part in predictions.folds():
                fold, own = int(part.fold[0]), Scores(part.labelled())
                trained = None if part.train_sizes is None else int(part.train_sizes[fold - 1])
                records.append(
                    named(problem, cell)
                    | {"repeat": repeat, "fold": fold, "n_train": trained}
                    | {"n": len(own.predictions.actual)}
                    | {name: measure(name, own, analysis.settings) for name in METRICS}
                )
    return records
