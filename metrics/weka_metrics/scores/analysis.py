"""A run's scores, as records for one data set at a time.

Nothing is computed until it is asked for, and then only once.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import wraps
from typing import Literal, TypeVar, cast

import numpy as np

from weka_metrics.arrays import Floats
from weka_metrics.errors import InputError, choose
from weka_metrics.options import AnalysisOptions
from weka_metrics.predictions import UNKNOWN
from weka_metrics.run import Evaluation, Problem, Record, Run
from weka_metrics.scores.artefacts import distorts_curves
from weka_metrics.scores.chance import chance_level
from weka_metrics.scores.registry import CLASS_VALUES, METRICS, measure
from weka_metrics.scores.statistics import Scores
from weka_metrics.spelling import as_typed

K = TypeVar("K")
T = TypeVar("T")
MODEL_SIZES = ("leaves", "tree_size", "rules")
Flaw = Literal["flattered", "artefact", "undefined"]


def resolved(options: AnalysisOptions, run: Run, *, costs: bool) -> AnalysisOptions:
    """The options with each name spelled as in the run, or an error that names the wrong one.

    `costs` says whether every prediction has a cost matrix.
    """
    baseline, positive = options.baseline, options.positive
    every_label = dict.fromkeys(label for problem in run.problems for label in problem.labels)
    metric = choose(options.metric or ("average_cost" if costs else "accuracy"), METRICS, "metric")
    if METRICS[metric].percent and (options.rope or 0) >= 0.5:
        raise InputError(
            f"{as_typed('rope')} counts {METRICS[metric].words} from 0 to 1, so {options.rope:g} "
            "is too wide. For one percentage point, write 0.01."
        )
    return replace(
        options,
        metric=metric,
        baseline=baseline and choose(baseline, run.classifiers, "classifier"),
        positive=positive and choose(positive, every_label, "class label"),
    )


class Analysis:
    """Scores of a run: pooled over each repeat's folds, then averaged over the repeats."""

    def __init__(self, run: Run, options: AnalysisOptions) -> None:
        self._problem = {evaluation: problem for problem, evaluation in run.evaluations()}
        costs = all(evaluation.repeats[0].cost is not None for evaluation in self._problem)
        self.run, self.options = run, resolved(options, run, costs=costs and bool(self._problem))
        self.metric = str(self.options.metric)
        """The one that verdicts and rankings compare."""
        self._known: dict[Evaluation, Record] = defaultdict(dict)
        self.memo: dict[object, object] = {}

    def options_on(self, problem: Problem) -> AnalysisOptions:
        """The options with this data set's own positive class, if it has one."""
        return replace(self.options, positive=problem.positive or self.options.positive)

    def without_positive(self) -> "Analysis":
        """For outputs that need Weka's averages over the classes."""
        run = self.run.without_positives()
        if self.options.positive is None and run is self.run:
            return self
        return Analysis(run, replace(self.options, positive=None))

    def among(self, classifiers: list[str]) -> "Analysis":
        """Of these classifiers alone, so that adjusted tests count only their pairs."""
        problems = [
            replace(
                p,
                evaluations={
                    name: p.evaluations[name] for name in classifiers if name in p.evaluations
                },
            )
            for p in self.run.problems
        ]
        run = replace(self.run, problems=problems, classifiers=classifiers)
        baseline = self.options.baseline if self.options.baseline in classifiers else None
        return Analysis(run, replace(self.options, baseline=baseline))

    def pooled(self, evaluation: Evaluation, metrics: Iterable[str] = ()) -> Record:
        """These metrics, with `n` and `unclassified`."""
        known, names = self._known[evaluation], ("n", "unclassified", *metrics)
        if wanted := [name for name in names if name not in known]:
            options = self.options_on(self._problem[evaluation])
            each = [_measured(Scores(p.labelled()), wanted, options) for p in evaluation.repeats]
            known.update(zip(wanted, np.mean(each, axis=0).tolist(), strict=True))
            for count in ("n", "unclassified"):
                if known[count] == round(known[count]):
                    known[count] = round(known[count])
        return {name: known[name] for name in names}

    def flattered(self, evaluation: Evaluation, metric: str) -> bool:
        """Whether unclassified rows make this metric look better than it is."""
        return METRICS[metric].flattered and bool(self.pooled(evaluation)["unclassified"])

    def flaw(self, evaluation: Evaluation, metric: str) -> Flaw | None:
        """Why a score may not be ranked or judged, if it may not."""
        if np.isnan(self.pooled(evaluation, [metric])[metric]):
            return "undefined"
        if self.flattered(evaluation, metric):
            return "flattered"
        return self.curve_flaw(evaluation) if METRICS[metric].curve else None

    def curve_flaw(self, evaluation: Evaluation) -> Flaw | None:
        known = self._known[evaluation]
        if "curve_flaw" not in known:
            known["curve_flaw"] = None
            if np.isnan(self.pooled(evaluation, ["rmse"])["rmse"]):  # Some probabilities are NaN.
                known["curve_flaw"] = "undefined"
            elif _one_out(self._problem[evaluation]) or distorts_curves(evaluation.repeats[0]):
                known["curve_flaw"] = "artefact"
        return cast(Flaw | None, known["curve_flaw"])

    def comparable(self, evaluation: Evaluation, metric: str) -> float:
        """A metric's value for ranking: NaN where it has a flaw."""
        return (
            np.nan
            if self.flaw(evaluation, metric)
            else float(self.pooled(evaluation, [metric])[metric])
        )

    def judged(self, problem: Problem) -> dict[str, float]:
        """The chosen metric of each classifier that has a score with no flaw."""
        each = {n: self.comparable(c, self.metric) for n, c in problem.evaluations.items()}
        return {name: value for name, value in each.items() if not np.isnan(value)}

    def chance(self, evaluation: Evaluation) -> Record:
        """`ema_chance` and `nit_chance`, from the first repeat."""
        known = self._known[evaluation]
        if "nit_chance" not in known:
            known.update(chance_level(evaluation.repeats[0]))
        return {name: known[name] for name in ("ema_chance", "nit_chance")}

    def resubstitution(self, evaluation: Evaluation) -> float:
        """Accuracy on the rows trained on; NaN unless the run asked for it."""
        if not evaluation.resubstitution:
            return np.nan
        return measure("accuracy", Scores(evaluation.resubstitution[0]), self.options)

    def by_fold(self, evaluation: Evaluation, metric: str) -> Floats:
        """A metric on each split by itself, as the Experimenter takes it."""
        if metric == "accuracy":
            return np.concatenate([p.fold_accuracies() for p in evaluation.repeats])
        options = self.options_on(self._problem[evaluation])
        folds = (fold.labelled() for p in evaluation.repeats for fold in p.folds())
        return np.array([measure(metric, Scores(fold), options) for fold in folds])


def _one_out(problem: Problem) -> bool:
    return problem.design.kind == "one_out" or problem.has_single_rows


def _measured(scores: Scores, names: list[str], options: AnalysisOptions) -> list[float]:
    p = scores.predictions
    counted = {"n": p.actual != UNKNOWN, "unclassified": p.predicted == UNKNOWN}
    return [
        p.count(counted[name]) if name in counted else measure(name, scores, options)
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


def named(problem: Problem, evaluation: Evaluation) -> Record:
    """The two columns that start an evaluation's records."""
    return {"dataset": problem.name, "classifier": evaluation.classifier}


def scores(analysis: Analysis, problem: Problem) -> list[Record]:
    """Every metric, for each classifier."""
    return [
        named(problem, evaluation)
        | analysis.pooled(evaluation, METRICS)
        | analysis.chance(evaluation)
        | {"k": len(problem.labels), "resubstitution_accuracy": analysis.resubstitution(evaluation)}
        for evaluation in problem.evaluations.values()
    ]


def models(analysis: Analysis, problem: Problem) -> list[Record]:
    """Effective options, CPU seconds per split, and the model's size where Weka reports it."""
    shown = ("scheme", "options", "train_seconds", "test_seconds", "cached")
    return [
        named(problem, evaluation)
        | {name: getattr(evaluation.model, name) for name in shown}
        | {name: evaluation.model.sizes.get(name, np.nan) for name in MODEL_SIZES}
        for evaluation in problem.evaluations.values()
    ]


def per_class(analysis: Analysis, problem: Problem) -> list[Record]:
    """Each class against the rest, then the weighted and the macro average."""
    records = []
    for evaluation in problem.evaluations.values():
        each = [_class_table(Scores(p.labelled()), analysis.options) for p in evaluation.repeats]
        heads = [(label, None) for label in problem.labels] + [(None, "weighted"), (None, "macro")]
        records += [
            named(problem, evaluation)
            | {"label": label, "average": average}
            | dict(zip(CLASS_VALUES, values, strict=True))
            for (label, average), values in zip(
                heads, np.mean(each, axis=0).T.tolist(), strict=True
            )
        ]
    return records


def _class_table(scores: Scores, options: AnalysisOptions) -> list[list[float]]:
    averages = (scores.confusion.weighted_average, scores.confusion.macro_average)
    columns = (compute(scores, options) for compute in CLASS_VALUES.values())
    return [[*values, *(float(average(values)) for average in averages)] for values in columns]


def confusion(analysis: Analysis, problem: Problem) -> list[Record]:
    """The first repeat's confusion matrices, one record per pair of classes."""
    return [
        named(problem, evaluation) | {"actual": actual, "predicted": predicted, "weight": weight}
        for evaluation in problem.evaluations.values()
        for actual, row in zip(
            problem.labels, Scores(evaluation.repeats[0]).confusion.matrix, strict=True
        )
        for predicted, weight in zip(problem.labels, row.tolist(), strict=True)
    ]


def fold_scores(analysis: Analysis, problem: Problem) -> list[Record]:
    """Every metric on each split by itself."""
    options, records = analysis.options_on(problem), []
    for evaluation in problem.evaluations.values():
        for repeat, predictions in enumerate(evaluation.repeats, 1):
            for part in predictions.folds():
                fold, own = int(part.fold[0]), Scores(part.labelled())
                trained = None if part.train_sizes is None else int(part.train_sizes[fold - 1])
                records.append(
                    named(problem, evaluation)
                    | {"repeat": repeat, "fold": fold, "n_train": trained}
                    | {"n": len(own.predictions.actual), "weight": float(own.confusion.total)}
                    | {name: measure(name, own, options) for name in METRICS}
                )
    return records
