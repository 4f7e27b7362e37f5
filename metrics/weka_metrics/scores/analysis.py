"""A run's scores.

Nothing is computed until it is asked for, and then only once.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import wraps
from typing import Literal, NamedTuple, cast

import numpy as np

from weka_metrics.arrays import Floats
from weka_metrics.declaring import chosen
from weka_metrics.errors import InputError, choose
from weka_metrics.options import AnalysisOptions
from weka_metrics.run import Evaluation, Problem, Run
from weka_metrics.scores import stacks
from weka_metrics.scores.artefacts import distorts_curves
from weka_metrics.scores.chance import Chance, chance_level
from weka_metrics.scores.registry import (
    FOR_CLASSES,
    FOR_NUMBERS,
    IN_UNITS,
    METRICS,
    measure,
    measures,
    metric_named,
)
from weka_metrics.scores.statistics import Scores
from weka_metrics.spelling import as_typed

Flaw = Literal["flattered", "artefact", "undefined"]

FOR_CLASSES_ONLY = {"positive", "beta", "top_k"}


class Counts(NamedTuple):
    """Rows in a repeat, on average."""

    scored: float
    unclassified: float


def resolved(options: AnalysisOptions, run: Run, *, costs: bool) -> AnalysisOptions:
    """The options with each name spelled as in the run, or an error that names the wrong one.

    `costs` says whether every prediction has a cost matrix.
    """
    metric = _numeric_metric(options, run) if run.numeric else _class_metric(options, costs=costs)
    return with_names(options, run, metric)


def with_names(options: AnalysisOptions, run: Run, metric: str) -> AnalysisOptions:
    baseline, positive = options.baseline, options.positive
    every_label = dict.fromkeys(*problem.labels for problem in run.problems)
    if metric_named(metric).percent and (options.rope or 0) >= 0.5:
        raise InputError(
            f"{as_typed('rope')} counts {metric_named(metric).words} from 0 to 1, so "
            f"{options.rope:g} is too wide. For one percentage point, write 0.01."
        )
    return replace(
        options,
        metric=metric,
        baseline=baseline and choose(baseline, run.classifiers, "classifier"),
        positive=positive and choose(positive, every_label, "class label"),
    )


def _class_metric(options: AnalysisOptions, *, costs: bool) -> str:
    metric = choose(options.metric or ("average_cost" if costs else "accuracy"), METRICS, "metric")
    if metric not in FOR_CLASSES:
        raise InputError(f"The metric {metric} is for a numeric class, and this one has labels.")
    return metric


def _numeric_metric(options: AnalysisOptions, run: Run) -> str:
    metric = choose(options.metric or "rmse", METRICS, "metric")
    if metric not in FOR_NUMBERS:
        raise only_for_labels(f"The metric {metric}", f"Choose from {', '.join(FOR_NUMBERS)}.")
    if idle := FOR_CLASSES_ONLY & chosen(options).keys():
        raise only_for_labels(as_typed(min(idle)), "Leave it out.")
    if options.rope and metric in IN_UNITS and len(run.problems) > 1:
        raise InputError(
            f"{metric_named(metric).words} has another unit on each data set, so one "
            f"{as_typed('rope')} cannot suit them all. Add {as_typed(metric='rrse')}"
        )
    return metric


def only_for_labels(what: str, advice: str = "") -> InputError:
    return InputError(f"{what} needs a class of labels, and this one is numeric. {advice}".strip())


class Analysis:
    """Scores of a run: pooled over each repeat's folds, then averaged over the repeats."""

    def __init__(self, run: Run, options: AnalysisOptions) -> None:
        self._problem = {evaluation: problem for problem, evaluation in run.evaluations()}
        self.run, self.options = run, self._resolved(run, options)
        self.metric = str(self.options.metric)
        """The one that verdicts and rankings compare."""
        self._scores: dict[Evaluation, dict[str, float]] = defaultdict(dict)
        self.memo: dict[object, object] = {}

    def _resolved(self, run: Run, options: AnalysisOptions) -> AnalysisOptions:
        costs = all(evaluation.repeats[0].cost is not None for evaluation in self._problem)
        return resolved(options, run, costs=costs and bool(self._problem))

    @property
    def metrics(self) -> tuple[str, ...]:
        """All that apply."""
        return FOR_NUMBERS if self.run.numeric else FOR_CLASSES

    def options_on(self, problem: Problem) -> AnalysisOptions:
        """The options with this data set's own positive class, if it has one."""
        return replace(self.options, positive=problem.positive or self.options.positive)

    def without_positive(self) -> Analysis:
        """For outputs that need Weka's averages over the classes."""
        run = self.run.without_positives()
        if self.options.positive is None and run is self.run:
            return self
        return Analysis(run, replace(self.options, positive=None))

    def among(self, classifiers: list[str]) -> Analysis:
        """Of these classifiers alone, so that adjusted tests count only their pairs."""
        run = self.run.narrowed([problem.name for problem in self.run.problems], classifiers)
        baseline = self.options.baseline if self.options.baseline in classifiers else None
        return Analysis(run, replace(self.options, baseline=baseline))

    def pooled(self, evaluation: Evaluation, metrics: Iterable[str]) -> dict[str, float]:
        """These metrics. Asking for several at once saves passes over the predictions."""
        known, names = self._scores[evaluation], list(metrics)
        if wanted := [name for name in names if name not in known]:
            options = self.options_on(self._problem[evaluation])
            repeats = (Scores(p.labelled()) for p in evaluation.repeats)
            each = [[measure(name, scores, options) for name in wanted] for scores in repeats]
            known.update(zip(wanted, np.mean(each, axis=0).tolist(), strict=True))
        return {name: known[name] for name in names}

    def score(self, evaluation: Evaluation, metric: str) -> float:
        return self.pooled(evaluation, [metric])[metric]

    def counts(self, evaluation: Evaluation) -> Counts:
        return _counts(self, evaluation)

    @property
    def unit_name(self) -> str | None:
        """What the chosen metric is divided by, if it must be, to compare it across data sets."""
        in_units = self.run.numeric and self.metric in IN_UNITS
        return "the standard deviation of its data set's class" if in_units else None

    def unit(self, problem: Problem) -> float:
        return _spread(self, problem) if self.unit_name else 1.0

    def flattered(self, evaluation: Evaluation, metric: str) -> bool:
        """Whether unclassified rows make this metric look better than it is."""
        return metric_named(metric).flattered and bool(self.counts(evaluation).unclassified)

    def flaw(self, evaluation: Evaluation, metric: str) -> Flaw | None:
        """Why a score may not be ranked or judged, if it may not."""
        if not np.isfinite(self.score(evaluation, metric)):
            return "undefined"
        if self.flattered(evaluation, metric):
            return "flattered"
        return self.curve_flaw(evaluation) if metric_named(metric).curve else None

    def curve_flaw(self, evaluation: Evaluation) -> Flaw | None:
        if np.isnan(self.score(evaluation, "rmse")):  # Some probabilities are NaN.
            return "undefined"
        problem = self._problem[evaluation]
        one_out = problem.design.kind == "one_out" or problem.has_single_rows
        return "artefact" if one_out or _distorted(self, evaluation) else None

    def comparable(self, evaluation: Evaluation, metric: str) -> float:
        """A metric's value for ranking: NaN where it has a flaw."""
        return np.nan if self.flaw(evaluation, metric) else self.score(evaluation, metric)

    def judged(self, problem: Problem) -> dict[str, float]:
        """The chosen metric of each classifier that has a score with no flaw."""
        each = {n: self.comparable(c, self.metric) for n, c in problem.evaluations.items()}
        return {name: value for name, value in each.items() if not np.isnan(value)}

    def chance(self, evaluation: Evaluation) -> Chance:
        """From the first repeat."""
        return _chance(self, evaluation)

    def resubstitution(self, evaluation: Evaluation) -> float:
        """Accuracy or RMSE on the rows trained on; NaN unless the run asked for it."""
        if not evaluation.resubstitution:
            return np.nan
        metric = "rmse" if self.run.numeric else "accuracy"
        return measure(metric, Scores(evaluation.resubstitution[0]), self.options)

    def splits_behind(self, evaluation: Evaluation) -> Floats:
        """The chosen metric on those splits that its score comes from."""
        return self.by_fold(evaluation, self.metric)

    def by_fold(self, evaluation: Evaluation, metric: str) -> Floats:
        """A metric on each split by itself, as the Experimenter takes it."""
        if metric == "accuracy":
            return np.concatenate([p.fold_accuracies() for p in evaluation.repeats])
        options = self.options_on(self._problem[evaluation])
        folds = (*stacks.by_fold(p) for p in evaluation.repeats)
        return np.concatenate([measures(metric, stack, options) for stack in folds])


def once[K, T](compute: Callable[[Analysis, K], T]) -> Callable[[Analysis, K], T]:
    """Have the analysis remember a function's result for each subject."""

    @wraps(compute)
    def remembered(analysis: Analysis, subject: K) -> T:
        if (compute, subject) not in analysis.memo:
            analysis.memo[compute, subject] = compute(analysis, subject)
        return cast(T, analysis.memo[compute, subject])

    return remembered


@once
def _counts(_: Analysis, evaluation: Evaluation) -> Counts:
    repeats = (p.labelled() for p in evaluation.repeats)
    each = [(p.count(p.scored), p.count(~p.classified)) for p in repeats]
    means = np.mean(each, axis=0).tolist()
    return Counts(*(round(mean) if mean.is_integer() else mean for mean in means))


@once
def _spread(_: Analysis, problem: Problem) -> float:
    """The standard deviation of the true numbers."""
    actual = problem.reference.repeats[0].labelled().actual
    return float(actual.std() if len(actual) else 0) or 1.0


@once
def _chance(_: Analysis, evaluation: Evaluation) -> Chance:
    return chance_level(evaluation.repeats[0])


@once
def _distorted(_: Analysis, evaluation: Evaluation) -> bool:
    return distorts_curves(evaluation.repeats[0])
